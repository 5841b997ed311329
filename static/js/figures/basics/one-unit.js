/** @import {Row} from "../../../types/api.js" */
/** @import {Definition, Scale, SceneOf} from "../../kit/core/types.js" */
import { html, nothing, scaleLinear, svg } from "../../../vendor/draw.js";
import { clipped, linePath, NARROW, panel, xAxis, yAxis } from "../../kit/charts/chart.js";
import { clamp, snap } from "../../kit/controls/drag.js";
import { number } from "../../kit/core/format.js";
import { tex, texFactor, texNumber } from "../../kit/core/math.js";
import {
  colorOf,
  graphOf,
  hingeHandles,
  plain,
  steadyHandle,
  symbol,
  tidy,
} from "../../kit/networks/hinge.js";
import { diagram } from "./one-unit/diagram.js";

/** @typedef {SceneOf<"one-unit">} Scene */

const GAP = 32;
const X = [-3, 4];
const W_HANDLE_AT = 2;
const [HIDDEN, OUTPUT] = [colorOf("w"), colorOf("v")];

/** TeX that adds this number to what stands before it. @param {number} value */
const added = (value) => `${value < 0 ? "-" : "+"} ${texNumber(Math.abs(tidy(value)), 4)}`;

/**
 * A plot of `solid` against x, with what it would be without the ReLU dashed.
 * @type {(scene: Scene, x: Scale, y: Scale, solid: keyof Row, dashed: keyof Row | null, color: string) => unknown}
 */
