// The computational graph: values flow along the arrows, and slopes against them.
/** @import {Scene} from "../../kit/types.js" */
import { nothing, scaleLinear, svg } from "../../../vendor/draw.js";
import { panel } from "../../kit/chart.js";
import { colorOf, PARAMETERS, plain } from "../../kit/hinge.js";
import { variable } from "../../kit/network-diagram.js";
import { scrub } from "../../kit/scrub.js";
import { fieldOf, isFound, isKept, STEPS } from "./steps.js";

/** Each node's place: how far along the flow, and how far to its side. @type {Record<string, number[]>} */
const PLACES = {
  x: [0, 0],
  z: [1, 0],
  h: [2, 0],
  y: [3, 0],
  e: [4, 0],
  L: [5, 0],
  b: [0.5, -1],
  c: [2.5, -1],
  t: [3.5, -1],
  w: [0.5, 1],
  v: [2.5, 1],
  s: [4.5, 1],
};
/** @type {Record<string, string>} */
const ROLES = {
  ...{ x: "input", z: "preactivation", h: "activation", y: "output", t: "target" },
  ...{ w: "weight", b: "bias", v: "weight", c: "bias", e: "error", s: "penalty", L: "loss" },
};
const GIVEN = [...PARAMETERS, "x", "t"];
const ARROWS = STEPS.filter(({ pass }) => pass === "forward").flatMap(({ from, finds }) =>
  from.map((key) => [key, finds[0]]),
);
const CARD = { width: 82, height: 54 };

/**
 * Where the line from a card's center toward a point leaves the card.
 * @type {(center: number[], toward: number[]) => number[]}
 */
function leaving([x, y], [toX, toY]) {
  const [dx, dy] = [toX - x, toY - y];
  const share = Math.min((CARD.width / 2 + 3) / Math.abs(dx), (CARD.height / 2 + 3) / Math.abs(dy));
  return [x + share * dx, y + share * dy];
}

/** @type {(points: number[][], kind: string) => unknown} */
function arrow(points, kind) {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const degrees = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return svg`<g class="arrow" data-kind=${kind}><path class="shaft" d="M${points.join("L")}" />
    <path class="tip" d="M1 0l-9 -4.5v9z" transform="translate(${x} ${y}) rotate(${degrees})" /></g>`;
}

/** @type {(scene: Scene, count: number, key: string, at: number[]) => unknown} */
function card({ result, shown, state, set }, count, key, [x, y]) {
  const step = STEPS[count - 1];
  const [field, isGiven] = [fieldOf(key), GIVEN.includes(key)];
  const hasValue = isGiven || isFound(count, "forward", key);
  const hasSlope = isFound(count, "backward", key);
  const isData = !(field in result.gradients);
  const value = isGiven
    ? scrub({
        label: `Value of ${key}`,
        at: { x: 12, y: -10 },
        value: Number(state[field]) || 0,
        set: (to) => set({ [field]: to }),
        reach: 20,
        width: 46,
        color: colorOf(key),
        symbol: key,
      })
    : svg`<text class="value" x="12" y="-5">${hasValue ? plain(result.values[field] ?? shown[field], 3) : "?"}</text>`;
  return svg`<g class="card" transform="translate(${x} ${y})" data-node=${key}
    data-active=${step.finds.includes(key) ? step.pass : nothing} ?data-waiting=${!hasValue}>
    <rect class="face" x=${-CARD.width / 2} y=${-CARD.height / 2} width=${CARD.width}
      height=${CARD.height} rx="9" data-symbol=${key} />
    <text x="-25" y="-5" text-anchor="middle" font-size="14" fill=${colorOf(key)}>${variable(key)}</text>
    ${value}
    ${
      hasSlope && !isData
        ? svg`<text class="slope" y="19"><tspan font-weight="400" font-size="11">slope </tspan>${plain(result.gradients[field], 3)}</text>`
        : svg`<text class="note" y="19" text-anchor="middle">${ROLES[key]}</text>`
    }
    ${
      hasValue && !PARAMETERS.includes(key) && isKept(count, key)
        ? svg`<g class="kept" ?data-read=${step.reads?.includes(key)} transform="translate(6 ${-CARD.height / 2 - 3})">
            <rect x="1" y="-8" width="34" height="14" rx="7" /><text x="18" y="2.5">kept</text></g>`
        : nothing
    }
  </g>`;
}

/**
 * The graph after `count` steps. It runs left to right, or downward where there is no room.
 * @type {(scene: Scene, count: number, width: number) => unknown}
 */
export function graph(scene, count, width) {
  const step = STEPS[count - 1];
  const isUpright = width < 620;
  const height = isUpright ? 470 : 330;
  const along = scaleLinear([0, 5], isUpright ? [38, height - 30] : [42, width - 42]);
  const side = Math.min(130, (width - 104) / 2);
  const across = scaleLinear(
    [0, 1],
    isUpright ? [width / 2 - 9, width / 2 - 9 + side] : [148, 256],
  );
  /** @param {number[]} place */
  const pixels = ([a, b]) => (isUpright ? [across(b), along(a)] : [along(a), across(b)]);
  /** The way from w to the penalty goes around v. @param {number} a */
  const detour = (a) => pixels([a, across.invert(across(1) + 56)]);

  const arrows = ARROWS.map(([from, to]) => {
    const bends = from + to === "ws" ? [detour(1.3), detour(3.7)] : [];
    const [start, end] = [pixels(PLACES[from]), pixels(PLACES[to])];
    const points = [leaving(start, bends[0] ?? end), ...bends, leaving(end, bends[1] ?? start)];
    if (step.pass === "backward" && step.finds.includes(from) && step.from.includes(to)) {
      return arrow(points.reverse(), "backward");
    }
    if (step.pass === "forward" && step.finds.includes(to)) return arrow(points, "forward");
    return arrow(points, isFound(count, "backward", from) ? "sloped" : "idle");
  });
  const cards = Object.entries(PLACES).map(([key, place]) =>
    card(scene, count, key, pixels(place)),
  );
  return panel(width, height, "The computational graph", svg`${arrows}${cards}`);
}
