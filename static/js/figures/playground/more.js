// Everything behind "More", a tab at a time.
/** @import {Playground} from "./controller.js" */
/** @import {Settings} from "./types.js" */
import { html, nothing } from "../../../vendor/draw.js";
import { reveal } from "../../kit/access/reveal.js";
import { control } from "../../kit/controls/controls.js";
import { forClass } from "../../kit/sharing/class-address.js";
import { update } from "../../kit/sharing/panels.js";
import { copy } from "../../kit/sharing/share.js";
import { IN_NOTEBOOK } from "../../kit/transport/in-notebook.js";
import { openModel, readPoints, saveModel, saveSafetensors } from "./files.js";
import { CONTROLS, className } from "./names.js";
import { swatch } from "./output.js";
import { BLANK } from "./paint.js";

/** The controls that need no "More". The learning rate is one where it fits. @param {Playground} app */
export const inToolbar = (app) =>
  ["dataset", "activation", "learning_rate", "speed"].filter(
    (path) => path !== "learning_rate" || app.width >= 1100,
  );

/** @type {(label: string, accept: string, use: (file: File) => void) => unknown} */
function filePicker(label, accept, use) {
  /** @param {{target: HTMLInputElement}} event */
  const pick = ({ target }) => {
    if (target.files?.[0]) use(target.files[0]);
    target.value = "";
  };
  return html`<label class="action">${label}<input type="file" accept=${accept} @change=${pick}></label>`;
}

/** @param {Playground} app */
function columnPickers(app) {
  const { table } = app.open;
  if (!table || !app.run.settings.dataset.columns) return nothing;
  const { content, header, chosen } = table;
  return html`<div class="columns">${["Across", "Up", "Target"].map((title, role) =>
    control({ title, enum: [...header.keys()], labels: header }, chosen[role], (column) =>
      readPoints(app, content, chosen.with(role, column)),
    ),
  )}</div>`;
}

/** @param {Playground} app */
function ownData(app) {
  const { brush } = app.open;
  /** @param {unknown} next */
  const take = (next) => {
    app.look({ selected: undefined });
    update(app, { brush: next });
    if (next !== undefined) reveal(() => app.root.querySelector(".output"));
  };
  /** @param {unknown} next The brush to begin with. */
  const clear = (next) =>
    app.replacingData(BLANK, () => {
      app.run.play(false);
      app.set({ dataset: BLANK });
      take(next);
    });
  /** Points with a number as their target cannot be given a color. @param {unknown} tool */
  const choose = (tool) =>
    app.run.settings.dataset.targets && tool !== "erase"
      ? clear(tool)
      : take(brush === tool ? undefined : tool);
  /** @type {(tool: unknown, label: string, face: unknown) => unknown} */
  const tool = (tool, label, face) =>
    html`<button aria-label=${label} title=${label} aria-pressed=${brush === tool}
      @click=${() => choose(tool)}>${face}</button>`;
  /** @param {{target: {previousElementSibling: HTMLTextAreaElement}}} event */
  const read = ({ target }) => readPoints(app, new Blob([target.previousElementSibling.value]));
  return html`<div class="control" role="group" aria-label="Paint">
      <span class="label">Paint on the map</span>
      <div class="inputs">
        <div class="segments">
          ${[0, 1, 2, 3, 4].map((label) =>
            tool(label, `Paint ${className(app.run.settings, label)}`, swatch(label)),
          )}
          ${tool("erase", "Erase", "Erase")}
        </div>
        <button class="action" @click=${() => clear(Number.isInteger(brush) ? brush : 0)}>Clear</button>
      </div>
    </div>
    <div class="control" role="group" aria-label="Table">
      <span class="label">Or two columns of numbers and a label or a third number, in any units</span>
      <div class="inputs">
        <textarea aria-label="Paste points" rows="2" wrap="off"
          placeholder=${"height, weight, animal\n24, 4.1, cat"}></textarea>
        <button class="action" @click=${read}>Use these</button>
        ${filePicker("Load a file", ".csv,.tsv,.txt,.dat,.data,text/*", (file) => readPoints(app, file))}
      </div>
    </div>
    ${columnPickers(app)}`;
}

