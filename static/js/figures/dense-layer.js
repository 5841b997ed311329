/** @import {Definition, Scene} from "../kit/types.js" */
import { html, nothing, svg } from "../../vendor/draw.js";
import { panel } from "../kit/chart.js";
import { snap } from "../kit/drag.js";
import { count, nameOf } from "../kit/format.js";
import { plain, tidy } from "../kit/hinge.js";
import { tex, texFactor, texNumber } from "../kit/math.js";
import { layout, networkDiagram, variable } from "../kit/network-diagram.js";
import { signColor } from "../kit/plane.js";
import { scrub } from "../kit/scrub.js";

const GAP = 40;
const CELL = { width: 48, height: 32 };
const ROW_HEIGHT = 68;

/** @typedef {[number, number, number | "bias", number]} Edit */

/**
 * The letters for a layer's input, weights, bias and output. Only deeper networks number them.
 * @type {(layer: number, layers: number) => string[]}
 */
function letters(layer, layers) {
  /** @type {(letter: string, at: number) => string} */
  const numbered = (letter, at) => (layers > 2 ? `${letter}_${at + 1}` : letter);
  const input = layer ? numbered("h", layer - 1) : "x";
  if (layer === layers - 1) return [input, "V", "c", "y"];
  return [input, ...["W", "b", "h"].map((letter) => numbered(letter, layer))];
}

/** The [layer, row] of the unit that is being looked at. @type {(scene: Scene) => number[]} */
function chosen({ result, local }) {
  const [layer, row] = local.unit ?? [0, 0];
  return result.layers[layer]?.bias[row] === undefined ? [0, 0] : [layer, row];
}

/** @type {(scene: Scene, layer: number, row: number) => () => void} */
const picker = (scene, layer, row) => () => {
  scene.local.unit = [layer, row];
  scene.redraw();
};

/**
 * Change the hidden widths, keeping each edit that still has a place.
 * @type {(scene: Scene, hidden: number[]) => void}
 */
function reshape({ shown, result, set }, hidden) {
  const widths = [shown.input.length, ...hidden, 1];
  const last = result.layers.length - 1;
  const edits = /** @type {Edit[]} */ (shown.edits)
    .filter(([layer]) => layer === last || layer < hidden.length)
    .map(
      ([layer, ...rest]) => /** @type {Edit} */ ([layer === last ? hidden.length : layer, ...rest]),
    )
    .filter(
      ([at, row, column]) => row < widths[at + 1] && (column === "bias" || column < widths[at]),
    );
  set({ hidden, edits });
}

/** @type {(what: string, value: number, least: number, most: number, set: (to: number) => void) => unknown} */
const stepper = (what, value, least, most, set) =>
  html`<span class="stepper">
    <button aria-label="Remove ${what}" ?disabled=${value <= least} @click=${() => set(value - 1)}>−</button>
    <b>${value}</b>
    <button aria-label="Add ${what}" ?disabled=${value >= most} @click=${() => set(value + 1)}>+</button>
  </span>`;

/** @type {(scene: Scene, width: number) => unknown} */
function diagram(scene, width) {
  const { result, shown } = scene;
  /** @type {{layers: any[], widths: number[]}} */
  const { layers, widths } = result;
  const [chosenLayer, chosenRow] = chosen(scene);
  const height = 44 + ROW_HEIGHT * Math.max(3, ...widths);
  const radius = width / widths.length < 80 ? 17 : 21;
  const places = layout(widths, { left: 26, right: width - 26, top: 54, bottom: height - 48 }, 84);
  const values = [shown.input, ...layers.map((layer) => layer.activations)];
  const largest = Math.max(1, ...values.flat().map(Math.abs));
  const drawing = networkDiagram(
    places,
    layers.map((layer) => layer.weights),
    {
      node: (column, unit) => ({
        radius,
        text: plain(snap(values[column][unit], 0.01), 3),
        shade: values[column][unit] / largest,
        color: column === chosenLayer + 1 && unit === chosenRow ? "var(--ink)" : undefined,
        pick: column ? picker(scene, column - 1, unit) : undefined,
      }),
      edge: (layer, to, from) => ({
        symbol: `weight-${layer}-${to}-${from}`,
        faded: layer === chosenLayer && to !== chosenRow,
      }),
    },
  );
  const biases = layers.map((layer, index) =>
    places[index + 1].map(({ x, y }, unit) => {
      const bias = layer.bias[unit];
      return svg`<text class="direct bias" x=${x} y=${y + radius + 14} text-anchor="middle"
        fill=${signColor(bias)}>${bias < 0 ? "" : "+"}${plain(bias, 3)}</text>`;
    }),
  );
  const names = ["x", ...layers.map((_, index) => letters(index, layers.length)[3])];
  /** @type {number[]} */
  const hidden = shown.hidden;
  return html`<div style="width: ${width}px">
    <div class="shape">
      <span>Hidden layers, and their units</span>
      ${stepper("a layer", hidden.length, 0, 3, (to) => reshape(scene, [...hidden, 3].slice(0, to)))}
    </div>
    <div class="widths">${hidden.map(
      (units, index) =>
        html`<span style="left: ${places[index + 1][0].x}px">${stepper(
          `a unit of layer ${index + 1}`,
          units,
          1,
          5,
          (to) => reshape(scene, Object.assign([...hidden], { [index]: to })),
        )}</span>`,
    )}</div>
    ${panel(
      width,
      height,
      "The network as a diagram",
      svg`${drawing}${biases}${places.map(
        ([{ x, y }], column) =>
          svg`<text x=${x} y=${y - radius - 10} text-anchor="middle" font-size="14"
            >${variable(names[column])}</text>`,
      )}`,
    )}
  </div>`;
}

