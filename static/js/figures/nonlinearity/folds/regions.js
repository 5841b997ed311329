// A linear region, which has the same color and lights up together in every picture.
/** @import {Scene} from "../folds.js" */
import { sum, svg } from "../../../../vendor/draw.js";

/** @typedef {{corners: number[][], pattern: string, folded: number[][], outputs: number[]}} Region */

export const RADIANS = Math.PI / 180;
/** Each corner of the square: its name, its grid line, and which end of that. */
export const CORNERS = /** @type {const} */ ([
  ["A", 8, 0],
  ["B", 8, -1],
  ["C", 0, -1],
  ["D", 0, 0],
]);

/** @param {number[][]} places */
export const trace = (places) =>
  `M${places.map(([a, b]) => `${a.toFixed(1)} ${b.toFixed(1)}`).join("L")}`;

/** A number from 0 to 1 for a pattern of active units. Similar patterns get distant numbers. @param {string} pattern */
const scatter = (pattern) =>
  sum(pattern, (on, unit) => Number(on) * (0.2 + 0.6 * ((unit * 0.618) % 1))) % 1;

/**
 * The first layer picks the hue, and later ones the shade.
 * @type {(pattern: string, units: number, shadow: number) => string}
 */
function fillOf(pattern, units, shadow) {
  const later = pattern.length > units ? scatter(pattern.slice(units)) - 0.5 : 0;
  const shade = 0.14 * later - 0.2 * shadow;
  const hue = 110 + 270 * scatter(pattern.slice(0, units));
  return `fill: oklch(calc(var(--lightness) + ${shade.toFixed(3)}) 0.075 ${hue.toFixed(0)})`;
}

/** @type {(scene: Scene, region: Region, d: string, shadow?: number) => unknown} */
export function piece({ local, redraw, shown }, { pattern }, d, shadow = 0) {
  const pick = () => {
    local.pattern = pattern;
    redraw();
  };
  /** @param {PointerEvent} event */
  const leave = (event) => {
    if (event.pointerType === "mouse") local.pattern = undefined;
    redraw();
  };
  const isLit = local.pattern?.startsWith(pattern) || pattern.startsWith(local.pattern ?? "none");
  return svg`<path class="region" d="${d}Z" @pointerenter=${pick} @pointerleave=${leave}
    style=${isLit ? "fill: var(--negative)" : fillOf(pattern, shown.width, shadow)} />`;
}

/** The average of a region's corners. @param {number[][]} corners */
export const middleOf = (corners) =>
  corners[0].map((_, axis) => sum(corners, (at) => at[axis]) / corners.length);

/** The place in a region that its read-out speaks of. @param {number[]} at */
export const dot = ([x, y]) => svg`<circle class="dot" cx=${x} cy=${y} r="3.5" />`;
