// The knots of the network that is set by hand: dragging, adding and removing them.
/** @import {Scale} from "../../../kit/core/types.js" */
/** @import {Scene} from "../approximation.js" */
import { html, minIndex, range } from "../../../../vendor/draw.js";
import { clamp, handle, snap } from "../../../kit/controls/drag.js";
import { heightOf } from "./pen.js";

const STEP = 0.02;
const MOST_UNITS = 32;

/** @type {(scene: Scene, x: Scale, y: Scale) => unknown} */
export function knotHandles({ state, set }, x, y) {
  const knots = state.knots;
  return knots.map((at, index) => {
    const [before, after] = [knots[index - 1], knots[index + 1]];
    /** @type {(toX: number, toY: number) => void} */
    const move = (toX, toY) => {
      const canSlide = before && after && after[0] - before[0] > 2 * STEP;
      const along = canSlide ? snap(clamp(toX, before[0] + STEP, after[0] - STEP), 1e-3) : at[0];
      set({ knots: Object.assign([...knots], { [index]: [along, toY] }) });
    };
    return handle({
      label: `Knot ${index + 1}`,
      symbol: `unit-${index}`,
      color: "var(--green)",
      along: before && after ? undefined : "y",
      at: [x, y].map((scale, axis) => clamp(at[axis], scale.domain()[0], scale.domain()[1])),
      step: [STEP, STEP],
      x,
      y,
      move,
    });
  });
}

/** @param {Scene} scene */
export function knotButtons({ state, instant, set }) {
  const knots = state.knots;
  const units = knots.length - 1;
  const spans = range(units).map((index) => knots[index + 1][0] - knots[index][0]);
  const add = () => {
    const widest = spans.indexOf(Math.max(...spans));
    const middle = [0, 1].map((axis) =>
      snap((knots[widest][axis] + knots[widest + 1][axis]) / 2, 1e-3),
    );
    set({ knots: [...knots.slice(0, widest + 1), middle, ...knots.slice(widest + 1)] });
  };
  const remove = () => {
    const crowded = Math.max(1, minIndex(spans));
    set({ knots: knots.filter((_, index) => index !== crowded) });
  };
  const pin = () => {
    const height = heightOf(instant.result.target);
    set({ knots: knots.map(([at]) => [at, snap(height(at), 1e-3)]) });
  };
  return html`<div class="segments">
    <button ?disabled=${units >= MOST_UNITS} @click=${add}>Add a hinge</button>
    <button ?disabled=${units <= 1} @click=${remove}>Remove</button>
    <button @click=${pin}>Pin to curve</button>
  </div>`;
}
