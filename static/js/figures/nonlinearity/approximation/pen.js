// Drawing a curve freehand, as heights at even steps from x = −1 to 1.
/** @import {Scale} from "../../../kit/core/types.js" */
/** @import {Scene} from "../approximation.js" */

import { range, scaleLinear, svg } from "../../../../vendor/draw.js";
import { ARROWS } from "../../../kit/access/keyboard.js";
import { announce } from "../../../kit/access/speech.js";
import { pointerIn } from "../../../kit/charts/chart.js";
import { placeName } from "../../../kit/charts/probe.js";
import { clamp, holdStill, snap } from "../../../kit/controls/drag.js";

const STEPS = 40;
const LIFT = 0.1;
export const PEN_PLACES = range(STEPS + 1).map((step) => (2 * step) / STEPS - 1);

/** @type {(polyline: {x: number[], y: number[]}) => (x: number) => number} */
export const heightOf = ({ x, y }) => scaleLinear(x, y);

/**
 * An invisible layer over the plot, to draw on. The stroke so far is in `local.stroke`, and is sent when the pen lifts.
 * @type {(scene: Scene, x: Scale, y: Scale) => unknown}
 */
export function pen({ instant, state, local, redraw, set }, x, y) {
  const [[left, right], [bottom, top]] = [x.range(), y.range()];
  /** @param {PointerEvent} event */
  const ink = (event) => {
    if (!local.stroke) return;
    const at = pointerIn(event);
    const step = Math.round(((clamp(x.invert(at.x), -1, 1) + 1) * STEPS) / 2);
    const height = y.invert(clamp(at.y, top, bottom));
    const [lastStep, lastHeight] = local.nib ?? [step, height];
    const between = scaleLinear([lastStep, step], [lastHeight, height]);
    for (const each of range(Math.min(step, lastStep), Math.max(step, lastStep) + 1)) {
      local.stroke[each] = snap(between(each), 0.01);
    }
    local.nib = [step, height];
    redraw();
  };
  /** @param {PointerEvent} event */
  const press = (event) => {
    /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
    const height = heightOf(instant.result.target);
    local.stroke = PEN_PLACES.map((at) => snap(height(at), 0.01));
    local.nib = undefined;
    ink(event);
  };
  const lift = () => {
    const drawn = local.stroke;
    local.stroke = undefined;
    set({ drawn });
  };
  // The arrow keys draw from this point.
  const nib = local.keyNib ?? STEPS / 2;
  const heights =
    state.drawn?.length === PEN_PLACES.length
      ? state.drawn.map(Number)
      : PEN_PLACES.map((at) => snap(heightOf(instant.result.target)(at), 0.01));
  /** @param {KeyboardEvent} event */
  const type = (event) => {
    const [across, up] = ARROWS[event.key] ?? [];
    if (across === undefined) return;
    event.preventDefault();
    local.keyNib = clamp(nib + across, 0, STEPS);
    const from = heights[event.shiftKey ? nib : local.keyNib];
    const height = snap(clamp(from + up * LIFT, y.invert(bottom), y.invert(top)), 0.01);
    set({ drawn: heights.with(local.keyNib, height) });
    announce(placeName([PEN_PLACES[local.keyNib], height]));
  };
  return svg`<rect class="probe pen" x=${left} y=${top} width=${right - left} height=${bottom - top}
    tabindex="0" role="application" @keydown=${type}
    aria-label="The curve. Left and right move along it, up and down bend it, and Shift draws level."
    @pointerdown=${press} @pointermove=${ink} @lostpointercapture=${lift} @touchstart=${holdStill} />
    <path class="crosshair" d="M${x(PEN_PLACES[nib]) - 6} ${y(heights[nib] || 0)}h12m-6-6v12" />`;
}
