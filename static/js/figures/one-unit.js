/** @import {Definition, Scale, Scene} from "../kit/types.js" */
import { html, nothing, scaleLinear, svg } from "../../vendor/draw.js";
import { clipped, linePath, NARROW, panel, xAxis, yAxis } from "../kit/chart.js";
import { clamp, snap } from "../kit/drag.js";
import { number } from "../kit/format.js";
import { colorOf, hingeHandles, plain, steadyHandle, symbol, tidy } from "../kit/hinge.js";
import { tex, texFactor, texNumber } from "../kit/math.js";
import { between, edge, node, variable } from "../kit/network-diagram.js";
import { scrub } from "../kit/scrub.js";

const GAP = 32;
const X = [-3, 4];
const W_HANDLE_AT = 2;
const [HIDDEN, OUTPUT] = [colorOf("w"), colorOf("v")];

/** @type {(value: number) => string} */
const signed = (value) => `${value < 0 ? "-" : "+"} ${texNumber(Math.abs(tidy(value)), 4)}`;

/**
 * The network itself, left to right, with every number that can be dragged in a box.
 * @param {Scene} scene
 */
function diagram({ result, shown, state, set, width: room }) {
  const width = Math.min(room, 760);
  const isNarrow = width < 520;
  const [radius, middle] = [isNarrow ? 19 : 25, 86];
  const along = scaleLinear([0, 1], isNarrow ? [21, width - 21] : [44, width - 44]);
  const [x, z, h, y] = [0, 0.365, 0.635, 1].map((share) => ({ x: along(share), y: middle }));
  const gate = between(z, h, 0.5);
  /** @type {(key: string, label: string, at: {x: number, y: number}) => unknown} */
  const box = (key, label, at) =>
    scrub({
      label: `${label} ${key} in the diagram`,
      at,
      value: Number(state[key]) || 0,
      set: (value) => set({ [key]: value }),
      color: colorOf(key),
      symbol: key,
    });
  /** @type {(at: {x: number}, letter: string, name: string) => unknown} */
  const caption = (at, letter, name) =>
    svg`<text x=${at.x} y=${middle + radius + 17} text-anchor="middle" font-size="14"
        fill=${colorOf(letter)}>${variable(letter)}</text>
      <text class="note" x=${at.x} y=${middle + radius + 33} text-anchor="middle">${name}</text>`;
  /** @type {(weight: string, bias: string, from: typeof x, to: typeof x) => unknown} */
  const layer = (weight, bias, from, to) => {
    const [halfway, above] = [between(from, to, 0.5), { x: to.x, y: 20 }];
    return svg`${edge(from, to, { weight: shown[weight], heaviest: 4, color: colorOf(weight) })}
      <path class="edge" stroke=${colorOf(bias)} stroke-width="1.5" d="M${to.x} 20V${middle}" />
      <text class="note" x=${halfway.x} y=${middle - 20} text-anchor="middle">times</text>
      <text class="note" x=${to.x - 6} y=${middle - radius - 11} text-anchor="end">plus</text>
      <text x=${above.x - 28} y="25" text-anchor="end" font-size="14" fill=${colorOf(bias)}
        >${isNarrow ? nothing : svg`<tspan class="note">bias </tspan>`}${variable(bias)}</text>
      ${box(weight, "Weight", halfway)} ${box(bias, "Bias", above)}
      ${caption(halfway, weight, isNarrow ? "" : "weight")}`;
  };
  /** @type {(at: typeof x, value: number, key: string) => unknown} */
  const computed = (at, value, key) =>
    node(at, {
      radius,
      symbol: key,
      text: svg`<tspan font-size=${isNarrow ? 13 : 15} font-weight="620">${plain(value, 3)}</tspan>`,
    });
  const isOn = result.activation > 0;
  return panel(
    width,
    middle + radius + 40,
    "The network",
    svg`${layer("w", "b", x, z)} ${layer("v", "c", h, y)}
      <path class="edge" stroke="var(--ink)" stroke-width="1.5" stroke-dasharray=${isOn ? "none" : "1 4"}
        d="M${z.x} ${middle}H${h.x}" />
      <g class="gate" data-on=${isOn} transform="translate(${gate.x} ${middle})">
        <rect x="-16" y="-16" width="32" height="32" rx="6" />
        <path d="M-10 6H0" class="off" /><path d="M0 6L10 -8" class="on" />
        <text class="note" y="-23" text-anchor="middle">ReLU ${isOn ? "on" : "off"}</text>
      </g>
      ${box("x", "Input", x)} ${computed(z, result.preactivation, "z")}
      ${computed(h, result.activation, "h")} ${computed(y, result.output, "y")}
      ${caption(x, "x", "input")} ${caption(z, "z", "preactivation")}
      ${caption(h, "h", "activation")} ${caption(y, "y", "output")}`,
  );
}

