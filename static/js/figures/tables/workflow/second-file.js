// A second file to predict: where it is dropped, and the downloads that come of it.
/** @import {Scene} from "./shared.js" */
import { html, nothing } from "../../../../vendor/draw.js";
import { dropZone } from "../../../kit/controls/drop-zone.js";
import { count } from "../../../kit/core/format.js";
import { same, valueAt } from "../../../kit/core/state.js";
import { cut, MODELS, noteList } from "./shared.js";

/** Whether the result answers the files and settings that are now chosen. @param {Scene} scene */
const isCurrent = ({ state, shown }) =>
  Object.entries(shown).every(([key, value]) => same(valueAt(state, key), value));

/** @param {string} text */
const asFile = (text) => () => new Blob([text], { type: "text/csv" });

/** @param {string[]} cells */
const row = ([key, value]) => html`<tr><th>${cut(key, 24)}</th><td>${cut(value, 24)}</td></tr>`;

/** @param {Scene} scene */
function delivery({ result, control, downloadButton }) {
  if (!result.predictions) return nothing;
  const { csv, full_csv, first_rows, model, rows, notes, warnings } = result.predictions;
  const extras = result.task === "classification" ? "all columns and probabilities" : "all columns";
  return html`<div class="delivery">
    <table class="list"><thead>${row(first_rows[0])}</thead><tbody>${first_rows.slice(1).map(row)}</tbody></table>
    <div><p>${count(rows, "prediction")} by <b>${MODELS[model].name}</b>, fitted on all
        ${count(result.rows, "row")} of the first file.</p>
      ${warnings.length ? html`<p class="warning"><b>Check before you use these.</b> ${warnings.join(" ")}</p>` : nothing}
      <div class="beneath transport">${control("predict_with", { labels: { mlp: "MLP" } })}
        ${downloadButton({ label: "Download the CSV", name: "predictions.csv", make: asFile(csv), isPrimary: true })}
        ${full_csv ? downloadButton({ label: `Download with ${extras}`, name: "predictions-full.csv", make: asFile(full_csv) }) : nothing}
      </div>
      ${noteList(notes)}</div>
  </div>`;
}

/** @param {Scene} scene */
export function secondFile(scene) {
  if (!scene.state.file) {
    return html`<p class="advice">To get predictions as a file, first drop in a table to train on.</p>`;
  }
  const zone = dropZone(scene, {
    field: "predict_file",
    label: "Drop a second file to predict its rows",
    hint: "The same columns, with or without the target.",
  });
  return html`${zone} ${isCurrent(scene) ? delivery(scene) : nothing}`;
}
