/** @import {Definition, Scene} from "../kit/types.js" */
import { html, nothing, scaleLinear, svg } from "../../vendor/draw.js";
import { linePath, NARROW, panel, probe, readout, xAxis, yAxis } from "../kit/chart.js";
import { count, percent } from "../kit/format.js";
import { verdict } from "../kit/frame.js";
import { fixed, GAP, nearest, stepChart } from "./evidence/shared.js";

const KINDS = [
  { key: "raw", name: "as trained", color: "var(--negative)" },
  { key: "recalibrated", name: "recalibrated", color: "var(--positive)" },
];

/** @type {(result: any) => number[]} */
const epochsOf = (result) => result.snapshots.map((/** @type {any} */ each) => each.epoch);

/** @type {(scene: Scene, snapshot: any, width: number) => unknown} */
function diagram(scene, snapshot, width) {
  const side = width - 62;
  const x = scaleLinear([0, 1], [46, 46 + side]);
  const y = scaleLinear([0, 1], [32 + side, 32]);
  const ticks = { ticks: [0, 0.25, 0.5, 0.75, 1], format: percent, grid: true };
  const groups = KINDS.flatMap((kind) => {
    /** @type {{said: number[], happened: number[]}} */
    const { said, happened } = snapshot[kind.key];
    return said.map((chance, group) => ({ ...kind, said: chance, happened: happened[group] }));
  });
  const { at } = scene.local;
  /** @param {(typeof groups)[0]} group */
  const distance = (group) => Math.hypot(group.said - at[0], group.happened - at[1]);
  const near = at && groups.reduce((a, b) => (distance(a) <= distance(b) ? a : b));
  return panel(
    width,
    side + 76,
    "Reliability diagram",
    svg`${yAxis(x, y, "How often the firm rose", ticks)}
      ${xAxis(x, y, "The chance that the network gave", ticks)}
      <path class="clean" d="M${x(0)} ${y(0)}L${x(1)} ${y(1)}" />
      <text class="note" transform="translate(${x(0.97)} ${y(0.97) - 9}) rotate(-45)" text-anchor="end"
        >calibrated</text>
      ${groups.map(
        ({ said, happened, color }) => svg`<path class="miss" stroke=${color}
          d="M${x(said)} ${y(happened)}V${y(said)}" />`,
      )}
      ${KINDS.map(({ key, name, color }, row) => {
        const { said, happened, brier } = snapshot[key];
        return svg`<path class="line" stroke=${color} d=${linePath(x, y, said, happened)} />
          <text class="direct" x=${x(0.03)} y=${y(1) + 20 + 19 * row} fill=${color}
            >${row ? "■" : "●"} ${name}: Brier ${fixed(brier, 3)}</text>`;
      })}
      ${groups.map(
        ({ said, happened, color, key }) => svg`<rect class="points" style="color: ${color}"
          x=${x(said) - 4.5} y=${y(happened) - 4.5} width="9" height="9" rx=${key === "raw" ? 5 : 0} />`,
      )}
      ${probe(scene, "at", x, y)}
      ${
        near
          ? readout(x(near.said), y(near.happened), width, [
              { text: near.name, color: near.color },
              { text: `said ${percent(near.said)}, rose ${percent(near.happened)}` },
            ])
          : nothing
      }`,
  );
}

/** @type {Definition} */
export default {
  controls: ["interaction", "width", "seed"],
  more: ["firms", "learning_rate", "epochs"],
  view: { epoch: { title: "Epoch", type: "integer", default: 200 } },
  tries: [
    { label: "Stop at epoch 8", set: { epoch: 8 } },
    { label: "Pure noise", set: { interaction: 0 } },
  ],
  draw(scene) {
    const { result, state, set } = scene;
    const steps = epochsOf(result);
    const chosen = nearest(steps, state.epoch);
    const snapshot = result.snapshots[chosen];
    const isNarrow = scene.width < NARROW;
    const square = Math.min(420, isNarrow ? scene.width : Math.round(0.44 * scene.width));
    const series = [
      {
        name: "base rate",
        color: "var(--baseline)",
        values: steps.map(() => result.base_brier),
        dashed: true,
      },
      ...KINDS.map((kind) => ({
        ...kind,
        values: result.snapshots.map((/** @type {any} */ each) => each[kind.key].brier),
      })),
    ];
    const all = series.flatMap(({ values }) => values);
    return html`<div class="panels" style="gap: 10px ${GAP}px">
        ${diagram(scene, snapshot, square)}
        ${stepChart({
          width: isNarrow ? scene.width : scene.width - square - GAP,
          height: isNarrow ? 250 : square + 14,
          steps,
          chosen,
          choose: (epoch) => set({ epoch }),
          series,
          scale: (pixels) =>
            scaleLinear([Math.min(...all) - 0.002, Math.max(...all) + 0.002], pixels).nice(6),
          labels: {
            x: "Epoch",
            y: "Brier score on later months: lower is better",
            handle: "Epoch",
          },
          format: (value) => fixed(value, 3),
        })}
      </div>
      <p class="legend">
        <span>Each mark is a tenth of ${count(result.test_size, "later forecast")}.</span>
        <span>Weights fitted. Recalibration multiplies the logit by ${fixed(snapshot.slope)} and adds
          ${fixed(snapshot.intercept)}.</span>
      </p>`;
  },
  caption(scene) {
    const { result, state } = scene;
    const snapshot = result.snapshots[nearest(epochsOf(result), state.epoch)];
    if (result.step || snapshot === result.snapshots.at(-1)) return verdict(scene);
    return `After epoch ${snapshot.epoch}, the Brier score is ${fixed(snapshot.raw.brier, 3)} as trained and
      ${fixed(snapshot.recalibrated.brier, 3)} recalibrated. Always saying the base rate scores
      ${fixed(result.base_brier, 3)}.`;
  },
};
