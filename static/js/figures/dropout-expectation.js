/** @import {Definition, Scene} from "../kit/types.js" */
import { html, nothing, scaleLinear, scaleLog, svg } from "../../vendor/draw.js";
import {
  bandPath,
  clipped,
  linePath,
  NARROW,
  panel,
  probe,
  readout,
  spread,
  xAxis,
  yAxis,
} from "../kit/chart.js";
import { count, nameOf, number } from "../kit/format.js";
import { signColor } from "../kit/plane.js";

const GAP = 28;
const MOST_UNITS = 12;

/** @type {(scene: Scene) => any} */
const currentDraw = ({ result, local }) => result.draws[(local.draw ?? 0) % result.draws.length];

/**
 * The last hidden layer under one mask, feeding the first output.
 * @type {(scene: Scene, width: number, height: number) => unknown}
 */
function thinned(scene, width, height) {
  const { result, shown, local } = scene;
  const draw = currentDraw(scene);
  /** @type {number[]} */
  const mask = draw?.masks.at(-1)?.slice(0, MOST_UNITS) ?? [];
  const weights = shown.network.layers.at(-1).weights[0];
  const y = scaleLinear([-0.5, mask.length - 0.5], [32, height - 30]);
  const [left, right, middle] = [58, width - 34, (height + 2) / 2];
  const heaviest = Math.max(...weights.map(Math.abs)) || 1;
  const units = mask.map((factor, unit) => {
    const at = y(unit);
    const bend = (left + right) / 2;
    return svg`<g class=${factor ? "unit" : "unit dropped"}>
      <title>${number(result.clean_hidden.at(-1)[unit])} × ${number(factor)}, weight ${number(weights[unit])}</title>
      <path class="edge" stroke=${signColor(weights[unit])}
        stroke-width=${0.8 + (3.5 * Math.abs(weights[unit])) / heaviest}
        d="M${left} ${at}C${bend} ${at} ${bend} ${middle} ${right - 20} ${middle}" />
      <circle class="node" cx=${left} cy=${at} r="14" />
      <text x=${left} y=${at} dy="0.35em" text-anchor="middle"
        >${number(result.clean_hidden.at(-1)[unit], 2)}</text>
    </g>
    <text class="note" x=${left - 21} y=${at} dy="0.35em" text-anchor="end">× ${number(factor, 2)}</text>`;
  });
  return panel(
    width,
    height,
    "One thinned network",
    svg`<text class="axis-label" y="18">One mask${draw ? `: number ${((local.draw ?? 0) % result.draws.length) + 1}` : ""}</text>
      ${units}
      <circle class="node" cx=${right} cy=${middle} r="25" />
      <text class="title" x=${right} y=${middle} dy="0.35em" text-anchor="middle"
        >${draw ? number(Number(draw.output[0].toFixed(9)), 2) : "…"}</text>
      <text class="note" x=${right} y=${middle + 42} text-anchor="middle"
        >${shown.after === "identity" ? "sum" : nameOf(shown.after)}</text>
      <text class="note" y=${height - 6}>Weights set by hand</text>`,
  );
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function outputs(scene, width, height) {
  const { result, shown, local } = scene;
  /** @type {{edges: number[], counts: number[]}} */
  const { edges, counts } = result.histogram;
  const [clean, mean] = [result.clean_output[0], result.mean_output[0]];
  const ends = [Math.min(edges[0], clean - 0.5), Math.max(edges[counts.length], clean + 0.5)];
  const x = scaleLinear(ends, [44, width - 10]);
  const y = scaleLinear([0, Math.max(...counts) * 1.18], [height - 44, 34]);
  const [bottom, top] = y.range();
  const bin = local.bar ? edges.findLastIndex((edge) => edge <= local.bar[0]) : -1;
  const draw = currentDraw(scene);
  const side = mean < clean ? -1 : 1;
  /** @type {(value: number, name: string, way: number, color: string) => unknown} */
  const flag = (value, name, way, color) => {
    const crowded = way < 0 && x(value) < 90;
    return svg`<text class="direct" fill=${color} x=${x(value) + (crowded ? 6 : 6 * way)}
      y=${top + (crowded ? 26 : 10)} text-anchor=${way < 0 && !crowded ? "end" : "start"}>${name}</text>`;
  };
  return panel(
    width,
    height,
    "Histogram of outputs",
    svg`${yAxis(x, y, `Count among ${count(shown.samples, "mask")}`)}
      ${counts.map(
        (n, at) =>
          svg`<rect class=${at === bin ? "bar lit" : "bar"} x=${x(edges[at])} y=${y(n)}
            width=${Math.max(2, x(edges[at + 1]) - x(edges[at]) - 1)} height=${bottom - y(n)} />`,
      )}
      ${xAxis(x, y, "Output")}
      <path class="line" stroke="var(--green)" d="M${x(mean)} ${top}V${bottom}" />
      <path class="clean" d="M${x(clean)} ${top}V${bottom}" />
      ${flag(clean, "clean", -side, "var(--ink)")} ${flag(mean, "mean", side, "var(--green)")}
      ${draw ? svg`<circle class="sample" r="5" cy=${bottom} cx=${x(draw.output[0])} />` : nothing}
      ${
        counts[bin] === undefined
          ? nothing
          : readout(x(edges[bin]), y(counts[bin]), width, [
              { text: count(counts[bin], "mask") },
              { text: `${number(edges[bin], 2)} to ${number(edges[bin + 1], 2)}` },
            ])
      }
      ${probe(scene, "bar", x, y)}`,
  );
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function runningMean(scene, width, height) {
  const { result, shown, local } = scene;
  /** @type {Record<string, number[]>} */
  const { samples, mean, standard_error: error } = result.running;
  const [clean, last] = [result.clean_output[0], result.mean_output[0]];
  const room = Math.max(0.6 * result.standard_deviation[0], 0.1);
  const x = scaleLog([Math.min(10, shown.samples / 2), shown.samples], [44, width - 12]);
  const ends = [Math.min(clean, last) - room, Math.max(clean, last) + room];
  const y = scaleLinear(ends, [height - 44, 34]);
  const [low, high] = [-2, 2].map((k) => mean.map((value, at) => value + k * error[at]));
  const above = last > clean + room / 4 ? [22, -14] : [-14, 22];
  const [cleanAt, meanAt] = spread([y(clean) + above[0], y(last) + above[1]], 44, height - 52);
  const at = local.run ? samples.findIndex((n) => n >= local.run[0]) : -1;
  return panel(
    width,
    height,
    "Running mean",
    svg`${yAxis(x, y, "Mean so far, ± 2 standard errors")} ${xAxis(x, y, "Masks averaged")}
      ${clipped(
        x,
        y,
        svg`<path class="band" fill="var(--green)" d=${bandPath(x, y, samples, low, high)} />
          <path class="line" stroke="var(--green)" d=${linePath(x, y, samples, mean)} />
          <path class="clean" d="M0 ${y(clean)}H${width}" />`,
      )}
      <text class="direct" x=${width - 12} y=${cleanAt} text-anchor="end">clean ${number(clean)}</text>
      <text class="direct" x=${width - 12} y=${meanAt} text-anchor="end" fill="var(--green)"
        >mean ${number(last)}</text>
      ${
        at < 0
          ? nothing
          : svg`<circle class="cursor" r="4" cx=${x(samples[at])} cy=${y(mean[at])} />
            ${readout(x(samples[at]), y(mean[at]), width, [
              { text: count(samples[at], "mask") },
              { text: `${number(mean[at])} ± ${number(2 * error[at], 2)}` },
            ])}`
      }
      ${probe(scene, "run", x, y)}`,
  );
}

/** @type {Definition} */
export default {
  controls: ["drop", "rescale", "after", "seed"],
  more: ["samples"],
  tries: [
    { label: "put a ReLU after the sum", set: { after: "relu" }, breaks: true },
    { label: "skip the rescaling", set: { rescale: false }, breaks: true },
  ],
  tick: {
    every: 1400,
    run({ local, redraw }) {
      local.draw = (local.draw ?? 0) + 1;
      redraw();
    },
  },
  draw(scene) {
    const { width } = scene;
    const isNarrow = width < NARROW + 100;
    const chart = isNarrow ? width : Math.floor((width - 2 * GAP) * 0.38);
    const diagram = isNarrow ? Math.min(width, 300) : width - 2 * GAP - 2 * chart;
    const height = isNarrow ? 230 : 360;
    return html`<div class="panels" style="gap: 14px ${GAP}px">
      ${thinned(scene, diagram, isNarrow ? 310 : height)} ${outputs(scene, chart, height)}
      ${runningMean(scene, chart, height)}
    </div>`;
  },
};
