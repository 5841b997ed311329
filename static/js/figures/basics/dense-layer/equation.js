// One layer as an equation between matrices, in which every parameter can be dragged.
/** @import {Place} from "../../../kit/networks/network-diagram.js" */
/** @import {Scene} from "../dense-layer.js" */
/** @import {Edit} from "./shared.js" */
import { html, nothing, svg } from "../../../../vendor/draw.js";
import { panel } from "../../../kit/charts/chart.js";
import { signColor } from "../../../kit/charts/plane.js";
import { scrub } from "../../../kit/controls/scrub.js";
import { nameOf } from "../../../kit/core/format.js";
import { plain } from "../../../kit/networks/hinge.js";
import { variable } from "../../../kit/networks/network-diagram.js";
import { chosen, letters, picker } from "./shared.js";

const CELL = { width: 48, height: 32 };

/** @type {(scene: Scene, index: number) => unknown} */
export function equation(scene, index) {
  const { result, shown, state, set } = scene;
  const layer = result.layers[index];
  const [input, matrix, bias, output] = letters(index, result.layers.length);
  const [rows, columns] = [layer.bias.length, layer.inputs.length];
  const [chosenLayer, chosenRow] = chosen(scene);
  const tallest = Math.max(rows, columns);
  const middle = 26 + (tallest * CELL.height) / 2;
  /** @type {(row: number, of: number) => number} */
  const heightOf = (row, of) => middle + CELL.height * (row - (of - 1) / 2);

  let left = 2;
  /** @type {(text: string, space: number) => unknown} */
  const sign = (text, space) => {
    left += space;
    return svg`<text class="sign" x=${left - space / 2} y=${middle} dy="0.35em">${text}</text>`;
  };
  /** @type {(name: string, cells: number[][], cell: (value: number, at: Place, row: number, column: number) => unknown) => unknown} */
  const block = (name, cells, cell) => {
    const [from, wide, tall] = [left, cells[0].length * CELL.width + 6, cells.length * CELL.height];
    const top = middle - tall / 2;
    left += wide;
    const isBanded = index === chosenLayer && name !== input;
    const band = svg`<rect class="row" x=${from} y=${heightOf(chosenRow, rows) - CELL.height / 2}
      width=${wide} height=${CELL.height} />`;
    return svg`${isBanded ? band : nothing}<path class="bracket" data-symbol=${name[0]}
        d="M${from + 5} ${top}h-5v${tall}h5M${left - 5} ${top}h5v${tall}h-5" />
      <text x=${from + wide / 2} y=${top - 8} text-anchor="middle" font-size="14">${variable(name)}</text>
      ${cells.map((values, row) =>
        values.map((value, column) => {
          const at = { x: from + 3 + CELL.width * (column + 0.5), y: heightOf(row, cells.length) };
          return cell(value, at, row, column);
        }),
      )}`;
  };
  /** @param {number[]} values */
  const upright = (values) => values.map((value) => [value]);
  /** @type {(value: number, at: Place) => unknown} */
  const computed = (value, { x, y }) =>
    svg`<text x=${x} y=${y} dy="0.35em" text-anchor="middle" font-size="13">${plain(value, 3)}</text>`;
  /** @type {(value: number, at: Place, row: number, column: number | "bias") => unknown} */
  const parameter = (value, at, row, column) =>
    scrub({
      label: `Layer ${index + 1}, row ${row + 1}, ${column === "bias" ? column : `column ${column + 1}`}`,
      at,
      value,
      width: CELL.width - 6,
      color: value ? signColor(value) : "var(--soft)",
      symbol: `weight-${index}-${row}-${column}`,
      pick: picker(scene, index, row),
      set: (to) => {
        const others = /** @type {Edit[]} */ (shown.edits).filter(
          (edit) => String(edit.slice(0, 3)) !== String([index, row, column]),
        );
        set({ edits: [...others, [index, row, column, to]] });
      },
    });
  /** @type {(value: number, at: Place, row: number) => unknown} */
  const given = (value, at, row) =>
    scrub({
      label: `Input ${row + 1}`,
      at,
      value,
      width: CELL.width - 6,
      set: (to) => set({ input: Object.assign([...state.input], { [row]: to }) }),
    });

  const isActivated = index < result.layers.length - 1;
  const opening = `= ${nameOf(shown.activation)} (`;
  const parts = [
    block(output, upright(layer.activations), computed),
    isActivated ? sign(opening, 7.5 * opening.length + 10) : sign("=", 26),
    block(matrix, layer.weights, parameter),
    sign("", 8),
    block(input, upright(layer.inputs), index ? computed : given),
    sign("+", 22),
    block(bias, upright(layer.bias), (value, at, row) => parameter(value, at, row, "bias")),
    isActivated ? sign(")", 14) : nothing,
  ];
  const title = isActivated ? `Hidden layer ${index + 1}` : "Output layer";
  return html`<p class="heading">${title}
      <small>${rows} × ${columns} weights + ${rows} ${rows === 1 ? "bias" : "biases"}</small></p>
    ${panel(left + 2, 30 + tallest * CELL.height, `${title} as matrices`, parts)}`;
}
