/** @import {Corrections} from "../../../types/api.js" */
/** @import {Definition} from "../../kit/core/types.js" */
/** @import {Scene, TableScene} from "./workflow/shared.js" */
import { html, live, nothing } from "../../../vendor/draw.js";
import { columnTable, refusalChoices } from "../../kit/controls/column-table.js";
import { dropZone, NO_CORRECTIONS } from "../../kit/controls/drop-zone.js";
import { targetChart } from "./workflow/look.js";
import { secondFile } from "./workflow/second-file.js";
import { cut, noteList } from "./workflow/shared.js";
import {
  caption,
  isReady,
  MLP_SETTINGS,
  STEPS,
  stageOf,
  view,
  workflow,
} from "./workflow/workflow.js";

const SKEWED = 1;
/** @type {Partial<TableScene["state"]>} */
const ABOUT_TARGET = { log_target: false, task: "auto", line: null, vary: null, dragged: null };
/** @type {Partial<TableScene["state"]>} */
const NEW_FILE = {
  ...ABOUT_TARGET,
  target: null,
  predict_file: null,
  corrections: NO_CORRECTIONS,
  split: "auto",
  group_by: null,
  compare: false,
  stage: "look",
};

/** @param {TableScene} scene */
function targetPicker({ result, state, set }) {
  const names = result.columns
    .filter(({ kind }) => kind === "number" || kind === "category")
    .map(({ name }) => name);
  const chosen = state.target ?? (state.compare ? result.target : null);
  /** @param {Event} event */
  const pick = (event) => {
    const target = names[/** @type {HTMLSelectElement} */ (event.target).selectedIndex - 1];
    set({ ...ABOUT_TARGET, target, compare: true, stage: "compare" });
  };
  return html`<label class="control target" ?data-wanted=${!chosen}><span class="label">${state.file ? "Column" : "Ames column"} to predict</span>
    <span class="inputs"><select aria-label="Column to predict" @change=${pick}>
      <option disabled .selected=${live(!chosen)}>Choose a column…</option>
      ${names.map((name) => html`<option .selected=${live(name === chosen)}>${name}</option>`)}
    </select></span></label>`;
}

/** The column whose rows share a fold: the one that was found, another, or none. @param {TableScene} scene */
function groupPicker({ result, state, set }) {
  if (!result.target) return nothing;
  const found = state.split === "auto" && !state.group_by && result.validation?.group_column;
  const names = result.columns
    .filter(({ name, distinct }) => name !== result.target && distinct > 1)
    .map(({ name }) => name);
  /** @type {({label: string} & Pick<TableScene["state"], "split" | "group_by">)[]} */
  const choices = [
    {
      label: found ? `${cut(found, 24)} (detected)` : "As detected",
      split: "auto",
      group_by: null,
    },
    { label: "Nothing: shuffle the rows", split: "shuffled", group_by: null },
    ...names.map((name) => ({
      label: `Each ${name}`,
      split: /** @type {const} */ ("grouped"),
      group_by: name,
    })),
  ];
  const chosen =
    state.split === "shuffled" ? 1 : choices.findIndex((each) => each.group_by === state.group_by);
  /** @param {Event} event */
  const pick = (event) => {
    const { split, group_by } =
      choices[/** @type {HTMLSelectElement} */ (event.target).selectedIndex];
    set({ split, group_by });
  };
  return html`<label class="control group"><span class="label">Keep together</span>
    <span class="inputs"><select aria-label="Keep together" @change=${pick}>
      ${choices.map(({ label }, at) => html`<option .selected=${live(at === chosen)}>${label}</option>`)}
    </select></span></label>`;
}

/** @param {TableScene} scene */
function reading(scene) {
  const { target, giveaways, file_rows, validation } = scene.result;
  const roles = [
    ...(validation?.date_columns ?? []).map((name) => [name, "time"]),
    [validation?.group_column, "groups"],
    [target, "target"],
    ...giveaways.map((name) => [name, "give-away"]),
  ];
  return columnTable(scene, { ...scene.result, rows: file_rows }, Object.fromEntries(roles));
}

/** What a reader should know before believing the scores. @param {Scene} scene */
function warnings({ result, state, set }) {
  const giveaways = result.giveaways.map((name) => {
    /** @type {Corrections["kinds"]} */
    const kinds = { ...state.corrections.kinds, [name]: "ignored" };
    return html`<p class="warning"><b>“${name}” gives the target away:</b> alone, it predicts it almost
      perfectly. If it would not be known in time, the scores mean nothing.
      <button aria-label="Leave out ${name}" @click=${() => set({ "corrections.kinds": kinds })}>Leave it out</button></p>`;
  });
  const { histogram, log_histogram: logs } = result.look;
  const wantsLog =
    result.metric === "rmse" &&
    histogram &&
    logs &&
    histogram.skewness > SKEWED + Math.abs(logs.skewness);
  const advice = html`<p class="advice">A few very large values of “${result.target}” will dominate the error.
    <button @click=${() => set({ log_target: true })}>Fit its log</button></p>`;
  return html`${giveaways} ${wantsLog ? advice : nothing}`;
}

const OWN_STEPS = {
  ...STEPS,
  look: { ...STEPS.look, draw: (/** @type {Scene} */ s) => html`${targetChart(s)} ${reading(s)}` },
  predict: {
    ...STEPS.predict,
    draw: (/** @type {Scene} */ s) => html`${secondFile(s)} ${STEPS.predict.draw(s)}`,
  },
};

/** The picture of one file must never stand under the name of another. @param {TableScene} scene */
const isStale = ({ state, shown }) => state.file !== shown.file;

/** @param {TableScene} scene */
function body(scene) {
  if (isStale(scene)) {
    return html`<div class="beneath unread">
      ${refusalChoices(scene)}</div>`;
  }
  if (!isReady(STEPS.look, scene)) return reading(scene);
  return html`${warnings(scene)} ${workflow(scene, OWN_STEPS)}
    ${stageOf(scene) === "look" ? nothing : noteList(scene.result.notes)}`;
}

/** @param {TableScene} scene */
function firstFile(scene) {
  // Without a file there is the example, whose target is known.
  const example = { compare: true, log_target: true, stage: "compare" };
  /** @type {TableScene["set"]} */
  const set = (changes) => scene.set(changes.file ? changes : { ...changes, ...example });
  return dropZone({ ...scene, set }, { resets: NEW_FILE });
}

/** @param {TableScene} scene */
function ownCaption(scene) {
  if (isStale(scene)) return "";
  return scene.result.target
    ? caption(scene)
    : "Check how each column was read, then choose the one to predict.";
}

/** @type {Definition<TableScene>} */
export default {
  controls: ["log_target", "split", "seed"],
  more: ["task", "standardize", "center_target", ...MLP_SETTINGS, "folds"],
  start: { log_target: true },
  view: view("compare"),
  aboutFile: ["compare", "task", "split", "group_by", "log_target", "line", "vary", "dragged"],
  draw: (scene) =>
    html`<div class="intake">${firstFile(scene)} ${isStale(scene) ? nothing : [targetPicker(scene), groupPicker(scene)]}</div>
      ${body(scene)}`,
  caption: ownCaption,
  previewCaption: ownCaption,
};
