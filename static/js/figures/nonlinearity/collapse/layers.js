// A network as a diagram, with each layer's matrix and bias beneath its edges.
/** @import {LayerSpec} from "../../../../types/api.js" */
/** @import {Scene} from "../collapse.js" */
import { nothing, scaleLinear, svg } from "../../../../vendor/draw.js";
import { NARROW, panel } from "../../../kit/charts/chart.js";
import { tile } from "../../../kit/charts/tile.js";
import { handle, snap } from "../../../kit/controls/drag.js";
import { nameOf, number, subscript } from "../../../kit/core/format.js";
import { layout, networkDiagram } from "../../../kit/networks/network-diagram.js";

const [ROW, SPACING, INSET, MOST_UNITS] = [19, 24, 10, 6];
const CENTER = 112;
const MATRIX_TOP = 212;

/** @type {(layer: LayerSpec, middle: number, top: number, cell: number, suffix: string) => unknown} */
function matrix({ weights, bias }, middle, top, cell, suffix) {
  const columns = weights[0].length;
  const left = middle - (cell * (columns + 1) + 5) / 2;
  /** @type {(value: number, x: number, row: number) => unknown} */
  const entry = (value, x, row) =>
    svg`<g><title>${number(snap(value, 1e-9), 6)}</title>
      ${tile(x, top + ROW * row, cell - 1, ROW - 1, value)}
      ${
        cell < 22
          ? nothing
          : svg`<text x=${x + cell / 2} y=${top + ROW * row + 13} text-anchor="middle"
            font-size=${cell < 30 ? 9.5 : 11.5}>${number(snap(value, 1e-3), 4)}</text>`
      }</g>`;
  const biasLeft = left + cell * columns + 5;
  return svg`<text class="symbol" data-symbol="W${suffix}" x=${left + (cell * columns) / 2}
      y=${top - 7} text-anchor="middle">W${suffix}</text>
    <text class="symbol" x=${biasLeft + cell / 2} y=${top - 7} text-anchor="middle"
      >b${suffix}</text>
    ${weights.map((values, row) => [
      values.map((value, column) => entry(value, left + cell * column, row)),
      entry(bias[row], biasLeft, row),
    ])}`;
}

/** @type {(scene: Scene, layer: number, at: number) => unknown} */
function widthHandle({ state, instant, set }, layer, at) {
  const top = CENTER - 23;
  const y = scaleLinear([1, MOST_UNITS], [top, top - (SPACING * (MOST_UNITS - 1)) / 2]);
  const { hidden, activation } = instant.shown;
  return svg`${handle({
    label: `Units in hidden layer ${layer + 1}`,
    x: scaleLinear([0, 1], [at, at + 1]),
    y,
    along: "y",
    at: [0, hidden[layer]],
    step: [1, 1],
    color: "var(--pink)",
    move: (_, units) => set({ hidden: Object.assign([...state.hidden], { [layer]: units }) }),
  })}
    <text class="note" x=${at + 15} y=${y(hidden[layer]) + 4}>↕ ${hidden[layer]}</text>
    <text class="direct" fill="var(--pink)" x=${at} y=${2 * CENTER - y(hidden[layer]) + 1}
      text-anchor="middle">${activation === "identity" ? "" : nameOf(activation)}</text>`;
}

/** @type {(scene: Scene, key: "network" | "product", width: number, rows: number) => unknown} */
export function layersPanel(scene, key, width, rows) {
  const layers = scene.instant.result[key].layers;
  const isStack = key === "network";
  const layerSizes = [2, ...layers.map(({ bias }) => bias.length)];
  // Each layer takes space in proportion to its columns.
  const edges = [0];
  for (const inputs of layerSizes.slice(0, -1)) edges.push(edges[edges.length - 1] + inputs + 1.6);
  const x = scaleLinear([0, edges[layers.length]], [INSET, width - INSET]);
  const cell = Math.min(isStack ? 38 : 56, x(1) - x(0));
  const isBelow = !isStack && scene.width < NARROW;
  const [center, top] = isBelow ? [52, 104] : [CENTER, MATRIX_TOP + (rows < MOST_UNITS ? 0 : ROW)];
  const box = { left: 0, right: 0, top: 0, bottom: 2 * center };
  const places = layout(layerSizes, box, SPACING).map((column, layer) =>
    column.map(({ y }) => ({ x: x(edges[layer]), y })),
  );
  const product = scene.instant.shown.hidden.map((_, layer) => `W${subscript(layer + 2)}`);
  const title = isStack ? `A stack of ${layers.length} layers` : "One layer";
  return panel(
    width,
    top + ROW * (isBelow ? 2 : rows),
    title,
    svg`<text y="16"><tspan class="title" fill=${isStack ? "var(--pink)" : "var(--green)"}
        >${title}</tspan>
        <tspan class="note" dx="3"
          >${isStack ? "random weights" : `W = ${product.reverse().join("")}W₁`}</tspan></text>
      ${networkDiagram(
        places,
        layers.map(({ weights }) => weights),
        { node: () => ({ radius: 7 }), edge: () => ({ heaviest: 2.5 }) },
      )}
      ${layers.map((layer, at) =>
        matrix(
          layer,
          x((edges[at] + edges[at + 1]) / 2),
          top,
          cell,
          isStack ? subscript(at + 1) : "",
        ),
      )}
      ${edges.slice(1, -1).map((edge, layer) => widthHandle(scene, layer, x(edge)))}`,
  );
}