/**
 * A plot of `solid` against x, with what it would be without the ReLU dashed.
 * @type {(scene: Scene, x: Scale, y: Scale, solid: string, dashed: string, color: string) => unknown}
 */
function curves(scene, x, y, solid, dashed, color) {
  const { result } = scene;
  // The corners lie far off the plot, and a browser is slow to dash a line that long.
  const xs = result.corners.map((/** @type {any} */ row) => row.x);
  const inView = xs.map((/** @type {number} */ at) => clamp(at, X[0] - 1, X[1] + 1));
  /** @param {string} key */
  const column = (key) =>
    inView.map(
      scaleLinear(
        xs,
        result.corners.map((/** @type {any} */ row) => row[key]),
      ),
    );
  const [bottom, top] = y.range();
  const [px, py] = [x(result.x), clamp(y(result[solid]), top, bottom)];
  const isAtEdge = result.x < X[0] + 1;
  return svg`${xAxis(x, y, "Input x")}
    ${clipped(
      x,
      y,
      svg`<path class="reference" d="M${x(0)} ${top}V${bottom}M0 ${y(0)}H${x(X[1])}" />
        <path class="line dashed" stroke="var(--baseline)" d=${linePath(x, y, column("x"), column(dashed))} />
        <path class="line bold" stroke=${color} d=${linePath(x, y, column("x"), column(solid))} />
        <path class="clean" d="M${px} ${bottom}V${py}" />
        <circle cx=${px} cy=${y(result[solid])} r="4" fill="var(--ink)" />
        <text class="direct" x=${px + (isAtEdge ? 9 : -9)} y=${Math.max(py - 10, top + 12)}
          text-anchor=${isAtEdge ? "start" : "end"}>${plain(result[solid])}</text>`,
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
        symbol: key,
        color: HIDDEN,
        x,
        y,
        along: "y",
        at: [at, scene.result.table.find((/** @type {any} */ row) => row.x === at).preactivation],
      },
      (_, to) => ({ [key]: snap(valueFor(to), 0.01) }),
    );
  return panel(
    width,
    height,
    "The hidden unit",
    svg`${yAxis(x, y, "Activation h (dashed: preactivation z)")}
      ${curves(scene, x, y, "activation", "preactivation", HIDDEN)} ${onLine("b", 0, (to) => to)}
      ${onLine("w", W_HANDLE_AT, (to) => (to - scene.shown.b) / W_HANDLE_AT)}`,
  );
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
function outputPanel(scene, width, height) {
  const x = scaleLinear(X, [30, width - 14]);
  const y = scaleLinear([-6, 14], [height - 46, 34]);
  const curve = scene.result.corners.map((/** @type {any} */ row) => [row.x, row.output]);
  return panel(
    width,
    height,
    "The output",
    svg`${yAxis(x, y, "Output y (dashed: without the ReLU)")}
      ${curves(scene, x, y, "output", "identity_output", OUTPUT)}
      ${hingeHandles(scene, x, y, { parameters: scene.shown, curve })}`,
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
    `${symbol("z")} = ${symbol("w", texNumber(shown.w, 4))} \\cdot ${symbol("x", texFactor(result.x, 4))}
      + ${symbol("b", texFactor(shown.b, 4))} = ${z}`,
    `${symbol("h")} = \\max(0, ${z}) = ${h}`,
    `${symbol("y")} = ${symbol("v", texNumber(shown.v, 4))} \\cdot ${h}
      + ${symbol("c", texFactor(shown.c, 4))} = ${y}`,
  ];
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
    const height = isNarrow ? 240 : 320;
    return html`<div class="panels">${diagram(scene)}</div>
      <div class="panels" style="gap: 14px ${GAP}px; margin-top: 14px">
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
