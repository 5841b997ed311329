// The six steps as tabs, for both the house prices and the reader's own table.
/** @import {Scene, Step, TableScene} from "./shared.js" */
import { html } from "../../../../vendor/draw.js";
import { TRAINING_CONTROLS } from "../../../kit/controls/controls.js";
import { remember } from "./attempts.js";
import compare from "./compare.js";
import inspect from "./inspect.js";
import look from "./look.js";
import predict from "./predict.js";
import prepare from "./prepare.js";
import validate from "./validate.js";

/** @type {Record<string, Step>} */
export const STEPS = { look, prepare, validate, compare, inspect, predict };

export const MLP_SETTINGS = /** @type {const} */ ([
  "hidden",
  "activation",
  "networks",
  "learning_rate",
  "l1",
  ...TRAINING_CONTROLS,
]);

/** @param {string} stage The step that the figure opens at. */
export const view = (stage) => ({
  stage: { title: "Step", enum: Object.keys(STEPS), default: stage },
  line: { default: null },
  vary: { default: null },
  dragged: { default: null },
});

/** @param {TableScene} scene */
export const stageOf = ({ state }) => (Object.hasOwn(STEPS, state.stage) ? state.stage : "look");

/**
 * @param {Step} step
 * @param {TableScene} scene
 * @returns {scene is Scene}
 */
export const isReady = (step, scene) => Boolean(step.ready(scene.result));

/** @type {(scene: TableScene, steps?: Record<string, Step>) => unknown} */
export function workflow(scene, steps = STEPS) {
  if (isReady(compare, scene)) remember(scene);
  const current = steps[stageOf(scene)];
  const tabs = Object.entries(steps).map(
    ([stage, step], index) =>
      html`<button aria-pressed=${step === current} @click=${() => scene.set({ stage })}>
        <b><span>${index + 1}</span> ${step.title}</b>
        <small>${isReady(step, scene) ? step.summary(scene) : "…"}</small></button>`,
  );
  const waiting = html`<p class="waiting">This step appears when the folds are done.</p>`;
  return html`<div class="workflow">
    <div class="tabs" role="group" aria-label="Steps">${tabs}</div>
    <div class="step">${isReady(current, scene) ? current.draw(scene) : waiting}</div>
  </div>`;
}

/** @param {TableScene} scene */
export function caption(scene) {
  const step = STEPS[stageOf(scene)];
  return isReady(step, scene) ? step.caption(scene) : "";
}
