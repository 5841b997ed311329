// A slope on its way back along a link, as an arrow that is as wide as the slope is large.
import { range, scaleLinear, svg } from "../../../../vendor/draw.js";

const [TIP, BARB, TAPER, THINNEST] = [8, 5, 8, 1.6];

/** What a negative slope is filled with. */
export const STRIPES = svg`<defs><pattern id="negative-slope" width="6" height="6"
  patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
  <rect width="6" height="6" fill="var(--gradient)" opacity="0.12" />
  <rect width="2.4" height="6" fill="var(--gradient)" opacity="0.75" /></pattern></defs>`;

/** A path through `points`, measured in pixels from its start. @param {number[][]} points */
export function route(points) {
  let length = 0;
  const distances = points.map(([x, y], index) => {
    const [lastX, lastY] = points[index - 1] ?? [x, y];
    length += Math.hypot(x - lastX, y - lastY);
    return length;
  });
  const [xAt, yAt] = [0, 1].map((axis) =>
    scaleLinear(
      distances,
      points.map((point) => point[axis]),
    ),
  );
  /** @type {(distance: number, aside?: number) => number[]} */
  const at = (distance, aside = 0) => {
    const [dx, dy] = [xAt, yAt].map((along) => along(distance + 1) - along(distance - 1));
    const share = aside / Math.hypot(dx, dy);
    return [xAt(distance) - share * dy, yAt(distance) + share * dx];
  };
  return { length, at };
}

/**
 * The arrow starts `before` pixels wide and ends `after` pixels wide. A negative width is striped.
 * @type {(way: ReturnType<typeof route>, before: number, after: number) => unknown}
 */
export function gradientArrow({ length, at }, before, after) {
  const [first, last] = [before, after].map((size) => Math.max(THINNEST, Math.abs(size)) / 2);
  const [middle, neck] = [0.4 * length, length - TIP - last / 2];
  const taper = Math.min(TAPER, neck - middle);
  /** @param {number} distance */
  const halfWidth = (distance) => {
    const turn = Math.max(-1, Math.min((distance - middle) / taper, 1));
    return first + ((last - first) * (1 + Math.sin((turn * Math.PI) / 2))) / 2;
  };
  /** @type {(from: number, to: number, size: number, tip: number[][]) => unknown} */
  const part = (from, to, size, tip) => {
    const stops = [...range(from, to, 3), to];
    if (!size) return svg`<path class="dry" d="M${stops.map((each) => at(each)).join("L")}" />`;
    const [left, right] = [1, -1].map((side) =>
      stops.map((each) => at(each, side * halfWidth(each))),
    );
    return svg`<path class="flow" fill=${size < 0 ? "url(#negative-slope)" : "var(--flow)"}
      d="M${[...left, ...tip, ...right.reverse()].join("L")}z" />`;
  };
  const tip = [at(neck, last + BARB), at(length), at(neck, -last - BARB)];
  return svg`${part(0, middle, before, [])}${part(middle, neck, after, tip)}`;
}
