/** @import {Definition, Scale, Scene} from "../kit/types.js" */
import { html, nothing, scaleLinear, svg } from "../../vendor/draw.js";
import { clipped, linePath, NARROW, panel, xAxis, yAxis } from "../kit/chart.js";
import { clamp, handle, snap } from "../kit/drag.js";
import { number } from "../kit/format.js";
import { tex, texFactor, texNumber } from "../kit/math.js";

const GAP = 32;
const X = [-3, 4];
const [HIDDEN, OUTPUT] = ["var(--green)", "var(--pink)"];
/** @type {Record<string, string>} */
const TINTS = { w: "green", b: "green", v: "pink", c: "pink" };

/** Sums like 0.1 + 0.2 − 0.3 should read as 0. @param {number} value */
const tidy = (value) => snap(value, 1e-9);
/** @param {number} value */
const plain = (value) => number(tidy(value), 4);
/** @type {(key: string, text: string) => string} */
const symbol = (key, text) => `\\sym{${key}}{\\tint{${TINTS[key]}}{${text}}}`;
/** @type {(value: number) => string} */
const signed = (value) => `${value < 0 ? "-" : "+"} ${texNumber(Math.abs(tidy(value)), 4)}`;

/**
 * A plot of `solid` against x, with what it would be without the ReLU dashed.
 * @type {(scene: Scene, x: Scale, y: Scale, solid: string, dashed: string, color: string) => unknown}
 */
function curves({ result }, x, y, solid, dashed, color) {
  /** @param {string} key */
  const column = (key) => result.corners.map((/** @type {any} */ row) => row[key]);
  const [bottom, top] = y.range();
  const [px, py] = [x(result.x), clamp(y(result[solid]), top, bottom)];
  return svg`${xAxis(x, y, "Input x")}
    ${clipped(
      x,
      y,
      svg`<path class="reference" d="M${x(0)} ${top}V${bottom}M0 ${y(0)}H${x(X[1])}" />
        <path class="line dashed" stroke="var(--baseline)" d=${linePath(x, y, column("x"), column(dashed))} />
        <path class="line bold" stroke=${color} d=${linePath(x, y, column("x"), column(solid))} />
        <path class="clean" d="M${px} ${bottom}V${py}" />
        <circle cx=${px} cy=${y(result[solid])} r="4" fill="var(--ink)" />
        <text class="direct" x=${px - 9} y=${Math.max(py - 6, top + 12)} text-anchor="end"
          >${plain(result[solid])}</text>`,
    )}`;
}

/** @type {(scene: Scene, x: Scale, y: Scale) => unknown} */
const inputHandle = ({ state, set }, x, y) =>
  handle({
    label: "Input x",
    symbol: "x",
    x,
    y,
    along: "x",
    at: [clamp(Number(state.x) || 0, X[0], X[1]), y.domain()[0]],
    move: (to) => set({ x: to }),
  });

/**
 * A handle at (at, height), brought onto the plot's edge if it would be outside.
 * @type {(scene: Scene, key: string, x: Scale, y: Scale, at: number[], step: number,
 *   valueFor: (height: number) => number) => unknown}
 */
