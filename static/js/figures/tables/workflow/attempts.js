// The reader's attempts on one table: what each changed, and how it scored.
/** @import {Scene} from "./shared.js" */
import { html, nothing } from "../../../../vendor/draw.js";
import { nameOf } from "../../../kit/core/format.js";
import { same } from "../../../kit/core/state.js";
import { cut, deciding, METRICS, MODELS, RIVALS, score } from "./shared.js";

/** @typedef {Partial<Scene["state"]>} Settings */
/** @typedef {ReturnType<typeof deciding> & Pick<Scene["result"], "log_scores"> & {settings: Settings}} Attempt */

/** The settings that tell one attempt from another. */
const SETTINGS = {
  log_target: "log",
  standardize: "standardizing",
  center_target: "centering",
  hidden: "hidden",
  activation: "activation",
  networks: "networks",
  learning_rate: "rate",
  l1: "L1",
  epochs: "epochs",
  folds: "folds",
  split: "split",
  group_by: "grouped by",
  seed: "seed",
  corrections: "corrections",
};
const KEYS = /** @type {(keyof typeof SETTINGS)[]} */ (Object.keys(SETTINGS));

/** Keep each finished result, for as long as the table and the target stay. @param {Scene} scene */
export function remember({ result, shown, memory }) {
  if (!result.verdict) return;
  const subject = [shown.file, result.target, result.task];
  if (!same(memory.subject, subject)) Object.assign(memory, { subject, attempts: [] });
  const settings = Object.fromEntries(KEYS.map((key) => [key, shown[key]]));
  if (memory.attempts.some((/** @type {Attempt} */ each) => same(each.settings, settings))) return;
  memory.attempts.push({ settings, ...deciding(result), log_scores: result.log_scores });
}

/** @type {(settings: Settings, first: Settings) => string} */
function difference(settings, first) {
  const changes = KEYS.filter((key) => !same(settings[key], first[key]));
  const words = changes.map((key) => {
    const value = settings[key];
    if (typeof value === "boolean") return `${value ? "with" : "no"} ${SETTINGS[key]}`;
    if (key === "corrections") return "columns read otherwise";
    return `${SETTINGS[key]} ${cut(key === "split" ? nameOf(String(value)) : String(value ?? "auto"), 20) || "none"}`;
  });
  return words.join(", ") || "first settings";
}

/** @param {Scene} scene */
export function attempts({ memory, shown, set }) {
  /** @type {Attempt[]} */
  const all = memory.attempts ?? [];
  if (!all.length) return nothing;
  // With the log on in some attempts and off in others, only the log RMSE compares them.
  const inLogs =
    all.some((each) => each.metric === "log_rmse") && all.every((each) => each.log_scores.mlp);
  const rows = all.map(({ settings, scores, log_scores, metric }, index) => {
    const isShown = KEYS.every((key) => same(settings[key], shown[key]));
    return html`<tr aria-current=${isShown}>
      <th><button @click=${() => set(settings)}>${index + 1}. ${difference(settings, all[0].settings)}</button></th>
      ${RIVALS.map((name) => html`<td>${inLogs ? score("log_rmse", log_scores[name]) : score(metric, scores[name])}</td>`)}
    </tr>`;
  });
  return html`<table class="list attempts">
    <thead><tr><th>Your attempts <small>${METRICS[inLogs ? "log_rmse" : all[0].metric]}</small></th>
      ${RIVALS.map((name) => html`<td style="color: ${MODELS[name].color}">${MODELS[name].name}</td>`)}</tr></thead>
    <tbody>${rows}</tbody></table>`;
}
