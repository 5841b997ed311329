// What CSS paints on an element's box, as SVG: backgrounds, borders, rings and clipping.
import { create, define } from "./svg.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const CLEAR = "rgba(0, 0, 0, 0)";
/** @type {Record<string, number>} */
const ANGLES = { "to top": 0, "to right": 90, "to bottom": 180, "to left": 270 };
const COLOR = /^\w+\([^)]*\)/;

/** The items of a CSS list, which may have commas inside their parentheses. @param {string} list */
function items(list) {
  const parts = [""];
  let depth = 0;
  for (const sign of list) {
    depth += Number(sign === "(") - Number(sign === ")");
    if (sign === "," && !depth) parts.push("");
    else parts[parts.length - 1] += sign;
  }
  return parts.map((part) => part.trim());
}

/** A computed length such as `calc(50% - 1px)`, in pixels. @type {(length: string, whole: number) => number} */
const pixels = (length, whole) =>
  [...length.replaceAll("- ", "-").matchAll(/(-?[\d.]+(?:e-?\d+)?)(%|px)/g)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * (unit === "%" ? whole / 100 : 1),
    0,
  );

/**
 * The element's rounded rectangle, grown on every side.
 * @type {(box: Box, style: CSSStyleDeclaration, growth?: number) => Box & {rx: number}}
 */
function outline({ x, y, width, height }, style, growth = 0) {
  const radius = Math.min(pixels(style.borderTopLeftRadius, width), width / 2, height / 2);
  return {
    x: x - growth,
    y: y - growth,
    width: Math.max(0, width + 2 * growth),
    height: Math.max(0, height + 2 * growth),
    rx: radius && Math.max(0, radius + growth),
  };
}

/** The paint for a computed `linear-gradient()`. @type {(css: string, box: Box, into: Element) => string} */
function gradient(css, { x, y, width, height }, into) {
  const stops = items(css.slice(css.indexOf("(") + 1, -1));
  const way = COLOR.test(stops[0]) ? "to bottom" : String(stops.shift());
  const angle = ((ANGLES[way] ?? Number.parseFloat(way)) * Math.PI) / 180;
  const [dx, dy] = [Math.sin(angle), -Math.cos(angle)];
  const length = Math.abs(width * dx) + Math.abs(height * dy);
  const places = stops.map((stop, index) => {
    const place = stop.replace(COLOR, "");
    return place ? pixels(place, length) : (length * index) / (stops.length - 1);
  });
  const period = css.startsWith("repeating") ? Math.max(...places) : length;
  const [x1, y1] = [x + (width - length * dx) / 2, y + (height - length * dy) / 2];
  const line = { x1, y1, x2: x1 + period * dx, y2: y1 + period * dy };
  const spreadMethod = period < length ? "repeat" : "pad";
  const attributes = { ...line, spreadMethod, gradientUnits: "userSpaceOnUse" };
  const [element, paint] = define("linearGradient", attributes, into);
  for (const [index, stop] of stops.entries()) {
    const offset = places[index] / period;
    create("stop", { offset, "stop-color": stop.match(COLOR)?.[0] }, element);
  }
  return paint;
}

/**
 * Where a background image of a computed size and position lies.
 * @type {(box: Box, size: string, position: string) => Box}
 */
function imageBox(box, size, position) {
  const [across = "", down = ""] = size.split(" ");
  const width = pixels(across, box.width) || box.width;
  const height = pixels(down, box.height) || box.height;
  const [left, top] = position.match(/calc\([^)]*\)|\S+/g) ?? [];
  const x = box.x + pixels(left ?? "", box.width - width);
  return { x, y: box.y + pixels(top ?? "", box.height - height), width, height };
}

/** @type {(box: Box, style: CSSStyleDeclaration, into: Element) => void} */
function paintBackground(box, style, into) {
  const { backgroundColor, backgroundImage, backgroundSize, backgroundPosition } = style;
  const whole = outline(box, style);
  if (backgroundColor !== CLEAR) create("rect", { ...whole, fill: backgroundColor }, into);
  const [sizes, positions] = [backgroundSize, backgroundPosition].map(items);
  for (const [index, image] of [...items(backgroundImage).entries()].reverse()) {
    if (!image.includes("linear-gradient")) continue;
    const part = imageBox(box, sizes[index % sizes.length], positions[index % positions.length]);
    const rx = part.width === box.width ? whole.rx : 0;
    create("rect", { ...part, rx, fill: gradient(image, part, into) }, into);
  }
}

