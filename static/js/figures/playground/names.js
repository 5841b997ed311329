// What the playground calls things.
/** @import {Settings} from "./types.js" */
import { nameOf, subscript } from "../../kit/core/format.js";

/** @type {Record<string, string>} */
export const FEATURES = {
  x1: "x₁",
  x2: "x₂",
  x1_squared: "x₁²",
  x2_squared: "x₂²",
  x1_x2: "x₁x₂",
  sin_x1: "sin x₁",
  sin_x2: "sin x₂",
};

/** Each control that a link can hide. @type {Record<string, string>} */
export const CONTROLS = {
  questions: "Questions",
  dataset: "Data",
  points: "Points",
  noise: "Noise",
  test_share: "Test share",
  data_seed: "Data seed",
  own_data: "Your data",
  features: "Inputs",
  hidden: "Layers and units",
  activation: "Activation",
  init: "Initialization",
  seed: "Weight seed",
  weights: "Editing weights",
  optimizer: "Optimizer",
  learning_rate: "Learning rate",
  batch_size: "Batch size",
  l1: "L1",
  l2: "L2",
  weight_decay: "Weight decay",
  drop: "Dropout",
  stop_when: "Stop condition",
  speed: "Speed",
  show_test: "Test points",
  hard: "Hard decisions",
  gradients: "Gradient view",
  pin: "Pinning",
  challenges: "Challenges",
  files: "Save and open",
};

/** @type {(settings: Settings, layer: number) => Settings["activation"]} */
export const activationOf = (settings, layer) =>
  layer < settings.hidden.length
    ? (settings.layer_activations?.[layer] ?? settings.activation)
    : "identity";

/** @type {(settings: Settings, label: number) => string} */
export const className = (settings, label) =>
  settings.dataset.classes?.[label] ?? ["orange", "blue", "green", "pink", "sky"][label];

/**
 * A unit's symbol. Layer −1 is the inputs.
 * @type {(settings: Settings, layer: number, unit: number) => string}
 */
export function symbolOf(settings, layer, unit) {
  if (layer < 0) return FEATURES[settings.features[unit]];
  return (layer < settings.hidden.length ? "h" : "y") + subscript(unit + 1);
}

/** @type {(settings: Settings, layer: number, unit: number) => string} */
export const unitName = (settings, layer, unit) =>
  layer < settings.hidden.length ? `Layer ${layer + 1}, unit ${unit + 1}` : `Output ${unit + 1}`;

/** @param {unknown} value A setting's value, in a few words. */
export function spelled(value) {
  if (Array.isArray(value)) return value.map((each) => FEATURES[each] ?? each).join(", ") || "none";
  if (!(value instanceof Object)) return nameOf(String(value ?? "none"));
  if ("inputs" in value) return "your own";
  const init = /** @type {Settings["init"]} */ (value);
  const size = { normal: init.std, constant: init.value }[String(init.scheme)];
  const name = nameOf(String(init.scheme));
  return size === undefined ? name : `${name} ${size}`;
}
