/** @import {Definition, Scene} from "../kit/types.js" */
import { html, scaleLinear, svg } from "../../vendor/draw.js";
import { clipped, panel, xAxis, yAxis } from "../kit/chart.js";
import { count } from "../kit/format.js";
import { verdict } from "../kit/frame.js";
import { GAP, holding, nearest, share, shareTick, stepChart } from "./evidence/shared.js";

const [PAST, LATER, STOPPED] = ["var(--negative)", "var(--positive)", "var(--green)"];

/** @type {(scene: Scene, scored: any, part: string, color: string, width: number) => unknown} */
function scatter({ result }, scored, part, color, width) {
  /** @type {number[]} */
  const actual = result[`${part}_actual`];
  const reach = Math.max(0.15, ...result.train_actual.map(Math.abs));
  const side = width - 48;
  const x = scaleLinear([-reach, reach], [42, 42 + side]);
  const y = scaleLinear([-reach, reach], [76 + side, 76]);
  const dots = actual.map((value, row) => `M${x(scored[`${part}_forecasts`][row])} ${y(value)}h0`);
  const title = part === "train" ? "Training months" : "Later months";
  const ticks = { ticks: x.ticks(3), format: shareTick };
  return panel(
    width,
    side + 120,
    title,
    svg`<text class="axis-label" x="0" y="16">${title}</text>
      <text class="title" x="0" y="37" fill=${color}>R² ${share(scored[`${part}_r2`], 1)}</text>
      ${yAxis(x, y, svg`<tspan class="note">Actual return</tspan>`, ticks)}
      ${xAxis(x, y, "Forecast", ticks)}
      <path class="clean" d="M${x(-reach)} ${y(-reach)}L${x(reach)} ${y(reach)}" />
      ${clipped(x, y, svg`<path class="dots" stroke=${color} d=${dots.join("")} />`)}`,
  );
}

/** @type {Definition} */
export default {
  controls: ["interaction", "firms", "early_stopping"],
  more: ["widths", "learning_rate", "epochs", "seed"],
  view: {
    units: { title: "Hidden units", type: "integer", default: 256 },
    early_stopping: { title: "Early stopping", type: "boolean", default: false },
  },
  tries: [
    { label: "Pure noise", set: { interaction: 0 } },
    { label: "Stop early", set: { early_stopping: true } },
    { label: "Five times the data", set: { firms: 100 } },
  ],
  draw(scene) {
    const { result, state, set } = scene;
    /** @type {any[]} */
    const sizes = result.sizes;
    const steps = sizes.map((size) => size.width);
    const chosen = nearest(steps, state.units);
    const kept = state.early_stopping ? "stopped" : "last";
    const later = state.early_stopping ? STOPPED : LATER;
    const series = [
      {
        name: "the truth",
        color: "var(--baseline)",
        values: steps.map(() => result.true_r2),
        dashed: true,
      },
      { name: "training", color: PAST, values: sizes.map((size) => size[kept].train_r2) },
      { name: "later", color: later, values: sizes.map((size) => size[kept].test_r2) },
    ];
    const all = sizes.flatMap(({ last, stopped }) => [last, stopped]);
    const isNarrow = scene.width < 820;
    const small = Math.floor(isNarrow ? (scene.width - 12) / 2 : 0.255 * scene.width);
    return html`<div class="panels" style="gap: 10px ${isNarrow ? 12 : GAP / 2}px">
        ${stepChart({
          width: isNarrow ? scene.width : scene.width - 2 * small - GAP,
          height: isNarrow ? 290 : small + 72,
          steps,
          chosen,
          choose: (units) => set({ units }),
          series,
          scale: (pixels) =>
            holding(
              [result.true_r2, ...all.flatMap((each) => [each.train_r2, each.test_r2])],
              pixels,
            ),
          labels: { x: "Hidden units", y: "R²", handle: "Hidden units" },
          format: shareTick,
        })}
        ${scatter(scene, sizes[chosen][kept], "train", PAST, small)}
        ${scatter(scene, sizes[chosen][kept], "test", later, small)}
      </div>
      <p class="legend">
        <span>${count(steps[chosen], "unit")}: ${count(sizes[chosen].parameter_count, "parameter")}, fitted</span>
        <span>Each dot is one firm in one month. Perfect forecasts would lie on the diagonal.</span>
      </p>`;
  },
  caption(scene) {
    const { result, state } = scene;
    if (!state.early_stopping || result.step) return verdict(scene);
    const { width, last, stopped } = result.sizes.at(-1);
    return `With ${count(width, "unit")}, early stopping takes R² on later months from
      ${share(last.test_r2, 1)} to ${share(stopped.test_r2, 1)}. Knowing the truth would score ${share(result.true_r2, 1)}.`;
  },
};
