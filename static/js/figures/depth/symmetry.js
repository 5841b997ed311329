/** @import {Definition, SceneOf} from "../../kit/core/types.js" */
import { html, minIndex, nothing, range, scaleLinear, svg } from "../../../vendor/draw.js";
import { clipped, linePath, NARROW, panel, xAxis, yAxis } from "../../kit/charts/chart.js";
import { planeMap } from "../../kit/charts/plane-map.js";
import { clamp, handle, snap } from "../../kit/controls/drag.js";
import { count, number, percent } from "../../kit/core/format.js";
import { same } from "../../kit/core/state.js";
import { layout, networkDiagram, variable } from "../../kit/networks/network-diagram.js";

/** @typedef {SceneOf<"symmetry", {moment: number}>} Scene */

const GAP = 28;
const REACH = 5;
const COLORS = ["green", "pink", "sky", "ink"].map((name) => `var(--${name})`);
const TOGETHER = [0.5, 0.5];
const HINT_WIDTH = 90;

/** Copies share the color of the first of them. @type {(scene: Scene, unit: number) => string} */
const colorOf = ({ result }, unit) =>
  COLORS[result.groups.find((group) => group.includes(unit))?.[0] ?? unit];

/**
 * The place beside (px, py) where a name covers the fewest of the `taken` points, which it joins.
 * @type {(px: number, py: number, name: string, taken: number[][], box: number[]) => number[]}
 */
