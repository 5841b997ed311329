// The controls on the diagram: layers, units, each layer's activation, and which units are in view.
/** @import {Playground} from "./controller.js" */
/** @import {Layout} from "./wiring.js" */
/** @import {Settings} from "./types.js" */
import { html, live, nothing } from "../../../vendor/draw.js";
import { clamp } from "../../kit/controls/drag.js";
import { count, nameOf } from "../../kit/core/format.js";
import { activationOf } from "./names.js";

const IN_VIEW = 8;

/** @param {Playground} app */
export function layerCount(app) {
  const { hidden, layer_activations: each, activation } = app.run.settings;
  const words = count(hidden.length, "hidden layer");
  if (!app.allows("hidden") || app.challenge?.layers) return html`<span>${words}</span>`;
  const remove = () =>
    app.set({ hidden: hidden.slice(0, -1), layer_activations: each?.slice(0, -1) ?? null });
  const add = () =>
    app.set({
      hidden: [...hidden, hidden.at(-1) ?? 4],
      layer_activations: each && [...each, each.at(-1) ?? activation],
    });
  return html`<div class="stepper">
    <button aria-label="Remove a layer" ?disabled=${!hidden.length} @click=${remove}>−</button>
    <span>${words}</span>
    <button aria-label="Add a layer" ?disabled=${hidden.length >= app.fields.hidden.maxItems}
      @click=${add}>+</button>
  </div>`;
}

/** @type {(app: Playground, layer: number) => unknown} */
function unitCount(app, layer) {
  const { hidden } = app.run.settings;
  const [units, most] = [hidden[layer], app.fields.hidden.items.maximum];
  if (!app.allows("hidden")) return count(units, "unit");
  /** @param {number} to */
  const resize = (to) =>
    app.set({ hidden: hidden.with(layer, clamp(Math.round(to) || 1, 1, most)) });
  return html`<div class="stepper">
    <button aria-label="Remove a unit from layer ${layer + 1}" ?disabled=${units <= 1}
      @click=${() => resize(units - 1)}>−</button>
    <input type="number" min="1" max=${most} aria-label="Units in layer ${layer + 1}"
      .value=${live(String(units))} @change=${(/** @type {{target: HTMLInputElement}} */ e) => resize(e.target.valueAsNumber)}>
    <button aria-label="Add a unit to layer ${layer + 1}" ?disabled=${units >= most}
      @click=${() => resize(units + 1)}>+</button>
  </div>`;
}

/** @type {(app: Playground, layer: number) => unknown} */
function activation(app, layer) {
  const { settings } = app.run;
  const own = activationOf(settings, layer);
  if (!app.open.more || !app.allows("activation")) {
    return settings.layer_activations ? nameOf(own) : nothing;
  }
  /** @param {{target: {value: Settings["activation"]}}} event */
  const pick = (event) => {
    const all = [...settings.hidden.keys()].map((at) => activationOf(settings, at));
    app.set({ layer_activations: all.with(layer, event.target.value) });
  };
  return html`<select aria-label="Activation of layer ${layer + 1}" @change=${pick}
    >${app.fields.activation.enum.map(
      (/** @type {string} */ name) =>
        html`<option value=${name} .selected=${live(name === own)}>${nameOf(name)}</option>`,
    )}</select>`;
}

/** @type {(layout: Layout, cells: unknown[]) => unknown} */
const across = (layout, cells) =>
  html`<div class="across" style="width:${layout.width}px">${cells.map(
    (cell, column) =>
      html`<div style="margin-left:${layout.columns[column].x - 33}px">${cell}</div>`,
  )}</div>`;

/** @type {(app: Playground, layout: Layout) => unknown} */
export function layerHeads(app, layout) {
  const hidden = [...app.run.shown.hidden.keys()].map((layer) =>
    layer < app.run.settings.hidden.length
      ? html`${unitCount(app, layer)} ${activation(app, layer)}`
      : nothing,
  );
  return across(layout, [html`<span>Inputs</span>`, ...hidden, html`<span>Output</span>`]);
}

/** @type {(app: Playground, layout: Layout) => unknown} */
export function pagers(app, layout) {
  const { layers } = app.run.frame.picture;
  /** @type {number[]} */
  const hidden = app.run.shown.hidden;
  const cells = hidden.map((units, layer) => {
    const { first, dead } = layers[layer];
    /** @param {number} by */
    const turn = (by) => {
      const firsts = hidden.map((_, at) => layers[at].first);
      if (app.local.selected?.layer === layer) app.local.selected = undefined;
      app.show({ first: firsts.with(layer, clamp(first + by, 0, units - IN_VIEW)) });
    };
    const pager = html`<div class="stepper pager">
      <button aria-label="Earlier units of layer ${layer + 1}" ?disabled=${first === 0}
        @click=${() => turn(-IN_VIEW)}>‹</button><span>${first + 1}–${first + IN_VIEW}</span>
      <button aria-label="Later units of layer ${layer + 1}" ?disabled=${first + IN_VIEW >= units}
        @click=${() => turn(IN_VIEW)}>›</button>
    </div>`;
    return html`${units > IN_VIEW ? pager : nothing}
      ${dead.length ? html`<span class="dead">${dead.length} dead</span>` : nothing}`;
  });
  const isTall = hidden.some((units) => units > IN_VIEW);
  return html`<div class="feet" ?data-tall=${isTall}>${across(layout, [nothing, ...cells])}</div>`;
}
