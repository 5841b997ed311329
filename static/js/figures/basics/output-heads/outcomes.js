// What can happen, each with a color and a picture 24 units square.
import { html, range, svg } from "../../../../vendor/draw.js";

/** @typedef {{name: string, color: string, shape: string}} Outcome A `shape` is a relative path. */

/** A disc around the pen, which it leaves where it was. @param {number} r */
const disc = (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0zm${r} 0`;
const EYES = `m-3.4 0${disc(1.3)}m6.8 0${disc(1.3)}m-3.4 0`;
const RAYS = range(8).map((ray) => {
  const [cos, sin] = [Math.cos, Math.sin].map((part) => part((ray * Math.PI) / 4));
  const [x, y] = [6.6 * cos + 1.4 * sin, 6.6 * sin - 1.4 * cos];
  return `m${x} ${y}l${10 * cos - x} ${10 * sin - y}l${-3.4 * cos - 1.4 * sin} ${1.4 * cos - 3.4 * sin}zm${-x} ${-y}`;
});

/** In the order of the request's `label`. @type {Outcome[]} */
export const WEATHER = [
  { name: "dry", color: "var(--negative)", shape: `m12 12${disc(5)}${RAYS.join("")}` },
  {
    name: "rain",
    color: "var(--positive)",
    shape: "m12 2.5c2 4 6.3 8 6.3 12.4a6.3 6.3 0 0 1-12.6 0c0-4.4 4.3-8.4 6.3-12.4z",
  },
];

/** In the order of the request's `true_class`. @type {Outcome[]} */
export const ANIMALS = [
  {
    name: "cat",
    color: "var(--positive)",
    shape: `m4 3l5 4h6l5-4l1 10c0 5-4 8-9 8s-9-3-9-8zm8 10${EYES}m-1.4 3h2.8l-1.4 1.8z`,
  },
  {
    name: "dog",
    color: "var(--green)",
    shape: `m8 4h8c4 0 7 5 6.5 10c-1.5 2-3.5 1-4-1l-1-4v8c0 6-11 6-11 0v-8l-1 4c-.5 2-2.5 3-4 1c-.5-5 2.5-10 6.5-10zm4 6.5m-2.6 0${disc(1.2)}m5.2 0${disc(1.2)}m-2.6 6${disc(2)}`,
  },
  {
    name: "fox",
    color: "var(--negative)",
    shape: `m3.5 2l6 5h5l6-5v8l2 3l-10.5 9l-10.5-9l2-3zm8.5 10${EYES}m0 6${disc(1.2)}`,
  },
];

/** Copies of an outcome's picture, in cells 24 units apart. @type {(outcome: Outcome, cells: number[][]) => unknown} */
export const stamps = ({ color, shape }, cells) =>
  svg`<path fill=${color} fill-rule="evenodd"
    d=${cells.map(([column, row]) => `M${24 * column} ${24 * row}${shape}`).join("")} />`;

/** @param {Outcome} outcome */
export const icon = (outcome) =>
  html`<svg width="24" height="24" aria-hidden="true">${stamps(outcome, [[0, 0]])}</svg>`;
