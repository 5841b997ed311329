// A closer look: one unit's weights to edit, or the forward pass with its numbers put in.
/** @import {Playground} from "./controller.js" */
import { guard, html, nothing } from "../../../vendor/draw.js";
import { reveal } from "../../kit/access/reveal.js";
import { control } from "../../kit/controls/controls.js";
import { nameOf, number, percent } from "../../kit/core/format.js";
import { inOwnUnits } from "./datasets.js";
import { activationOf, className, symbolOf, unitName } from "./names.js";
import { miniature, swatch } from "./output.js";

const LIMITS = { type: "number", minimum: -1e6, maximum: 1e6 };

/** @type {(title: unknown, close: () => void, content: unknown) => unknown} */
const card = (title, close, content) =>
  html`<div class="pane">
    <div class="top"><p class="heading">${title}</p>
      <button class="link" @click=${close}>Close</button></div>
    ${content}
  </div>`;

/** @type {(app: Playground, withMap: boolean) => unknown} */
function editor(app, withMap) {
  const { run, local } = app;
  const { layer, unit, source: chosen = null } = local.selected;
  const { layers } = run.frame.picture;
  const row = unit - layers[layer]?.first;
  if (layers[layer]?.bias[row] === undefined) return nothing;
  const first = layers[layer - 1]?.first ?? 0;
  /** @type {(value: number, source: number | null) => unknown} */
  const field = (value, source) => {
    const title =
      source === null ? "Bias" : `Weight from ${symbolOf(run.shown, layer - 1, source)}`;
    const short = Number(value.toPrecision(3));
    if (!app.allows("weights")) return html`<span>${title}: ${number(value)}</span>`;
    const schema = { ...LIMITS, title, "x-slider": { low: -4, high: 4, step: 0.01 } };
    /** @param {Event} event Training would overwrite what is being typed. */
    const hold = (event) => {
      if (/** @type {HTMLInputElement} */ (event.target).type === "number") run.play(false);
      app.look({ selected: { layer, unit, source } });
    };
    return html`<div ?data-chosen=${source === chosen} @focusin=${hold}>
      ${control(schema, short, (to) => run.edit({ layer, unit, source, value: to }))}</div>`;
  };
  const isPart = layer > 0 && run.shown.hidden[layer - 1] > layers[layer].weights[row].length;
  const notes = [
    layers[layer].dead.includes(unit) ? "Dead: it is off for every training point." : "",
    isPart ? `Turn the pages of layer ${layer} for its other weights.` : "",
  ];
  return card(
    html`${unitName(run.shown, layer, unit)} <small>${notes.join(" ")}</small>`,
    () => app.select(undefined),
    html`${withMap ? miniature(app) : nothing}
    <div class="controls">
      ${layers[layer].weights[row].map((/** @type {number} */ weight, /** @type {number} */ at) =>
        field(weight, first + at),
      )}
      ${field(layers[layer].bias[row], null)}
    </div>`,
  );
}

/** @type {(value: number, isFirst?: boolean) => string} */
const signed = (value, isFirst) =>
  isFirst ? number(value) : ` ${value < 0 ? "−" : "+"} ${number(Math.abs(value))}`;

/** @type {(app: Playground, layer: number) => unknown} */
function sums({ run, local }, layer) {
  const { layers, probe } = run.frame.picture;
  if (!probe) return nothing;
  const { first, weights, bias } = layers[layer];
  const { preactivations, activations, rest } = probe.layers[layer];
  const inputs = layer ? probe.layers[layer - 1].activations : probe.inputs;
  const others = layer ? run.shown.hidden[layer - 1] - inputs.length : 0;
  const activation = activationOf(run.shown, layer);
  const name = activation === "identity" ? "" : nameOf(activation);
  return [...bias.keys()].map((row) => {
    const terms = inputs.map((input, at) => {
      const weight = weights[row][at];
      return html`<span><span data-tint=${weight < 0 ? "negative" : "positive"}
        >${signed(weight, at === 0)}</span> × ${input < 0 ? `(${number(input)})` : number(input)}</span> `;
    });
    const unseen = others ? `${signed(rest[row])} [from ${others} more]` : "";
    const sum = html`${terms}${unseen}${signed(bias[row])}`;
    const isChosen = local.selected?.layer === layer && local.selected.unit === first + row;
    return html`<li ?data-chosen=${isChosen}><i>${symbolOf(run.shown, layer, first + row)}</i> =
      ${name ? html`${name}(${sum}) = ${name}(${number(preactivations[row])})` : sum}
      = <b>${number(activations[row])}</b></li>`;
  });
}

