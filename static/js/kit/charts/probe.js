// An invisible layer over a plot, which follows the pointer, a tap or the arrow keys.
/** @import {Scale, Scene} from "../core/types.js" */
import { nothing, svg } from "../../../vendor/draw.js";
import { ARROWS } from "../access/keyboard.js";
import { announceReading } from "../access/speech.js";
import { number } from "../core/format.js";

/** How many presses of an arrow key cross the plot, and how many with Shift. */
const [STEPS, FINE_STEPS] = [24, 240];

/**
 * Where an event fell, in the coordinates of the SVG element that listens for it.
 * @param {MouseEvent} event
 */
export function pointerIn(event) {
  const element = /** @type {SVGGraphicsElement} */ (event.currentTarget);
  let chart = element;
  while (chart.ownerSVGElement) chart = chart.ownerSVGElement;
  // WebKit's getScreenCTM() leaves out the CSS scale of a slide, so the way from the screen to the
  // chart is taken from the chart's box. What it leaves out cancels on the way into the element.
  const box = chart.getBoundingClientRect();
  const view = /** @type {SVGSVGElement} */ (chart).viewBox.baseVal;
  const scale = Math.min(box.width / view.width, box.height / view.height);
  return new DOMPoint(
    view.x + view.width / 2 + (event.clientX - box.x - box.width / 2) / scale,
    view.y + view.height / 2 + (event.clientY - box.y - box.height / 2) / scale,
  )
    .matrixTransform(chart.getScreenCTM() ?? undefined)
    .matrixTransform(element.getScreenCTM()?.inverse());
}

/** The value that lies a share of the way along a scale. @type {(scale: Scale, share: number) => number} */
export function along(scale, share) {
  const [from, to] = scale.range();
  return scale.invert(from + (to - from) * Math.max(0, Math.min(share, 1)));
}

/** @type {(scale: Scale, value: number) => number} */
function shareOf(scale, value) {
  const [from, to] = scale.range();
  return (scale(value) - from) / (to - from);
}

/** @type {(at: number[]) => string} */
export const placeName = (at) => `(${at.map((value) => number(+value.toFixed(2), 9)).join(", ")})`;

/** @typedef {Pick<Scene, "local" | "redraw">} Probed What a probe needs of a scene. */

/**
 * @typedef {object} ProbeOptions
 * @property {boolean} [isMap] The read-out is a value at a place that it does not name.
 * @property {{label: string, act: (at: number[]) => void}} [press] What a click or Enter does.
 */

/**
 * Keeps the [x, y] that is pointed at, in data units, in `scene.local[key]`.
 * @type {(scene: Probed, key: string, x: Scale, y: Scale, options?: ProbeOptions) => unknown}
 */
export function probe({ local, redraw }, key, x, y, { isMap, press } = {}) {
  const [[left, right], [bottom, top]] = [x.range(), y.range()];
  /** @param {number[]} [at] */
  const go = (at) => {
    local[key] = at;
    redraw();
  };
  /** @param {MouseEvent} event */
  const placeOf = (event) => [x.invert(pointerIn(event).x), y.invert(pointerIn(event).y)];
  /** @param {PointerEvent} event */
  const point = (event) => go(placeOf(event));
  /** @param {PointerEvent} event */
  const leave = (event) => event.pointerType === "mouse" && go();
  /** @param {KeyboardEvent} event */
  const type = (event) => {
    const at = local[key];
    const [across, up] = at ? [shareOf(x, at[0]), shareOf(y, at[1])] : [0.5, 0.5];
    const way = ARROWS[event.key] ?? { Home: [-FINE_STEPS, 0], End: [FINE_STEPS, 0] }[event.key];
    const steps = event.shiftKey ? FINE_STEPS : STEPS;
    if (way) go([along(x, across + way[0] / steps), along(y, up + way[1] / steps)]);
    else if (event.key === "Enter" && press && at) press.act(at);
    else return;
    event.preventDefault();
    announceReading(event, isMap ? placeName(local[key]) : undefined);
  };
  /** @param {FocusEvent} event */
  const enter = (event) => {
    local.probeHasKeys = /** @type {Element} */ (event.target).matches(":focus-visible");
    if (local.probeHasKeys && !local[key]) go([along(x, 0.5), along(y, 0.5)]);
  };
  /** A tap on another chart has already moved a read-out that the two share. */
  const exit = () => {
    if (local.probeHasKeys) go();
    local.probeHasKeys = false;
  };
  const at = local[key];
  return svg`<rect class="probe" x=${left} y=${top} width=${right - left} height=${bottom - top}
    tabindex="0" role="application" .sweep=${{ local, key, x, y, isMap }}
    aria-label="Read-out. The arrow keys move it${press ? `, and Enter ${press.label}` : ""}."
    @pointermove=${point} @pointerdown=${point} @pointerleave=${leave} @keydown=${type}
    @focus=${enter} @blur=${exit}
    @click=${press && ((/** @type {MouseEvent} */ event) => press.act(placeOf(event)))} />
    ${at ? svg`<path class="crosshair" d="M${x(at[0]) - 6} ${y(at[1])}h12m-6-6v12" />` : nothing}`;
}
