// What the figures of the one-unit network, y = v max(0, wx + b) + c, have in common.
/** @import {HingeParameters} from "../../../types/api.js" */
/** @import {Changes, Scale, Scene} from "../core/types.js" */
import { nothing, scaleLinear, svg } from "../../../vendor/draw.js";
import { clamp, handle, snap } from "../controls/drag.js";
import { number } from "../core/format.js";

/** @typedef {keyof HingeParameters} Parameter */

/** @type {Parameter[]} */
export const PARAMETERS = ["w", "b", "v", "c"];

/** The hidden layer's parameters are green, and the output layer's pink. */
const TINTS = /** @type {Record<string, string>} */ ({
  w: "green",
  b: "green",
  v: "pink",
  c: "pink",
});

/** @param {string} key */
export const colorOf = (key) => `var(--${TINTS[key] ?? "ink"})`;

/**
 * TeX for a symbol, or for its value, in its color and tied to the shapes that stand for it.
 * @type {(key: string, text?: string) => string}
 */
export const symbol = (key, text = key) => `\\sym{${key}}{\\tint{${TINTS[key] ?? "ink"}}{${text}}}`;

/** Sums like 0.1 + 0.2 − 0.3 should read as 0. @param {number} value */
export const tidy = (value) => snap(value, 1e-9);

/** @type {(value: number, digits?: number) => string} */
export const plain = (value, digits = 4) => number(tidy(value), digits);

/** @param {number} value */
export const signed = (value) => `${tidy(value) > 0 ? "+" : ""}${plain(value, 3)}`;

/** A value that a request accepts for a parameter. @type {(value: number, step?: number) => number} */
const setting = (value, step = 0.001) => clamp(snap(value, step), -1000, 1000);

/** The request's fields for these parameters. @type {(values: HingeParameters, step?: number) => Changes} */
export const settingsOf = (values, step) =>
  Object.fromEntries(PARAMETERS.map((key) => [key, setting(values[key], step)]));

/** The function whose graph runs straight between these corners. @param {number[][]} corners */
export const graphOf = (corners) =>
  scaleLinear(
    corners.map(([at]) => at),
    corners.map(([, value]) => value),
  );

/**
 * A handle that stays where it was put until the picture catches up with it. One that would be
 * outside the plot waits on its edge.
 * @param {Scene} scene
 * @param {Omit<import("../controls/drag.js").Handle, "move"> & {name?: string, falls?: boolean}} options
 *   On a line that `falls`, the name goes to the left.
 * @param {(x: number, y: number) => Changes} changesFor
 */
export function steadyHandle(
  { state, shown, local, set },
  { name, falls, ...options },
  changesFor,
) {
  const { label, x, y, color } = options;
  /** @param {Changes} settings */
  const matches = (settings) =>
    Object.entries(local.held.changes).every(([key, value]) => settings[key] === value);
  const isAhead = local.held?.label === label && matches(state) && !matches(shown);
  const at = [x, y].map((scale, axis) => {
    const ends = scale.domain();
    return clamp((isAhead ? local.held : options).at[axis], Math.min(...ends), Math.max(...ends));
  });
  /** @param {number[]} to */
  const move = (...to) => {
    local.held = { label, at: to, changes: changesFor(to[0], to[1]) };
    set(local.held.changes);
  };
  const isLow = y(at[1]) + 22 > y.range()[0];
  const isLeft = (falls && !isLow) || x(at[0]) + 30 > x.range()[1];
  return svg`${handle({ ...options, at, move })}${
    name
      ? svg`<text class="symbol direct" fill=${color ?? "var(--ink)"} x=${x(at[0]) + (isLeft ? -11 : 11)}
          text-anchor=${isLeft ? "end" : "start"} y=${y(at[1]) + (isLow ? -12 : 22)}>${name}</text>`
      : nothing
  }`;
}

/**
 * Two handles on the graph of y: the kink, which sets b and c, and a point of the arm, which sets v.
 * @param {Scene} scene
 * @param {Scale} x
 * @param {Scale} y
 * @param {{parameters: HingeParameters, curve: number[][], also?: Changes,
 *   isBare?: boolean}} network
 *   `curve` is the graph's corners. `also` is changed along with the parameters. Bare handles have no letters.
 */
export function hingeHandles(scene, x, y, { parameters: { w, v, c }, curve, also, isBare }) {
  const [left, right] = x.domain();
  const kink = curve.length === 3 ? curve[1][0] : undefined;
  const arm = clamp((kink ?? 0) + Math.sign(w) * 0.25 * (right - left), left, right);
  const lever = kink === undefined ? 0 : w * (arm - kink);
  const kinkHandle = steadyHandle(
    scene,
    {
      label: "The bend",
      name: isBare ? "" : "b, c",
      falls: w * v < 0,
      symbol: "c",
      color: colorOf("c"),
      x,
      y,
      at: [kink ?? 0, c],
    },
    (toX, toY) => ({ ...also, ...(w ? { b: setting(-w * toX) } : {}), c: toY }),
  );
  const armHandle = steadyHandle(
    scene,
    {
      label: "Drag v",
      name: isBare ? "" : "v",
      falls: w * v < 0,
      symbol: "v",
      color: colorOf("v"),
      x,
      y,
      along: "y",
      at: [arm, graphOf(curve)(arm)],
      step: [1, Math.min(0.1, 0.05 * lever)],
    },
    (_, to) => ({ ...also, v: setting(snap((to - c) / lever, 0.01)) }),
  );
  return svg`${kinkHandle}${lever > 0.01 ? armHandle : nothing}`;
}