/**
 * One layer as an equation between matrices, in which every parameter can be dragged.
 * @type {(scene: Scene, index: number) => unknown}
 */
function equation(scene, index) {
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
  /** @type {(text: string, room: number) => unknown} */
  const sign = (text, room) => {
    left += room;
    return svg`<text class="sign" x=${left - room / 2} y=${middle} dy="0.35em">${text}</text>`;
  };
  /** @type {(name: string, cells: number[][], cell: (value: number, at: any, row: number, column: number) => unknown) => unknown} */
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
  /** @type {(value: number, at: any) => unknown} */
  const computed = (value, { x, y }) =>
    svg`<text x=${x} y=${y} dy="0.35em" text-anchor="middle" font-size="13">${plain(value, 3)}</text>`;
  /** @type {(value: number, at: any, row: number, column: number | "bias") => unknown} */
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
  /** @type {(value: number, at: any, row: number) => unknown} */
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

/** The chosen unit's row, multiplied out. @param {Scene} scene */
function working(scene) {
  const [index, row] = chosen(scene);
  const { weights, bias, inputs, preactivations, activations } = scene.result.layers[index];
  /** @param {number} value */
  const tinted = (value) => `\\tint{${value < 0 ? "negative" : "positive"}}{${texFactor(value)}}`;
  const terms = inputs.map(
    (/** @type {number} */ value, /** @type {number} */ column) =>
      `\\sym{weight-${index}-${row}-${column}}{${tinted(weights[row][column])}}
        \\cdot ${texFactor(tidy(value))}`,
  );
  const sum = [...terms, `\\sym{weight-${index}-${row}-bias}{${tinted(bias[row])}}`].join(" + ");
  const isOutput = index === scene.result.layers.length - 1;
  return html`<p class="working">
    <b>${isOutput ? "The output" : `Unit ${row + 1} of layer ${index + 1}`}:</b>
    ${tex(`${sum} = ${texNumber(tidy(preactivations[row]))}`)}${
      isOutput
        ? nothing
        : `, and ${nameOf(scene.shown.activation)} makes that ${plain(activations[row], 3)}`
    }
  </p>`;
}

/** @type {Definition} */
export default {
  controls: ["activation", "seed"],
  more: ["input"],
  tries: [
    { label: "Zero one weight", set: { edits: [[0, 0, 1, 0]] } },
    { label: "Wider", set: { hidden: [5] } },
    { label: "Deeper", set: { hidden: [3, 3, 3] } },
  ],
  draw(scene) {
    const isWide = scene.width >= 900;
    const width = isWide ? Math.floor((scene.width - 2 * GAP) / 2) : Math.min(scene.width, 530);
    return html`<div class="panels" style="gap: 4px ${2 * GAP}px">
        ${diagram(scene, width)}
        <div class="matrices" style="width: ${width}px">
          ${scene.result.layers.map((/** @type {unknown} */ _, /** @type {number} */ index) =>
            equation(scene, index),
          )}
        </div>
      </div>
      ${working(scene)}
      <p class="legend">
        <span><i class="stroke" style="background: var(--positive)"></i> positive weight</span>
        <span><i class="stroke" style="background: var(--negative)"></i> negative weight</span>
        <span>under each unit: its bias</span>
      </p>`;
  },
  caption({ result, shown }) {
    const { widths, weight_count, bias_count, parameter_count, output } = result;
    const byHand = shown.edits.length ? `, but for ${shown.edits.length} set by hand` : "";
    return `A ${widths.join("-")} network, with ${count(shown.hidden.length, "hidden layer")}:
      ${count(weight_count, "weight")} and ${bias_count} ${bias_count === 1 ? "bias" : "biases"}
      make ${parameter_count} parameters. They are random${byHand}. The output is ${plain(output)}.`;
  },
};