/** @type {(width: number, color: string, kind?: string) => Record<string, unknown>} */
const pen = (width, color, kind) => ({
  fill: "none",
  stroke: color,
  "stroke-width": width,
  "stroke-dasharray": kind === "dashed" ? 3 * width : kind === "dotted" ? width : "none",
});

/** @type {(box: Box, style: CSSStyleDeclaration, into: Element) => void} */
function paintBorders(box, style, into) {
  const sides = ["top", "right", "bottom", "left"].map((side) => {
    const [width, color, kind] = ["width", "color", "style"].map((part) =>
      style.getPropertyValue(`border-${side}-${part}`),
    );
    return { width: color === CLEAR ? 0 : pixels(width, 0), color, kind };
  });
  const isEven = new Set(sides.map((side) => JSON.stringify(side))).size === 1;
  // The borders of table cells that have collapsed are shared, and lie on the edge.
  const inset = style.borderCollapse === "collapse" && style.display.startsWith("table") ? 0 : 0.5;
  for (const [index, { width, color, kind }] of sides.slice(0, isEven ? 1 : 4).entries()) {
    if (!width) continue;
    const middle = outline(box, style, -inset * width);
    const d = [
      `M${box.x} ${middle.y}h${box.width}`,
      `M${box.x + box.width - inset * width} ${box.y}v${box.height}`,
      `M${box.x} ${box.y + box.height - inset * width}h${box.width}`,
      `M${middle.x} ${box.y}v${box.height}`,
    ][index];
    create(
      isEven ? "rect" : "path",
      { ...(isEven ? middle : { d }), ...pen(width, color, kind) },
      into,
    );
  }
}

/** Outlines, and shadows that are sharp rings. @type {(box: Box, style: CSSStyleDeclaration, into: Element) => void} */
function paintRings(box, style, into) {
  /** @type {(offset: number, width: number, color: string) => unknown} */
  const ring = (offset, width, color) =>
    create("rect", { ...outline(box, style, offset + width / 2), ...pen(width, color) }, into);
  for (const shadow of items(style.boxShadow).reverse()) {
    const [, color, spread, inset] = shadow.match(/^(.*) 0px 0px 0px (\S+)px( inset)?$/) ?? [];
    if (color) ring(inset ? -spread : 0, Number(spread), color);
  }
  if (style.outlineStyle === "solid")
    ring(pixels(style.outlineOffset, 0), pixels(style.outlineWidth, 0), style.outlineColor);
}

/** A group that shows only what is inside a shape. @type {(tag: string, shape: Record<string, unknown>, into: Element) => Element} */
function clippedTo(tag, shape, into) {
  const [element, path] = define("clipPath", {}, into);
  create(tag, shape, element);
  return create("g", { "clip-path": path }, into);
}

/** @type {(box: Box, style: CSSStyleDeclaration, into: Element) => Element} */
function layerFor(box, style, into) {
  const faded = style.opacity === "1" ? into : create("g", { opacity: style.opacity }, into);
  const corners = style.clipPath.match(/^polygon\((.*)\)$/)?.[1];
  if (!corners) return faded;
  const points = items(corners).map((corner) => {
    const [across, down] = corner.split(" ");
    return [box.x + pixels(across, box.width), box.y + pixels(down, box.height)];
  });
  return clippedTo("polygon", { points }, faded);
}

/**
 * Paint an element's box, and return the group that its contents go into.
 * @type {(box: Box, style: CSSStyleDeclaration, into: Element) => Element}
 */
export function paintBox(box, style, into) {
  const layer = layerFor(box, style, into);
  if (style.visibility === "visible") {
    paintBackground(box, style, layer);
    paintBorders(box, style, layer);
    paintRings(box, style, layer);
  }
  return style.overflow === "visible" ? layer : clippedTo("rect", outline(box, style), layer);
}