function parameterHandle({ set }, key, x, y, [at, height], step, valueFor) {
  const [low, high] = y.domain();
  const place = [at, clamp(height, low, high)];
  return svg`${handle({
    label: `Drag ${key}`,
    symbol: key,
    color: `var(--${TINTS[key]})`,
    x,
    y,
    along: "y",
    at: place,
    step: [1, step],
    move: (_, to) => set({ [key]: snap(valueFor(to), 0.1) }),
  })}<text class="symbol direct" fill="var(--${TINTS[key]})" x=${x(at) + 14} y=${y(place[1]) + 18}
    >${key}</text>`;
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function hiddenPanel(scene, width, height) {
  const { b } = scene.shown;
  const [, atZero, atOne] = scene.result.table;
  const x = scaleLinear(X, [30, width - 14]);
  const y = scaleLinear([-4, 8], [height - 46, 34]);
  return panel(
    width,
    height,
    "The hidden unit",
    svg`${yAxis(x, y, "Hidden unit h (dashed: z)")}
      ${curves(scene, x, y, "activation", "preactivation", HIDDEN)} ${inputHandle(scene, x, y)}
      ${parameterHandle(scene, "b", x, y, [0, atZero.preactivation], 0.1, (to) => to)}
      ${parameterHandle(scene, "w", x, y, [1, atOne.preactivation], 0.1, (to) => to - b)}`,
  );
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function outputPanel(scene, width, height) {
  const { result, shown } = scene;
  const x = scaleLinear(X, [30, width - 14]);
  const y = scaleLinear([-6, 14], [height - 46, 34]);
  // c is the height of the flat part. v is set where the unit is most active among the table's rows.
  const flat = clamp((result.threshold ?? 0) - Math.sign(shown.w) * 1.5, X[0], X[1]);
  const active = result.table.reduce((/** @type {any} */ a, /** @type {any} */ b) =>
    b.activation > a.activation ? b : a,
  );
  const { activation } = active;
  return panel(
    width,
    height,
    "The output",
    svg`${yAxis(x, y, "Output y (dashed: without the ReLU)")}
      ${curves(scene, x, y, "output", "identity_output", OUTPUT)} ${inputHandle(scene, x, y)}
      ${parameterHandle(scene, "c", x, y, [flat, shown.c], 0.1, (to) => to)}
      ${
        activation > 0
          ? parameterHandle(
              scene,
              "v",
              x,
              y,
              [active.x, active.output],
              0.1 * activation,
              (to) => (to - shown.c) / activation,
            )
          : nothing
      }`,
  );
}

/** @param {Scene} scene */
function piecewise({ result, shown }) {
  const sloped = `${texNumber(tidy(result.slope), 4)}x ${signed(result.intercept)}`;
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
    `z &= ${symbol("w", texNumber(shown.w, 4))} \\cdot \\sym{x}{${texFactor(result.x, 4)}}
      + ${symbol("b", texFactor(shown.b, 4))} = ${z}`,
    `h &= \\max(0, ${z}) = ${h}`,
    `y &= ${symbol("v", texNumber(shown.v, 4))} \\cdot ${h} + ${symbol("c", texFactor(shown.c, 4))} = ${y}`,
  ];
  const rows = { x: "x", z: "preactivation", h: "activation", y: "output" };
  return html`<div class="working">
    <p class="heading">By the numbers <small>weights set by hand</small></p>
    <div>${tex(`\\begin{aligned}${steps.join("\\\\")}\\end{aligned}`)}</div>
    <div>${tex(piecewise(scene))}</div>
    <table>${Object.entries(rows).map(
      ([name, key]) =>
        html`<tr><th scope="row">${name}</th>${[...result.table, result].map(
          (row) => html`<td>${plain(row[key])}</td>`,
        )}</tr>`,
    )}</table>
  </div>`;
}

/** @type {Definition} */
export default {
  controls: ["x"],
  more: ["w", "b", "v", "c"],
  tries: [
    { label: "Try x = 0", set: { x: 0 } },
    { label: "Face the other way", set: { w: -2, x: -2 } },
    { label: "Bend it downward", set: { v: -1, c: 4 } },
  ],
  draw(scene) {
    const { width } = scene;
    const isNarrow = width < NARROW;
    const beside = width >= 960 ? 290 + GAP : 0;
    const chart = isNarrow ? width : Math.floor((width - beside - GAP) / 2);
    const height = isNarrow ? 250 : 350;
    return html`<div class="panels" style="gap: 14px ${GAP}px">
      ${hiddenPanel(scene, chart, height)} ${outputPanel(scene, chart, height)} ${working(scene)}
    </div>`;
  },
  caption({ result }) {
    const { x, preactivation, activation, output, identity_output, threshold } = result;
    const switches = threshold === null ? "never switches" : `switches at x = ${number(threshold)}`;
    return `At x = ${plain(x)} the preactivation is ${plain(preactivation)}, the activation is
      ${plain(activation)} and the output is ${plain(output)}. Without the ReLU the output would be
      ${plain(identity_output)}. The unit ${switches}.`;
  },
};
