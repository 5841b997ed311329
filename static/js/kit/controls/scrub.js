// A number that is its own handle: drag it right or up for more, or use the arrow keys.

import { nothing, svg } from "../../../vendor/draw.js";
import { ARROWS } from "../access/keyboard.js";
import { number } from "../core/format.js";
import { clamp, holdStill, snap } from "./drag.js";

const PIXELS_PER_STEP = 6;

/** Where each number that is being dragged was picked up. @type {WeakMap<EventTarget, number[]>} */
const grabbed = new WeakMap();

/**
 * @typedef {object} Scrub
 * @property {string} label What it changes, for screen readers and tests.
 * @property {{x: number, y: number}} at Its center, in pixels.
 * @property {number} value
 * @property {(value: number) => void} set
 * @property {number} [step]
 * @property {number} [reach] Dragging stays within ± this.
 * @property {number} [width]
 * @property {string} [color]
 * @property {string} [symbol] Ties it to a symbol in a formula.
 * @property {() => void} [pick] Told when it is pointed at or focused.
 */

/** @param {Scrub} options */
export function scrub({ label, at, value, set, step = 0.1, reach = 9, width = 42, ...look }) {
  /** @type {(from: number, steps: number) => void} */
  const go = (from, steps) => set(snap(clamp(from + steps * step, -reach, reach), step));
  /** @param {PointerEvent} event */
  const grab = (event) => {
    const element = /** @type {Element} */ (event.currentTarget);
    element.setPointerCapture(event.pointerId);
    grabbed.set(element, [event.clientX - event.clientY, value]);
  };
  /** @param {PointerEvent} event */
  const drag = (event) => {
    const element = /** @type {Element} */ (event.currentTarget);
    const start = element.hasPointerCapture(event.pointerId) && grabbed.get(element);
    if (start) go(start[1], (event.clientX - event.clientY - start[0]) / PIXELS_PER_STEP);
  };
  /** @param {KeyboardEvent} event */
  const nudge = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    go(value, ARROWS[event.key][0] + ARROWS[event.key][1]);
  };
  return svg`<g class="scrub" tabindex="0" role="slider" aria-label=${label} aria-valuenow=${value}
    aria-valuemin=${-reach} aria-valuemax=${reach}
    data-symbol=${look.symbol ?? nothing} style="color: ${look.color ?? "var(--ink)"}"
    @pointerdown=${grab} @pointermove=${drag} @keydown=${nudge} @touchstart=${holdStill}
    @pointerenter=${look.pick} @focus=${look.pick}>
    <rect x=${at.x - width / 2} y=${at.y - 13} width=${width} height="26" rx="6" />
    <text x=${at.x} y=${at.y} dy="0.35em" text-anchor="middle">${number(snap(value, 1e-3))}</text>
  </g>`;
}
