/** @import {HingeParameters} from "../../../types/api.js" */
/** @import {Definition, SceneOf} from "../../kit/core/types.js" */
import { html, nothing } from "../../../vendor/draw.js";
import { NARROW } from "../../kit/charts/chart.js";
import { clamp } from "../../kit/controls/drag.js";
import { tex } from "../../kit/core/math.js";
import { colorOf, PARAMETERS, plain, settingsOf } from "../../kit/networks/hinge.js";
import { graph } from "./backprop/graph.js";
import { isFound, numbersOf, STEPS } from "./backprop/steps.js";

/** @typedef {SceneOf<"backprop-steps", {step: number, fitted: number[]}>} Scene */

const [LAST_SLOPE, UPDATE] = [STEPS.length - 1, STEPS.length];
const PASSES = { forward: "Forward", backward: "Backward", update: "Update" };

/** How many steps have been taken, or 0 for the overview. @param {Scene} scene */
const countOf = ({ state }) => clamp(Math.round(Number(state.step)) || 0, 0, UPDATE);

/** @param {Scene} scene */
function stepper(scene) {
  const { result, set } = scene;
  const count = countOf(scene);
  const apply = () => {
    const stepped = settingsOf(result.stepped, 1e-9);
    set({ ...stepped, fitted: PARAMETERS.map((key) => stepped[key]) });
  };
  /** @param {KeyboardEvent} event */
  const byKey = (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    set({ step: clamp(count + way, 0, UPDATE) });
  };
  /** @param {string} pass */
  const stepButtons = (pass) =>
    STEPS.flatMap((step, index) =>
      step.pass === pass
        ? html`<button aria-label="Step ${index + 1}" title=${step.says} ?data-done=${!count || index < count}
            tabindex="-1" aria-current=${index + 1 === count ? "step" : nothing}
            @click=${() => set({ step: index + 1 })}>${pass === "update" ? "η" : step.finds[0]}</button>`
        : [],
    );
  return html`<div class="transport" @keydown=${byKey}>
    <button aria-disabled=${!count} @click=${() => set({ step: Math.max(0, count - 1) })}>Back</button>
    <div class="track">${Object.entries(PASSES).map(
      ([pass, name]) =>
        html`<div data-pass=${pass} style="flex: ${stepButtons(pass).length}">${name}<div>${stepButtons(pass)}</div></div>`,
    )}</div>
    <button class="primary" @click=${count === UPDATE ? apply : () => set({ step: count + 1 })}
      >${{ 0: "Step through it", [UPDATE]: "Apply the update" }[count] ?? "Next"}</button>
  </div>`;
}

/** The step's calculation. The overview shows the last, which finds the slope for w. @param {Scene} scene */
function working(scene) {
  const count = countOf(scene);
  const { pass, says, lines } = STEPS[(count || LAST_SLOPE) - 1];
  const parts = lines(numbersOf(scene.result, scene.shown));
  const isFitted = PARAMETERS.every((key, at) => scene.state.fitted?.[at] === scene.state[key]);
  return html`<div class="working">
    <p class="heading">${count ? PASSES[pass] : "The whole sweep"}
      <small>${count ? `step ${count} of ${UPDATE}, ` : ""}weights ${isFitted ? "fitted" : "set by hand"}</small></p>
    <p>${count ? says : "It ends at w. Pick any box to see how its slope was found."}</p>
    <div class="sum">${parts.map((part, index) => tex(`\\displaystyle ${index ? "=" : ""} ${part}`))}</div>
  </div>`;
}

/** Each gradient over its finite-difference estimate. @param {Scene} scene */
function comparison(scene) {
  const { gradients, estimates } = scene.result;
  const digits = scene.width < NARROW ? 3 : 5;
  /** @param {keyof HingeParameters} key */
  const found = (key) =>
    isFound(countOf(scene), "backward", key) ? plain(gradients[key], digits) : "…";
  return html`<table>
    <tr><th scope="row">Slope found</th>${PARAMETERS.map(
      (key) => html`<th scope="col" data-symbol=${key} style="color: ${colorOf(key)}">${key}</th>`,
    )}</tr>
    <tr><th scope="row">by nudging</th>${PARAMETERS.map((key) => html`<td>${plain(estimates[key], digits)}</td>`)}</tr>
    <tr class="slopes"><th scope="row">by backprop</th>${PARAMETERS.map((key) => html`<td>${found(key)}</td>`)}</tr>
  </table>`;
}

const LEGEND = html`<p class="legend">
  <span><i class="swatch"></i> a positive slope</span>
  <span><i class="swatch striped"></i> a negative one</span>
  <span>the wider, the larger</span>
  <span>×2: this link doubles it</span>
</p>`;

/** @type {Definition<Scene>} */
export default {
  controls: ["activation", "l2", "learning_rate"],
  more: ["nudge", "x", "target", ...PARAMETERS],
  view: {
    step: { title: "Step", type: "integer", minimum: 0, maximum: UPDATE, default: 0 },
    fitted: { title: "The parameters that the last update gave", type: "array", default: [] },
  },
  tries: [
    { label: "Aim higher", set: { target: 13 } },
    { label: "Switch the unit off", set: { x: 0 } },
    { label: "sit on the bend", set: { x: 0.5, step: LAST_SLOPE }, breaks: true },
    { label: "overshoot", set: { learning_rate: 0.05, step: UPDATE }, breaks: true },
  ],
  draw(scene) {
    const isUpright = scene.width < NARROW;
    const width = isUpright ? Math.min(scene.width, 440) : scene.width;
    return html`<div class="board" ?data-upright=${isUpright}>
      ${stepper(scene)} ${working(scene)} ${graph(scene, countOf(scene), width)} ${LEGEND}
      ${comparison(scene)}
    </div>`;
  },
  caption(scene) {
    const { values, gradients, estimates, agrees, stepped_loss } = scene.result;
    const count = countOf(scene);
    const [loss, after] = [plain(values.loss), plain(stepped_loss)];
    if (count === UPDATE) {
      const way = stepped_loss < values.loss ? "down" : "up";
      const change =
        loss === after
          ? `leaves the loss at ${loss}`
          : `takes the loss ${way} from ${loss} to ${after}`;
      return `An update at learning rate ${plain(scene.shown.learning_rate)} ${change}.`;
    }
    if (!count || count === LAST_SLOPE) {
      const [exact, estimate] = [gradients.w, estimates.w].map((value) => plain(value, 5));
      return `Backpropagation gives w a slope of ${exact}, and nudging gives ${estimate}.
        ${agrees ? "The methods agree on all four slopes." : "The methods disagree."}
        ${count ? "" : "Drag any shaded number."}`;
    }
    if (!isFound(count, "forward", "L")) {
      return `The forward pass is under way, from the input ${plain(scene.shown.x)} toward the loss.
        Each box waits for those that point to it.`;
    }
    return `The loss is ${loss}: an error of ${plain(values.error)} plus a penalty of
      ${plain(values.penalty)}. Going backward, each box gets a slope: how fast the loss rises with
      that box’s value.`;
  },
};
