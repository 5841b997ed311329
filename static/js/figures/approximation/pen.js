// Drawing a curve freehand, as heights at even steps from x = −1 to 1.
/** @import {Scale, Scene} from "../../kit/types.js" */
import { range, scaleLinear, svg } from "../../../vendor/draw.js";
import { pointerIn } from "../../kit/chart.js";
import { clamp, holdStill, snap } from "../../kit/drag.js";

const STEPS = 40;
export const PEN_PLACES = range(STEPS + 1).map((step) => (2 * step) / STEPS - 1);

/** @type {(polyline: {x: number[], y: number[]}) => (x: number) => number} */
export const heightOf = ({ x, y }) => scaleLinear(x, y);

/**
 * A sheet over the plot. The stroke so far is in `local.stroke`, and is sent when the pen lifts.
 * @type {(scene: Scene, x: Scale, y: Scale) => unknown}
 */
export function pen({ instant, local, redraw, set }, x, y) {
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
  return svg`<rect class="probe pen" x=${left} y=${top} width=${right - left} height=${bottom - top}
    @pointerdown=${press} @pointermove=${ink} @lostpointercapture=${lift} @touchstart=${holdStill} />`;
}
