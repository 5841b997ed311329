// Step 3: which rows each fold trains on, and which it is scored on.
/** @import {Scene} from "./shared.js" */
import { html, nothing, scaleLinear, svg } from "../../../../vendor/draw.js";
import { NARROW, panel, xAxis } from "../../../kit/charts/chart.js";
import { count, number } from "../../../kit/core/format.js";
import { deciding, metricInText, score, spoken } from "./shared.js";

/** @type {Record<string, string>} */
const SUMMARIES = { shuffled: "", grouped: ", grouped", time: " in time" };

/** @param {Scene["result"]} result */
function method({ validation: { split, group_column }, task }) {
  if (split === "time") {
    return `Each fold trains on the past and is scored on the stretch that comes next. “Last value”
      repeats the true target of the time before.`;
  }
  if (split === "grouped" && group_column)
    return `All rows with the same ${spoken(group_column)} are held out together.`;
  return task === "classification"
    ? "The rows are shuffled and dealt out class by class, so every fold has about the same mix."
    : "The rows are shuffled and dealt out, so each is held out exactly once.";
}

/** @type {import("./shared.js").Step} */
export default {
  title: "Validate",
  summary: ({ result: { validation } }) =>
    `${count(validation.train_rows.length, "fold")}${SUMMARIES[validation.split]}`,
  ready: (result) => result.validation,
  draw({ result, width }) {
    const { split, sample, train_rows, held_out_rows } = result.validation;
    const { metric, folds: scores } = deciding(result);
    const pitch = Math.min(66, Math.max(44, 330 / train_rows.length));
    const bottom = 22 + pitch * train_rows.length;
    const x = scaleLinear([0, result.rows], [2, width - 64]);
    const step = (width - 66) / sample.length;
    const folds = train_rows.map((trained, fold) => {
      const rowBars = sample.map((holder, i) => {
        const rest = split === "time" && holder > fold ? "unused" : "trains";
        return svg`<rect class=${holder === fold ? "held" : rest} x=${2 + i * step} y="20"
          width=${step - (width < NARROW ? 0.5 : 2)} height=${pitch - 30} rx="1.5" />`;
      });
      const value = scores.mlp?.[fold];
      return svg`<g transform="translate(0 ${22 + fold * pitch})">
        <text x="2" y="13"><tspan font-weight="600">Fold ${fold + 1}</tspan>
          <tspan class="note"> trains on ${number(trained, 7)}, scores on ${number(held_out_rows[fold], 7)}</tspan></text>
        ${rowBars}
        <text class="direct" x=${width} y=${pitch / 2 + 10} text-anchor="end" fill="var(--pink)"
          >${value === undefined ? "…" : value === null ? "none" : score(metric, value)}</text></g>`;
    });
    const order = `Rows, in ${split === "time" ? "time" : "the file’s"} order (a sample)`;
    return html`${panel(
      width,
      bottom + 44,
      "The rows of each fold",
      svg`<text class="axis-label" x=${width} y="14" text-anchor="end">The MLP’s ${metricInText(metric)}</text>
        ${folds} ${xAxis(x, scaleLinear([0, 1], [bottom, 0]), order)}`,
    )}
      <p class="legend"><span><i class="swatch trains"></i> training</span>
        <span><i class="swatch held"></i> held out for validation</span>
        ${split === "time" ? html`<span><i class="swatch unused"></i> still to come</span>` : nothing}</p>`;
  },
  caption: ({ result }) =>
    `${method(result)} Everything is learned afresh in each fold, from its gray rows
    alone: even the medians and means.`,
};
