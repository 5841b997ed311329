// What the figures of the evidence chapter share.
/** @import {Scale} from "../../kit/types.js" */
import { nothing, range, scaleLinear, svg } from "../../../vendor/draw.js";
import { linePath, panel, spread, xAxis, yAxis } from "../../kit/chart.js";
import { handle } from "../../kit/drag.js";
import { number } from "../../kit/format.js";

export const GAP = 36;

/** The parts of a window. Each is also the class that colors it. */
export const PARTS = ["train", "validate", "forecast"];

/** @type {(left: number, top: number) => unknown} */
export const partsKey = (left, top) =>
  PARTS.map(
    (part, index) => svg`<g transform="translate(${left + [0, 54, 126][index]} ${top})">
      <rect class=${part} width="10" height="10" rx="2" />
      <text class="note" x="14" y="9">${part}</text></g>`,
  );

/** @type {(value: number, decimals?: number) => string} */
export function fixed(value, decimals = 2) {
  if (Math.abs(value) >= 1e5) return number(value, 2);
  const text = value.toFixed(decimals);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

/** @type {(share: number, decimals?: number) => string} */
export const share = (share, decimals = 2) => `${fixed(100 * share, decimals)}%`;

/** @param {number} value */
export const shareTick = (value) => `${number(100 * value)}%`;

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * A scale that holds all of `values`, and zero.
 * @type {(values: number[], pixels: number[], least?: number) => Scale}
 */
export function holding(values, pixels, least = 1e-3) {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), low + least);
  return scaleLinear([low, Math.max(0, high)], pixels).nice(6);
}

/**
 * The place in `values` of the one nearest to `wanted`, by ratio.
 * @type {(values: number[], wanted: number) => number}
 */
export function nearest(values, wanted) {
  const gaps = values.map((value) =>
    Math.abs(Math.log((value || 0.5) / (wanted > 0 ? wanted : 1))),
  );
  return gaps.indexOf(Math.min(...gaps));
}

/** @typedef {{name: string, color: string, values: number[], dashed?: boolean}} Series */

/**
 * Names at the right ends of lines.
 * @type {(x: Scale, y: Scale, ends: {name: string, color: string, value: number}[]) => unknown}
 */
export function endLabels(x, y, ends) {
  const [bottom, top] = y.range();
  const heights = spread(
    ends.map(({ value }) => y(value)),
    top,
    bottom,
  );
  return ends.map(
    ({ name, color }, index) => svg`<text class="direct" x=${x.range()[1] + 8} y=${heights[index]}
      dy="0.34em" fill=${color}>${name}</text>`,
  );
}

/**
 * Lines over a few steps, such as widths or epochs, with a handle that picks one step.
 * @param {object} options
 * @param {number} options.width
 * @param {number} options.height
 * @param {number[]} options.steps
 * @param {number} options.chosen
 * @param {(step: number) => void} options.choose
 * @param {Series[]} options.series A dashed one is a reference, and has no dots.
 * @param {(pixels: number[]) => Scale} options.scale
 * @param {{x: string, y: string, handle: string}} options.labels
 * @param {(value: number) => string} options.format
 */
export function stepChart({ width, height, steps, chosen, choose, series, ...look }) {
  const x = scaleLinear([0, Math.max(1, steps.length - 1)], [46, width - 104]);
  const y = look.scale([height - 44, 56]);
  const places = range(steps.length);
  const every = Math.ceil((30 * steps.length) / (width - 150));
  const ticks = places.filter((place) => (steps.length - 1 - place) % every === 0);
  const lifted = y.copy().range([height - 44, 32]);
  const ends = series.map((each) => ({ ...each, value: each.values[steps.length - 1] }));
  return panel(
    width,
    height,
    look.labels.y,
    svg`${yAxis(x, y, "", { ticks: y.ticks(5), format: look.format })}
      <text class="axis-label" x="2" y="16">${look.labels.y}</text>
      ${xAxis(x, y, look.labels.x, { ticks, format: (place) => number(steps[place]) })}
      <path class="clean" d="M${x(chosen)} 38V${height - 44}" />
      ${series.map(
        ({ color, values, dashed }) => svg`
          <path class=${dashed ? "line dashed" : "line"} stroke=${color}
            d=${linePath(x, y, places, values)} />
          ${dashed ? nothing : svg`<circle cx=${x(chosen)} cy=${y(values[chosen])} r="4.5" fill=${color} />`}`,
      )}
      ${endLabels(x, y, ends)}
      ${handle({
        label: look.labels.handle,
        x,
        y: lifted,
        at: [chosen, lifted.invert(38)],
        along: "x",
        step: [1, 1],
        move: (place) => choose(steps[Math.min(place, steps.length - 1)]),
      })}`,
  );
}
