// Step 6: each model's answer for a row that it never saw, as one of the row's numbers is dragged.
/** @import {WhatIf, WorkedRow} from "../../../../types/api.js" */
/** @import {Scene} from "./shared.js" */

import { html, minIndex, scaleLinear, svg } from "../../../../vendor/draw.js";
import { leftMargin, linePath, panel, xAxis, yAxis } from "../../../kit/charts/chart.js";
import { endLabels } from "../../../kit/charts/end-labels.js";
import { control } from "../../../kit/controls/controls.js";
import { handle } from "../../../kit/controls/drag.js";
import { amount, cut, followed, MODELS, rowPicker, spoken } from "./shared.js";

const HEIGHT = 334;

/** The curve in view, and the place on it that the handle is nearest to. @param {Scene} scene */
function position(scene) {
  const example = followed(scene);
  const curves = example.what_if;
  const curve = curves.find(({ column }) => column === scene.state.vary) ?? curves.at(0);
  if (!curve) return { example };
  const key = `${example.line} ${curve.column}`;
  const wanted = scene.state.dragged?.key === key ? scene.state.dragged.value : curve.value;
  return {
    example,
    curve,
    key,
    wanted,
    index: minIndex(curve.values, (value) => Math.abs(value - wanted)),
  };
}

/** @param {Scene} scene */
function whatIf(scene) {
  const { example, curve, key, wanted, index } = position(scene);
  if (!curve) return answers(example);
  const actual = Number(example.actual);
  const { width, set } = scene;
  const { values, predictions } = curve;
  const names = Object.keys(MODELS);
  const all = [actual, ...names.flatMap((name) => predictions[name])];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  // The handle rides on the axis, and must not cover the lowest line.
  const y = scaleLinear([low - 0.1 * (high - low), high], [HEIGHT - 46, 32]);
  const x = scaleLinear([values[0], values.at(-1)], [leftMargin(y, 44), width - 72]);
  const lines = names.map((name) => {
    const { color } = MODELS[name];
    return svg`<path class="line ${name === "mlp" ? "bold" : ""}" stroke=${color}
        d=${linePath(x, y, values, predictions[name])} />
      <circle cx=${x(values[index])} cy=${y(predictions[name][index])} r="4" fill=${color} />`;
  });
  const ends = names.map((name) => ({ ...MODELS[name], value: predictions[name].at(-1) }));
  const step = (values.at(-1) - values[0]) / (values.length - 2) || 1;
  const isRight = x(curve.value) > (width - 80) / 2;
  return panel(
    width,
    HEIGHT,
    `Predictions as ${curve.column} changes`,
    svg`${yAxis(x, y, `Predicted ${cut(scene.result.target, 30)}`)}
      ${xAxis(x, y, cut(curve.column, 36))}
      <path class="reference" d="M${x(values[index])} 32V${HEIGHT - 46}" /> ${lines}
      ${endLabels(x, y, ends)}
      <path class="actual" d="M${x(curve.value)} ${y(actual) - 6}l6 6-6 6-6-6z" />
      <text class="direct" x=${x(curve.value) + (isRight ? -10 : 10)} y=${y(actual) - 10}
        text-anchor=${isRight ? "end" : "start"}>actual</text>
      ${handle({
        label: curve.column,
        x,
        y,
        at: [wanted, y.domain()[0]],
        along: "x",
        step: [step, 1],
        move: (value) => set({ dragged: { key, value } }),
      })}`,
  );
}

/** Each model's answer where the handle is. @type {(curve: WhatIf, index: number) => unknown} */
const readings = ({ predictions }, index) =>
  html`<p class="legend readings">${Object.entries(MODELS).map(
    ([key, { name, color }]) =>
      html`<span>${name} <b style="color: ${color}">${amount(predictions[key][index])}</b></span>`,
  )}</p>`;

/** @param {WorkedRow} example */
const answers = ({ actual, predictions }) =>
  html`<table class="list"><thead><tr><th>Actual</th><td>${amount(actual)}</td></tr></thead>
    <tbody>${Object.entries(MODELS).map(
      ([key, { name, color }]) =>
        html`<tr><th style="color: ${color}">${name}</th><td>${amount(predictions[key])}</td></tr>`,
    )}</tbody></table>`;

/** @type {(scene: Scene, chosen: string) => unknown} */
function columnPicker(scene, chosen) {
  const columns = followed(scene).what_if.map(({ column }) => column);
  const labels = Object.fromEntries(columns.map((column) => [column, cut(column, 24)]));
  const schema = { title: "Change its", enum: columns, labels };
  return control(schema, chosen, (vary) => scene.set({ vary }));
}

/** @type {import("./shared.js").Step} */
export default {
  title: "Predict",
  summary: (scene) => cut(amount(followed(scene).predictions.mlp), 16),
  ready: (result) => result.inspection,
  draw(scene) {
    const { curve, index } = position(scene);
    return html`${curve && readings(curve, index)}${whatIf(scene)}
      <div class="beneath">${rowPicker(scene)} ${curve && columnPicker(scene, curve.column)}</div>`;
  },
  caption(scene) {
    const { example, curve, index } = position(scene);
    const told = `For line ${example.line}, which it never saw, the MLP says
      ${spoken(example.predictions.mlp)}. The truth is ${spoken(example.actual)}.`;
    if (!curve) return told;
    if (curve.values[index] === curve.value)
      return `${told} Drag the handle to change ${spoken(curve.column)}.`;
    return `${told} With ${spoken(curve.column)} at ${amount(curve.values[index])} in place of
      ${amount(curve.value)}, it says ${amount(curve.predictions.mlp[index])}.`;
  },
};