function curves(scene, x, y, solid, dashed, color) {
  const { result } = scene;
  // The corners lie far off the plot, and a browser is slow to dash a line that long.
  const xs = result.corners.map((row) => row.x);
  const inView = xs.map((at) => clamp(at, X[0] - 1, X[1] + 1));
  /** @param {keyof Row} key */
  const graph = (key) => graphOf(result.corners.map((row) => [row.x, row[key]]));
  /** @param {keyof Row} key */
  const path = (key) => linePath(x, y, inView, inView.map(graph(key)));
  const [bottom, top] = y.range();
  const [px, py] = [x(result.x), clamp(y(result[solid]), top, bottom)];
  // The value goes above the curve, on the side where that is lower.
  const isFalling = graph(solid)(result.x - 0.1) > result[solid] + 1e-6;
  const isRight = result.x < X[0] + 1 || (isFalling && result.x < X[1] - 1);
  return svg`${xAxis(x, y, "Input x")}
    ${clipped(
      x,
      y,
      svg`<path class="reference" d="M${x(0)} ${top}V${bottom}M0 ${y(0)}H${x(X[1])}" />
        ${dashed ? svg`<path class="line dashed" stroke="var(--baseline)" d=${path(dashed)} />` : nothing}
        <path class="line bold" stroke=${color} d=${path(solid)} />
        <path class="clean" d="M${px} ${bottom}V${py}" />
        <circle cx=${px} cy=${y(result[solid])} r="4" fill="var(--ink)" />
        <text class="direct" x=${px + (isRight ? 9 : -9)} y=${Math.max(py - 10, top + 12)}
          text-anchor=${isRight ? "start" : "end"}>${plain(result[solid])}</text>`,
    )}
    ${steadyHandle(
      scene,
      { label: "Input x", symbol: "x", x, y, along: "x", at: [result.x, y.domain()[0]] },
      (to) => ({ x: to }),
    )}`;
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function hiddenPanel(scene, width, height) {
  const x = scaleLinear(X, [30, width - 14]);
  const y = scaleLinear([-6, 8], [height - 46, 34]);
  /** @type {(key: string, at: number, valueFor: (height: number) => number) => unknown} */
  const onLine = (key, at, valueFor) =>
    steadyHandle(
      scene,
      {
        label: `Drag ${key}`,
        name: key,
        falls: scene.shown.w < 0,
        symbol: key,
        color: HIDDEN,
        x,
        y,
        along: "y",
        at: [at, scene.result.table.filter((row) => row.x === at)[0].preactivation],
      },
      (_, to) => ({ [key]: snap(valueFor(to), 0.01) }),
    );
  /** @type {[string, keyof Row, keyof Row | null]} */
  const [label, solid, dashed] = scene.reached("relu")
    ? ["Activation h (dashed: preactivation z)", "activation", "preactivation"]
    : ["Preactivation z", "preactivation", null];
  return panel(
    width,
    height,
    "The hidden unit",
    svg`${yAxis(x, y, label)} ${curves(scene, x, y, solid, dashed, HIDDEN)} ${onLine("b", 0, (to) => to)}
      ${onLine("w", W_HANDLE_AT, (to) => (to - scene.shown.b) / W_HANDLE_AT)}`,
  );
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function outputPanel(scene, width, height) {
  const x = scaleLinear(X, [30, width - 14]);
  const y = scaleLinear([-6, 14], [height - 46, 34]);
  const curve = scene.result.corners.map((row) => [row.x, row.output]);
  const dashed = scene.reached("identity") ? "identity_output" : null;
  return panel(
    width,
    height,
    "The output",
    svg`${yAxis(x, y, dashed ? "Output y (dashed: without the ReLU)" : "Output y")}
      ${curves(scene, x, y, "output", dashed, OUTPUT)}
      ${hingeHandles(scene, x, y, { parameters: scene.shown, curve })}`,
  );
}

/** @param {Scene} scene */
function piecewise({ result, shown }) {
  const sloped = `${texNumber(tidy(result.slope), 4)}x ${added(result.intercept)}`;
  const level = texNumber(shown.c, 4);
  if (result.threshold === null) return `y = ${result.activation > 0 ? sloped : level}`;
  const [off, on] = shown.w > 0 ? ["\\le", ">"] : ["\\ge", "<"];
  const at = texNumber(result.threshold);
  return `y = \\begin{cases} ${level} & x ${off} ${at} \\\\ ${sloped} & x ${on} ${at} \\end{cases}`;
}

/** @param {Scene} scene */
function working(scene) {
  const { result, shown } = scene;
  const [z, h, y] = [result.preactivation, result.activation, result.output].map((value) =>
    texNumber(tidy(value), 4),
  );
  const steps = [
    `${symbol("z")} = ${symbol("w", texNumber(shown.w, 4))} \\cdot ${symbol("x", texFactor(result.x, 4))}
      + ${symbol("b", texFactor(shown.b, 4))} = ${z}`,
    `${symbol("h")} = \\max(0, ${z}) = ${h}`,
    `${symbol("y")} = ${symbol("v", texNumber(shown.v, 4))} \\cdot ${h}
      + ${symbol("c", texFactor(shown.c, 4))} = ${y}`,
  ];
  /** @type {Record<string, keyof Row>} */
  const rows = { x: "x", z: "preactivation", h: "activation", y: "output" };
  return html`<div class="working">
    <p class="heading">By the numbers <small>weights set by hand</small></p>
    <div>${steps.map((step) => html`<div>${tex(step)}</div>`)}</div>
    <div>${tex(piecewise(scene))}</div>
    <table>${Object.entries(rows).map(
      ([name, key]) =>
        html`<tr><th scope="row">${name}</th>${[...result.table, result].map(
          (row) => html`<td>${plain(row[key], 3)}</td>`,
        )}</tr>`,
    )}</table>
  </div>`;
}

/** @type {Definition<Scene>} */
export default {
  controls: ["x"],
  more: ["w", "b", "v", "c"],
  tries: [
    { label: "Try x = 0", set: { x: 0 } },
    { label: "Face the other way", set: { w: -2, x: -2 } },
    { label: "Bend it downward", set: { v: -1, c: 4 } },
  ],
  draw(scene) {
    const { width, reached } = scene;
    const isNarrow = width < NARROW;
    const beside = width >= 960 && reached("numbers") ? 290 + GAP : 0;
    const chart = isNarrow ? width : Math.floor((width - beside - GAP) / 2);
    const height = isNarrow ? 240 : 320;
    return html`<div class="panels">${diagram(scene)}</div>
      <div class="panels" style="gap: 14px ${GAP}px; margin-top: 14px">
        ${hiddenPanel(scene, chart, height)}
        ${reached("output") ? outputPanel(scene, chart, height) : nothing}
        ${reached("numbers") ? working(scene) : nothing}
      </div>`;
  },
  caption({ result, reached }) {
    const { x, preactivation, activation, output, identity_output, threshold } = result;
    const switches = threshold === null ? "never switches" : `switches at x = ${number(threshold)}`;
    const sum = `At x = ${plain(x)} the preactivation is ${plain(preactivation)}`;
    if (!reached("relu")) return `${sum}.`;
    const values = reached("output")
      ? `${sum}, the activation is ${plain(activation)} and the output is ${plain(output)}.`
      : `${sum} and the activation is ${plain(activation)}.`;
    const without = ` Without the ReLU the output would be ${plain(identity_output)}.`;
    return `${values}${reached("identity") ? without : ""} The unit ${switches}.`;
  },
};
