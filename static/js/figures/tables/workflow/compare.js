// Step 4: the models on the same folds.
/** @import {Scene} from "./shared.js" */
import { html, minIndex, nothing, scaleLinear, svg } from "../../../../vendor/draw.js";
import { linePath, panel, probe, readout, xAxis } from "../../../kit/charts/chart.js";
import { verdict } from "../../../kit/core/caption.js";
import { attempts } from "./attempts.js";
import {
  CONTENDERS,
  deciding,
  half,
  isShare,
  METRICS,
  MODELS,
  metricInText,
  pair,
  RIVALS,
  score,
} from "./shared.js";

const [HEIGHT, LEFT, TOP] = [286, 78, 30];
/** @type {Record<string, string>} */
const OUTCOMES = { holds: "The MLP wins", broken: "The MLP loses", unclear: "No clear winner" };

/** @type {(metric: string) => string} */
const axisLabel = (metric) =>
  `${METRICS[metric]} (${isShare(metric) ? "higher" : "lower"} is better)`;

/** @type {(name: string, y: number) => unknown} */
const label = (name, y) =>
  svg`<text class="direct" x="0" y=${y} dy="0.35em" fill=${CONTENDERS[name].color}>${CONTENDERS[name].name}</text>`;

/** A model's scores by the metrics that do not decide the verdict. @type {(result: Scene["result"], name: string) => string} */
const otherScores = ({ all_scores, judged_by }, name) =>
  Object.entries(all_scores)
    .filter(([metric, scores]) => metric !== judged_by && name in scores)
    .map(([metric, scores]) => `${metricInText(metric)} ${score(metric, scores[name])}`)
    .join(" · ");

/** @param {Scene} scene */
function means(scene) {
  const { scores, metric } = deciding(scene.result);
  const names = Object.keys(CONTENDERS).filter((name) => name in MODELS || name in scores);
  const width = half(scene);
  const x = scaleLinear([0, Math.max(0, ...Object.values(scores)) || 1], [LEFT, width - 70]);
  const y = scaleLinear([names.length - 0.35, -0.35], [HEIGHT - 46, TOP]);
  const bars = names.map((name, row) => {
    const end = x(scores[name] ?? 0);
    return svg`${label(name, y(row))}
      <rect x=${LEFT} y=${y(row) - 9} width=${end - LEFT} height="18" rx="3" fill=${CONTENDERS[name].color} />
      <text class="direct" data-score=${name} x=${end + 7} y=${y(row)} dy="0.35em"
        >${name in scores ? score(metric, scores[name]) : "…"}</text>
      <text class="note" x=${LEFT + 3} y=${y(row) + 23}>${otherScores(scene.result, name)}</text>`;
  });
  return panel(
    width,
    HEIGHT,
    "Mean score of each model",
    svg`<text class="axis-label" y="14">Mean over the folds</text>
      ${xAxis(x, y, axisLabel(metric), { isShare: metric === "accuracy", grid: true })} ${bars}`,
  );
}

/** @param {Scene} scene */
function closeUp(scene) {
  const { folds, scores, metric } = deciding(scene.result);
  const [width, names] = [half(scene), RIVALS.filter((name) => name in scores)];
  if (!names.length) return nothing;
  const all = names.flatMap((name) => folds[name]).filter((value) => value !== null);
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const pad = 0.06 * (high - low) || 0.01;
  const top = isShare(metric) ? Math.min(1, high + pad) : high + pad;
  const x = scaleLinear([Math.max(0, low - pad), top], [LEFT, width - 16]);
  const y = scaleLinear([2.5, -0.5], [HEIGHT - 46, TOP]);
  const at = scene.local.fold;
  const row = at && Math.max(0, Math.min(names.length - 1, Math.round(at[1])));
  const distances = at ? folds[names[row]].map((v) => Math.abs((v ?? Infinity) - at[0])) : [];
  const lit = minIndex(distances);
  /** @param {number} fold */
  const having = (fold) => names.filter((name) => (folds[name][fold] ?? null) !== null);
  const threads = folds.linear.map((_, fold) => {
    const values = names
      .map((name) => folds[name][fold])
      .filter((value) => typeof value === "number");
    return svg`<path class=${fold === lit ? "clean" : "reference"} d=${linePath(x, y, values, [0, 1, 2])} />`;
  });
  const lines = having(lit).map((name) => ({
    text: `${MODELS[name].name} ${score(metric, folds[name][lit] ?? 0)}`,
    color: MODELS[name].color,
  }));
  return panel(
    width,
    HEIGHT,
    "Each fold’s scores",
    svg`<text class="axis-label" y="14">Close up <tspan class="note" font-weight="400"
        >a thread for each fold, a bar at the mean</tspan></text>
      ${xAxis(x, y, axisLabel(metric), { isShare: metric === "accuracy" })} ${threads}
      ${names.map(
        (name, i) => svg`${label(name, y(i))}
          ${folds[name]
            .filter((value) => value !== null)
            .map(
              (value) =>
                svg`<circle class="points" style="color: ${MODELS[name].color}" cx=${x(value)} cy=${y(i)} r="5" />`,
            )}
          <path d="M${x(scores[name])} ${y(i) - 14}v28" stroke=${MODELS[name].color} stroke-width="3" />`,
      )}
      ${lit < 0 ? nothing : readout(x(at[0]), y(row) + 40, width, [{ text: `Fold ${lit + 1}` }, ...lines])}
      ${probe(scene, "fold", x, y)}`,
  );
}

/** @type {import("./shared.js").Step} */
export default {
  title: "Compare",
  summary({ result }) {
    const { scores, metric } = deciding(result);
    const name = "mlp" in scores ? "mlp" : "linear";
    return `${MODELS[name].name} ${score(metric, scores[name])}`;
  },
  ready: ({ judged_by, all_scores }) => judged_by && "linear" in (all_scores[judged_by] ?? {}),
  draw: (scene) => html`${pair(scene, means(scene), closeUp(scene))} ${attempts(scene)}`,
  caption(scene) {
    const { verdict: judgment, fold_scores, validation, giveaways } = scene.result;
    if (!judgment)
      return `${fold_scores.mlp?.length ?? 0} of ${validation.train_rows.length} folds are done.`;
    const label = giveaways.length ? "Too good to trust" : OUTCOMES[judgment.outcome];
    return verdict(scene, { ...judgment, label });
  },
};