/** @param {Playground} app */
function regenerate(app) {
  if (!app.allows("data_seed")) return undefined;
  const { dataset, data_seed } = app.run.settings;
  return html`<button class="action" @click=${() => app.set({ data_seed: data_seed + 1 })}
    >${dataset.inputs ? "Split again" : "Regenerate"}</button>`;
}

/** @param {Playground} app */
function challenges(app) {
  const { challenge: current } = app.run.settings;
  /** @param {string} name */
  const choose = (name) => {
    app.attempt(name === current ? null : /** @type {Settings["challenge"]} */ (name));
    reveal(() => app.root.querySelector(".task"));
  };
  return Object.entries(app.challenges).map(
    ([name, { title, text }]) =>
      html`<button class="challenge" aria-pressed=${name === current}
        @click=${() => choose(name)}><b>${title}</b>${text}</button>`,
  );
}

/** @param {Playground} app */
function hiding(app) {
  const hide = app.toHide;
  /** @param {string} key */
  const flip = (key) => {
    app.toHide = Object.keys(CONTROLS).filter((each) => hide.includes(each) !== (each === key));
    app.run.refresh();
  };
  const share = async () => {
    const { href } = forClass(app.link);
    if (await copy(href)) {
      return app.say(`Link copied, with the checked controls hidden. ${app.linkLacks}`);
    }
    update(app, { panel: "uncopied", uncopied: href });
    app.warn("The browser would not copy the link. It is written out under the playground.");
  };
  return html`<button class="action" @click=${share}>Copy a link for students</button>
    <fieldset><legend>Hide from students, in every link, QR code and embed</legend>
      ${Object.entries(CONTROLS).map(
        ([key, label]) =>
          html`<label><input type="checkbox" .checked=${hide.includes(key)}
            @change=${() => flip(key)}>${label}</label>`,
      )}
    </fieldset>`;
}

/** @param {Playground} app */
function sharing(app) {
  const files = html`<button class="action" @click=${() => saveModel(app)}>Save model</button>
    <button class="action" title="For PyTorch and Python" @click=${() => saveSafetensors(app)}
      >Save as safetensors</button>
    ${filePicker("Open model", ".json,.safetensors,.pt,.pth", (file) => openModel(app, file))}`;
  const offersLink = !app.view.hide.length && !IN_NOTEBOOK;
  return [app.allows("files") ? files : undefined, offersLink ? hiding(app) : undefined];
}

/** Each tab's parts. One with nothing left to show is left out. @param {Playground} app */
export function tabsOf(app) {
  const { dataset, optimizer, weight_decay } = app.run.settings;
  /** @param {string[]} paths */
  const controls = (...paths) =>
    paths.filter((path) => !inToolbar(app).includes(path)).map((path) => app.control(path));
  const drawn = dataset.inputs ? [] : ["points", "noise"];
  const decay = optimizer === "adamw" || weight_decay ? ["weight_decay"] : [];
  const stops = ["stop_when", "stop_epoch", "stop_accuracy", "stop_loss"];
  const tabs = {
    Training: controls("optimizer", "learning_rate", "batch_size", ...stops),
    Regularizing: controls("l1", "l2", ...decay, "drop"),
    Network: controls("features", "hidden", "init.scheme", "init.std", "init.value", "seed"),
    Data: [...controls(...drawn, "test_share", "data_seed"), regenerate(app)],
    "Your data": [app.allows("own_data") && !app.challenge ? ownData(app) : undefined],
    Challenges: app.allows("challenges") ? challenges(app) : [],
    "Save and share": sharing(app),
  };
  return Object.entries(tabs).filter(([, parts]) => parts.some(Boolean));
}

/** @param {Playground} app */
export function more(app) {
  const tabs = tabsOf(app);
  const [current, parts] = tabs.find(([name]) => name === app.open.group) ?? tabs[0] ?? [];
  /** @param {string} group */
  const turnTo = (group) => {
    update(app, { group, brush: undefined });
    reveal(() => app.root.querySelector(".drawer"));
  };
  return html`<div class="drawer">
    <div class="tabs">${tabs.map(
      ([name]) =>
        html`<button aria-pressed=${name === current} @click=${() => turnTo(name)}>${name}</button>`,
    )}</div>
    <div class="controls">${parts}</div>
  </div>`;
}
