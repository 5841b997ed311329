/** @import {Definition, Scene} from "../kit/types.js" */
import { extent, html, nothing, range, scaleLinear, svg } from "../../vendor/draw.js";
import { ACTIVATION_STYLES } from "../kit/activation-styles.js";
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
import { clamp } from "../kit/drag.js";
import { nameOf, percent, powerOfTen, tenToThe } from "../kit/format.js";

const GAP = 36;

/** @type {(result: any) => any[]} */
const profilesOf = (result) => [result, ...result.compared];

/** @type {(scene: Scene, at: number) => number} */
const layerNear = ({ shown }, at) => clamp(Math.round(at), 0, shown.depth);

/** @type {(scene: Scene, kind: "gradient" | "signal", width: number, height: number) => unknown} */
function sizes(scene, kind, width, height) {
  const { result, shown, local } = scene;
  const profiles = profilesOf(result);
  const layers = range(shown.depth + 1);
  const all = profiles.flatMap((each) => [...each[kind].low, ...each[kind].high]);
  const [least = 0, most = 0] = extent([-1, 1, ...all.filter((value) => value !== null)]);
  const x = scaleLinear([0, shown.depth], [48, width - 10]);
  const y = scaleLinear([least, most], [height - 44, 34]).nice();
  const isGradient = kind === "gradient";

  // Each line is named where its journey ends: gradients at the input, signals at the output.
  const ends = profiles.map((each) => each[kind].median.at(isGradient ? 0 : -1));
  const [bottom, top] = y.range();
  const heights = spread(
    ends.map((end) => (end === null ? bottom : y(end)) - 10),
    top + 8,
    bottom - 8,
  );
  const layer = local.at && layerNear(scene, local.at[0]);
  const ticks = y.ticks(height / 60).filter(Number.isInteger);
  const label = isGradient
    ? "← Gradient size, on the way back"
    : "Activation size, on the way in →";

  const lines = profiles.map(({ activation, [kind]: band }) => {
    const [color, dashes] = ACTIVATION_STYLES[activation];
    return svg`<path class="band" fill=${color} d=${bandPath(x, y, layers, band.low, band.high)} />
      <path class="line" stroke=${color} stroke-dasharray=${dashes}
        d=${linePath(x, y, layers, band.median)} />`;
  });
  const names = profiles.map(
    ({ activation }, index) =>
      svg`<text class="direct" fill=${ACTIVATION_STYLES[activation][0]} y=${heights[index]}
        x=${isGradient ? x(0) + 6 : width - 12} text-anchor=${isGradient ? "start" : "end"}
        >${nameOf(activation)}${isGradient ? `: ${powerOfTen(ends[index])}` : ""}</text>`,
  );
  const values = () =>
    profiles.map((each) => ({
      text: `${nameOf(each.activation)}: ${powerOfTen(each[kind].median[layer])}`,
      color: ACTIVATION_STYLES[each.activation][0],
    }));
  return panel(
    width,
    height,
    label,
    svg`${yAxis(x, y, label, { ticks, format: tenToThe })}
      ${xAxis(x, y, "Layer (0 is the input)", { ticks: x.ticks(width / 90).filter(Number.isInteger) })}
      <path class="reference" d="M${x(0)} ${y(0)}H${x(shown.depth)}" />
      ${clipped(x, y, lines)} ${names}
      ${
        local.at
          ? svg`<path class="reference" d="M${x(layer)} ${top}V${bottom}" />
            ${readout(x(layer), bottom - 20, width, [{ text: `Layer ${layer}` }, ...values()])}`
          : nothing
      }
      ${probe(scene, "at", x, y)}`,
  );
}

/**
 * The values at one layer, and how many of its units pass next to no gradient.
 * @type {(profile: any, layer: number, width: number) => unknown}
 */
function histogram({ activation, histograms, flat_share }, layer, width) {
  /** @type {number[]} */
  const shares = histograms[layer];
  const x = scaleLinear([-3.15, 3.15], [4, width - 4]);
  const y = scaleLinear([0, Math.max(...shares)], [78, 40]);
  const bar = (width - 8) / shares.length;
  const [color] = ACTIVATION_STYLES[activation];
  return panel(
    width,
    120,
    `${nameOf(activation)} at layer ${layer}`,
    svg`<text class="direct" x="4" y="13" fill=${color}>${nameOf(activation)}</text>
      <text class="note" x="4" y="29">${layer ? `${percent(flat_share[layer - 1])} off or flat` : "the input"}</text>
      ${shares.map(
        (share, bin) =>
          svg`<rect fill=${color} opacity="0.75" x=${4 + bin * bar} y=${y(share)} width=${bar - 1}
            height=${78 - y(share)}><title>${percent(share, 1)}</title></rect>`,
      )}
      ${xAxis(x, y, "value ÷ RMS", { ticks: [-2, 0, 2] })}`,
  );
}

/** @type {Definition} */
export default {
  start: { compare: ["tanh", "relu"] },
  controls: ["init.scheme", "init.std", "init.value", "depth", "seed"],
  more: ["activation", "compare", "width", "trials"],
  tries: [
    { label: "use a single layer", set: { depth: 1 }, breaks: true },
    { label: "Rescue ReLU with He", set: { "init.scheme": "he" } },
    { label: "Make it explode", set: { "init.scheme": "normal", "init.std": 1 } },
    { label: "200 layers", set: { depth: 200, "init.scheme": "normal", "init.std": 0.01 } },
  ],
  draw(scene) {
    const { width, result, shown, local } = scene;
    const isNarrow = width < NARROW;
    const main = isNarrow ? width : Math.floor((width - GAP) * 0.58);
    const rest = isNarrow ? width : width - GAP - main;
    const profiles = profilesOf(result);
    const layer = layerNear(scene, local.at?.[0] ?? shown.depth);
    return html`<div class="panels" style="gap: 12px ${GAP}px">
      ${sizes(scene, "gradient", main, isNarrow ? 300 : 420)}
      <div style="width: ${rest}px">
        ${sizes(scene, "signal", rest, isNarrow ? 220 : 262)}
        <p class="heading">Activations at layer ${layer} <small>point at a chart to choose</small></p>
        <div class="panels" style="gap: 6px 12px">
          ${profiles.map((each) => histogram(each, layer, Math.floor((rest - 24) / 3)))}
        </div>
      </div>
    </div>
    <p class="legend"><span>Random weights. Lines are medians of ${shown.trials} trials, and bands
      span the 10th to 90th percentile.</span></p>`;
  },
};
