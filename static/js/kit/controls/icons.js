// A thumbnail of each toy data set.
import { html, svg } from "../../../vendor/draw.js";

/** @type {(blue: string, orange: string, stroke?: number) => unknown} */
const icon = (blue, orange, stroke = 0) =>
  html`<svg viewBox="0 0 24 24" aria-hidden="true" stroke-linecap="round" stroke-width=${stroke}>${[
    [orange, "var(--negative)"],
    [blue, "var(--positive)"],
  ].map(
    ([d, color]) => svg`<path d=${d} stroke=${color} fill=${stroke ? "none" : color} />`,
  )}</svg>`;

/** @type {(x: number, y: number, r: number) => string} */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** @type {(side: number, parity: number) => string} */
function squares(side, parity) {
  const size = 20 / side;
  const cells = Array.from({ length: side ** 2 }, (_, at) => [at % side, Math.floor(at / side)]);
  return cells
    .filter(([column, row]) => (column + row) % 2 === parity)
    .map(([x, y]) => `M${2.5 + x * size} ${2.5 + y * size}h${size - 1}v${size - 1}h${1 - size}z`)
    .join("");
}

/** @type {Record<string, unknown>} */
export const DATASET_ICONS = {
  circles: icon(circle(12, 12, 2) + circle(12, 12, 0.5), circle(12, 12, 8.5), 3),
  xor: icon(squares(2, 1), squares(2, 0)),
  spiral: icon(
    "M10.5 12a3.5 3.5 0 0 1 7 0a7 7 0 0 1-14 0",
    "M13.5 12a3.5 3.5 0 0 1-7 0a7 7 0 0 1 14 0",
    2,
  ),
  moons: icon("M9 11a6 6.5 0 0 0 12 0", "M3 13a6 6.5 0 0 1 12 0", 2.8),
  checkerboard: icon(squares(4, 1), squares(4, 0)),
  blobs: icon(circle(16.5, 7.5, 5), circle(7.5, 16.5, 5)),
  plane: icon("M6 2.5h15.5v15.5z", "M2.5 6v15.5h15.5z"),
  hills: icon(
    circle(4.5, 8, 3.3) + circle(12, 16, 3.3) + circle(19.5, 8, 3.3),
    circle(4.5, 16, 3.3) + circle(12, 8, 3.3) + circle(19.5, 16, 3.3),
  ),
};
