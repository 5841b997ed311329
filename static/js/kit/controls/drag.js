// Handles in a chart, which can be moved, by mouse, touch or arrow keys.
/** @import {Scale} from "../core/types.js" */

import { nothing, svg } from "../../../vendor/draw.js";
import { ARROWS } from "../access/keyboard.js";
import { pointerIn } from "../charts/chart.js";
import { number } from "../core/format.js";

/** @type {(value: number, step: number) => number} */
export const snap = (value, step) => Number((Math.round(value / step) * step).toFixed(10));

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** For `@touchstart`: `touch-action` has no effect on the inside of an SVG in most browsers. */
export const holdStill = {
  handleEvent: (/** @type {Event} */ e) => e.preventDefault(),
  passive: false,
};

/**
 * @typedef {object} Handle
 * @property {string} label What it moves, for screen readers and tests.
 * @property {Scale} x
 * @property {Scale} y
 * @property {number[]} at Its place, in data units.
 * @property {(x: number, y: number) => void} move Told of each new place, within the plot.
 * @property {number[]} [step] Places are multiples of these, and an arrow key moves by one.
 * @property {"x" | "y"} [along] If it moves one way only.
 * @property {string} [text] Its value in words, where its place does not say it.
 * @property {string} [color]
 * @property {string} [symbol] Ties it to a symbol in a formula.
 */

/** @param {Handle} options */
export function handle({ label, x, y, at, move, step = [0.1, 0.1], along, text, color, symbol }) {
  /** @type {(value: number, scale: Scale, size: number) => number} */
  const settle = (value, scale, size) => {
    const ends = scale.domain();
    return snap(clamp(value, Math.min(...ends), Math.max(...ends)), size);
  };
  /** @type {(toX: number, toY: number) => void} */
  const go = (toX, toY) =>
    move(
      along === "y" ? at[0] : settle(toX, x, step[0]),
      along === "x" ? at[1] : settle(toY, y, step[1]),
    );
  /** @param {PointerEvent} event */
  const grab = (event) =>
    /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
  /** @param {PointerEvent} event */
  const drag = (event) => {
    if (!(/** @type {Element} */ (event.currentTarget).hasPointerCapture(event.pointerId))) return;
    const point = pointerIn(event);
    go(x.invert(point.x), y.invert(point.y));
  };
  /** @param {KeyboardEvent} event */
  const nudge = (event) => {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    go(at[0] + way[0] * step[0], at[1] + way[1] * step[1]);
  };
  const ends = (along === "y" ? y : x).domain();
  const [cx, cy] = [x(at[0]), y(at[1])];
  return svg`<g class="handle" data-along=${along ?? ""} data-symbol=${symbol ?? ""} tabindex="0"
    role="slider" aria-label=${label} aria-valuenow=${at[along === "y" ? 1 : 0]}
    aria-valuemin=${Math.min(...ends)} aria-valuemax=${Math.max(...ends)}
    aria-valuetext=${text ?? (along ? nothing : at.map((value) => number(value)).join(", "))}
    style="color: ${color ?? "var(--ink)"}"
    @pointerdown=${grab} @pointermove=${drag} @keydown=${nudge} @touchstart=${holdStill}>
    <circle class="reach" cx=${cx} cy=${cy} r="20" />
    <circle class="halo" cx=${cx} cy=${cy} r="12" />
    <circle class="knob" cx=${cx} cy=${cy} r="6" />
  </g>`;
}