function clearSpot(px, py, name, taken, [left, right, bottom, top]) {
  const half = 3.4 * name.length;
  const spots = [
    [0, -19],
    [0, 19],
    [half + 13, 0],
    [-half - 13, 0],
  ].map(([dx, dy]) => [clamp(px + dx, left + half, right - half), clamp(py + dy, top, bottom - 9)]);
  const [a, b] =
    spots[
      minIndex(
        spots,
        ([a, b]) =>
          taken.filter(([c, d]) => Math.abs(a - c) < half + 5 && Math.abs(b - d) < 13).length,
      )
    ];
  taken.push(...range(-half, half, 2).map((along) => [a + along, b]));
  return [a, b];
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function paths(scene, width, height) {
  const { result, shown, state, set } = scene;
  const x = scaleLinear([-REACH, REACH], [32, width - 8]);
  const y = scaleLinear([-REACH, REACH], [height - 44, 34]);
  const incoming = Array.isArray(state.incoming?.[3]) ? state.incoming : shown.incoming;
  /** @param {number} value */
  const inside = (value) => clamp(value, -REACH, REACH);
  const taken = result.paths.flat().map(([a, b]) => [x(a), y(b)]);
  const isPile = !shown.jitter && !shown.drop && incoming.every((each) => same(each, TOGETHER));
  const hint = [x(TOGETHER[0]) + 16, y(TOGETHER[1]) - 10];
  if (isPile) taken.push(...range(HINT_WIDTH).map((along) => [hint[0] + along, hint[1] - 4]));
  const trails = result.groups.map((group) => {
    const path = result.paths[group[0]];
    const [across, up] = [0, 1].map((axis) => path.map((weights) => weights[axis]));
    const end = path[path.length - 1];
    const [px, py] = [x(inside(end[0])), y(inside(end[1]))];
    const name = `${group.length > 1 ? "units" : "unit"} ${group.map((unit) => unit + 1).join(", ")}`;
    const [labelX, labelY] = clearSpot(px, py, name, taken, [x(-REACH), width, ...y.range()]);
    return svg`${clipped(
      x,
      y,
      svg`<path class="line" stroke=${COLORS[group[0]]} d=${linePath(x, y, across, up)}
        style="stroke-width: ${1 + 1.2 * group.length}" />`,
    )}
      <circle cx=${px} cy=${py} r=${3.5 + group.length} fill=${COLORS[group[0]]}
        ><title>${name}: ${number(end[0])}, ${number(end[1])}</title></circle>
      <text class="direct" fill=${COLORS[group[0]]} text-anchor="middle"
        x=${labelX} y=${labelY} dy="0.34em">${name}</text>`;
  });
  const handles = range(incoming.length).map((unit) => {
    // The handle sits on the start itself, jitter included.
    const jitter = [0, 1].map(
      (axis) => result.start.layers[0].weights[unit][axis] - shown.incoming[unit][axis],
    );
    return handle({
      label: `Start of unit ${unit + 1}`,
      x,
      y,
      at: jitter.map((shift, axis) => inside((Number(incoming[unit]?.[axis]) || 0) + shift)),
      step: [0.25, 0.25],
      color: colorOf(scene, unit),
      move(...to) {
        const moved = to.map((value, axis) => snap(value - jitter[axis], 0.01));
        set({ incoming: incoming.with(unit, moved) });
      },
    });
  });
  return panel(
    width,
    height,
    "The path of each unit’s weights",
    svg`${yAxis(x, y, "Weight on x₂", { ticks: [-4, -2, 0, 2, 4], grid: false })}
      ${xAxis(x, y, "Weight on x₁", { ticks: [-4, -2, 0, 2, 4] })}
      <path class="reference" d="M${x(0)} ${y(-REACH)}V${y(REACH)}M${x(-REACH)} ${y(0)}H${x(REACH)}" />
      ${trails} ${handles}
      ${isPile ? svg`<text class="direct" x=${hint[0]} y=${hint[1]}>drag one away</text>` : nothing}`,
  );
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function diagram(scene, width, height) {
  const { result } = scene;
  const weights = result.network.layers.map((layer) => layer.weights);
  const box = { left: 16, right: width - 16, top: 50, bottom: height - 60 };
  const radius = width < 200 ? 12 : 16;
  const drawing = networkDiagram(layout([2, 4, 1], box, 84), weights, {
    node: (layer, unit) =>
      layer === 1
        ? { radius, text: unit + 1, color: colorOf(scene, unit) }
        : { radius, text: variable(layer ? "y" : `x_${unit + 1}`) },
  });
  return panel(
    width,
    height,
    "The fitted network",
    svg`<text class="axis-label" y="18">Fitted weights</text>${drawing}
      <text class="title" x=${width / 2} y=${height - 8} text-anchor="middle"
        >${count(result.groups.length, "distinct unit")}</text>`,
  );
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function boundary(scene, width, height) {
  const side = Math.min(width - 22, height - 78);
  return panel(
    width,
    height,
    "The fitted boundary",
    svg`<text class="axis-label" x="22" y="18">What it learned</text>
      ${planeMap(scene, scene.result.grid, 22, 34, side)}
      <text class="title" x=${22 + side / 2} y=${height - 8} text-anchor="middle"
        >${percent(scene.result.test_accuracy)} right</text>`,
  );
}

/** @param {Scene} scene */
function caption({ result }) {
  if (result.step) return `Training blew up at step ${result.step}. Try a lower learning rate.`;
  const [kinds, steps] = [result.groups.length, count(result.path_epochs.at(-1), "step")];
  const fate =
    kinds === 1
      ? `the four units are still ${result.largest_gap ? "" : "exact "}copies of one`
      : kinds === 4
        ? "all four units differ"
        : `the four units do the work of ${kinds}`;
  return `After ${steps} ${fate}. The network gets ${percent(result.test_accuracy)} of the test
    points right.`;
}

/** @type {Definition<Scene>} */
export default {
  controls: ["jitter", "drop", "seed"],
  more: ["dataset", "outgoing", "activation", "learning_rate", "epochs"],
  tries: [
    { label: "Pull two units away", set: { incoming: [TOGETHER, TOGETHER, [0.5, -1], [-1, 0.5]] } },
    { label: "A trace of randomness", set: { jitter: 0.01 } },
    { label: "Dropout", set: { drop: 0.1 } },
    { label: "All zeros", set: { incoming: range(4).map(() => [0, 0]), outgoing: 0 } },
  ],
  draw(scene) {
    const { width } = scene;
    const isNarrow = width < NARROW;
    const gap = isNarrow ? 12 : GAP;
    const main = isNarrow ? width : Math.floor((width - 2 * gap) * 0.41);
    const rest = isNarrow ? width - gap : width - 2 * gap - main;
    const map = Math.floor(rest * 0.58);
    const height = map + 56;
    return html`<div class="panels" style="gap: 10px ${gap}px">
        ${paths(scene, main, isNarrow ? Math.min(width + 20, 420) : height)}
        ${diagram(scene, rest - map, height)} ${boundary(scene, map, height)}
      </div>
      <p class="legend">
        <span>○ a unit’s start: set by hand, plus any jitter</span>
        <span>● where training takes it</span>
        <span>Copies share a color</span>
      </p>`;
  },
  caption,
};