/** @param {Playground} app */
function forwardPass(app) {
  const { shown, frame, data } = app.run;
  if (!frame.picture.probe) return nothing;
  const { place, inputs, layers, probabilities } = frame.picture.probe;
  const index = data.inputs.findIndex((at) => `${at}` === `${place}`);
  const target = data.targets[index];
  const targetName = shown.dataset.target_name ?? "height";
  const truth = data.classes
    ? `class ${className(shown, target)}`
    : `${targetName} ${number(inOwnUnits(data, target ?? 0), 4)}`;
  const kind = index < 0 ? "" : `a ${data.test[index] ? "test" : "training"} point of ${truth}`;
  const [low, high] = data.bounds;
  const isRescaled = `${low},${high}` !== "-6,-6,6,6";
  const given = [...inputs.keys()].map(
    (at) => html`<li><i>${symbolOf(shown, -1, at)}</i> = <b>${number(inputs[at])}</b></li>`,
  );
  const [output] = layers.at(-1).activations;
  const prediction = html`${targetName} <b>${number(inOwnUnits(data, output), 4)}</b>, once −1 to 1
    is scaled back to your units`;
  // Without thousands marks, which would read as a third coordinate.
  const coordinates = place
    .map((/** @type {number} */ at) => number(at, 6).replaceAll(",", ""))
    .join(", ");
  const chances = [...(probabilities?.keys() ?? [])].map(
    (label) =>
      html`<li>${swatch(label)} ${className(shown, label)} <b>${percent(probabilities?.[label] ?? 0, 1)}</b></li>`,
  );
  return card(
    html`The forward pass at (${coordinates}) <small>${kind}</small>`,
    () => app.show({ probe: null }),
    html`<dl class="pass" tabindex="0" aria-label="The forward pass">
      <dt>Inputs</dt>
      <dd><ul class="inline">${given}
        ${isRescaled ? html`<li>once the map is rescaled to run from −6 to 6</li>` : nothing}</ul></dd>
      ${[...layers.keys()].map(
        (layer) => html`<dt>${layer < shown.hidden.length ? `Layer ${layer + 1}` : "Output"}</dt>
          <dd><ul>${sums(app, layer)}</ul></dd>`,
      )}
      ${
        probabilities
          ? html`<dt>${data.classes > 2 ? "Softmax" : "Sigmoid"}</dt>
              <dd><ul class="inline">${chances}</ul></dd>`
          : nothing
      }
      ${data.target_range ? html`<dt>Prediction</dt><dd>${prediction}</dd>` : nothing}
    </dl>`,
  );
}

/** Scroll the forward pass, and not the page, to the unit being edited. @param {Element} root */
function showChosenSum(root) {
  const [pass, sum] = [".pass", ".pass [data-chosen]"].map((each) => root.querySelector(each));
  if (pass && sum instanceof HTMLElement) pass.scrollTop = sum.offsetTop - pass.clientHeight / 4;
}

/** @type {(app: Playground, isColumn: boolean) => unknown} */
export function inspector(app, isColumn) {
  const { run, local, root } = app;
  const hasEditor = local.selected?.layer !== undefined;
  const hasPass = Boolean(run.frame.picture.probe && app.view.probe) && app.brush === undefined;
  // It may open below the fold. One that a link opened leaves the page where it is.
  const opened = JSON.stringify([local.selected?.layer, local.selected?.unit, hasPass]);
  if (opened !== local.opened && (hasEditor || (hasPass && local.hasProbed))) {
    reveal(() => {
      showChosenSum(root);
      return root.querySelector(hasEditor ? ".inspector" : ".inspector .top");
    });
  }
  local.opened = opened;
  if (!hasEditor && !hasPass) return nothing;
  return html`<div class="inspector" ?data-editing=${hasEditor}>
    ${hasEditor ? editor(app, isColumn && !hasPass) : nothing}
    ${hasPass ? guard([run.frame, local.selected], () => forwardPass(app)) : nothing}
  </div>`;
}
