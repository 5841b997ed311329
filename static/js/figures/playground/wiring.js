// Where a network's units and edges go, and how they are painted.
/** @import {State} from "../../kit/core/types.js" */
/** @import {Layer, Settings} from "./types.js" */
import { range } from "../../../vendor/draw.js";
import { signColor } from "../../kit/charts/plane.js";
import { clamp } from "../../kit/controls/drag.js";
import { strip, themeColor } from "./heat.js";

/**
 * @typedef {object} Column
 * @property {number} x
 * @property {number[]} ys The center of each unit in view.
 */

/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {number} tile A thumbnail's side.
 * @property {number} pitch From one column to the next.
 * @property {Settings["features"]} features The inputs drawn, which may include some that are switched off.
 * @property {number[]} used The row of each input that is on.
 * @property {Column[]} columns The inputs, then each layer.
 */

/** @typedef {{layer: number, row: number, from: number}} Edge Counted among the units in view. */

const LEFT = 46;
const RIGHT = 34;
const LEAST_PITCH = 66;

/** The width that a network needs, at its most compact. @param {number} layers */
export const leastWidth = (layers) => LEFT + 17 + RIGHT + LEAST_PITCH * layers;

/**
 * A network too deep for the `available` width is laid out wider.
 * @type {(layers: Layer[], on: Settings["features"], features: Settings["features"], available: number, height: number) => Layout}
 */
export function layOut(layers, on, features, available, height) {
  const counts = [features.length, ...layers.map((layer) => layer.bias.length)];
  const rowHeight = height / Math.max(...counts);
  const tile = Math.round(clamp(Math.min(rowHeight - 15, available / counts.length / 2.1), 26, 60));
  const margins = LEFT + tile / 2 + Math.max(RIGHT, tile / 2 + 17);
  const pitch = Math.max(LEAST_PITCH, (available - margins) / layers.length);
  const columns = counts.map((count, index) => ({
    x: Math.round(LEFT + tile / 2 + index * pitch),
    ys: range(count).map((row) =>
      Math.round(height / 2 - 4 + (row - (count - 1) / 2) * Math.min(1.55 * tile, height / count)),
    ),
  }));
  const used = on.map((name) => features.indexOf(name));
  const width = Math.round(margins + pitch * layers.length);
  return { width, height, tile, pitch, features, used, columns };
}

/** @type {(layout: Layout, edge: Edge) => number[]} */
function ends({ columns, tile, used }, { layer, row, from }) {
  const [left, right] = [columns[layer], columns[layer + 1]];
  const fan = (from - ((layer ? left.ys : used).length - 1) / 2) * (tile / 14);
  return [
    left.x + tile / 2,
    left.ys[layer ? from : used[from]],
    right.x - tile / 2,
    right.ys[row] + fan,
  ];
}

/** @type {(layers: Layer[]) => Edge[]} */
const edgesOf = (layers) =>
  layers.flatMap(({ weights }, layer) =>
    range(weights.length).flatMap((row) =>
      range(weights[row].length).map((from) => ({ layer, row, from })),
    ),
  );

/** @type {(layout: Layout, layers: Layer[], x: number, y: number) => Edge | undefined} */
export function edgeAt(layout, layers, x, y) {
  let [best, least] = [/** @type {Edge | undefined} */ (undefined), 10];
  for (const edge of edgesOf(layers)) {
    const [x0, y0, x1, y1] = ends(layout, edge);
    if (x < x0 || x > x1) continue;
    for (let t = 0; t <= 1; t += 0.02) {
      const along = 1.5 * t * (1 - t) + t ** 3;
      const off = Math.hypot(x0 + (x1 - x0) * along - x, y0 + (y1 - y0) * t * t * (3 - 2 * t) - y);
      if (off < least) [best, least] = [edge, off];
    }
  }
  return best;
}

/** Gradients are drawn on a log scale between these powers of ten. */
export const GRADIENT_RANGE = [-6, -1];

/** @type {(pen: CanvasRenderingContext2D, layout: Layout, layers: Layer[], lit: State) => void} */
function paintEdges(pen, layout, layers, lit) {
  const edges = edgesOf(layers);
  const boldest = edges.length > 150 ? 3 : edges.length > 60 ? 4.2 : 6;
  const [positive, negative, violet] = [signColor(1), signColor(-1), "var(--gradient)"].map(
    themeColor,
  );
  const [low, high] = GRADIENT_RANGE;
  for (const edge of edges) {
    const { weights, gradients } = layers[edge.layer];
    const weight = weights[edge.row][edge.from];
    const strength = gradients
      ? clamp((Math.log10(Math.abs(gradients[edge.row][edge.from])) - low) / (high - low), 0, 1)
      : Math.abs(weight) / (Math.abs(weight) + 0.9);
    const isInto = edge.layer === lit.layer && edge.row === lit.row;
    const isOutOf = edge.layer === lit.layer + 1 && edge.from === lit.row;
    const isLit = lit.from === undefined ? isInto || isOutOf : isInto && edge.from === lit.from;
    const [x0, y0, x1, y1] = ends(layout, edge);
    pen.globalAlpha = isLit ? 1 : (0.2 + 0.8 * strength) * (lit.layer === undefined ? 1 : 0.3);
    pen.strokeStyle = gradients ? violet : weight < 0 ? negative : positive;
    pen.lineWidth = Math.max(isLit ? 1.5 : 0.8, boldest * strength);
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
    pen.stroke();
  }
}

const scratch = document.createElement("canvas");
const scratchPen = /** @type {CanvasRenderingContext2D} */ (
  Object.assign(scratch, { width: 32, height: 256 }).getContext("2d", { willReadFrequently: true })
);

/** @type {(pen: CanvasRenderingContext2D, tiles: string, x: number, ys: number[], tile: number,
 *   byClass?: boolean) => void} */
function paintTiles(pen, tiles, x, ys, tile, byClass) {
  const image = strip(tiles, ys.length, byClass);
  const side = image.width;
  scratchPen.putImageData(image, 0, 0);
  pen.save();
  pen.beginPath();
  for (const y of ys) pen.roundRect(x - tile / 2, y - tile / 2, tile, tile, 5);
  pen.clip();
  for (const [row, y] of ys.entries()) {
    const source = /** @type {const} */ ([0.5, row * side + 0.5, side - 1, side - 1]);
    pen.drawImage(scratch, ...source, x - tile / 2, y - tile / 2, tile, tile);
  }
  pen.restore();
}

/**
 * `lit` is a unit, or with `from` one edge, to bring forward.
 * @type {(canvas: Element | undefined, layout: Layout, layers: Layer[],
 *   featureTiles: Record<string, string>, lit?: State) => void}
 */
export function paint(canvas, layout, layers, featureTiles, lit = {}) {
  if (!(canvas instanceof HTMLCanvasElement)) return;
  const ratio = Math.min(devicePixelRatio, 2);
  const [width, height] = [layout.width, layout.height].map((size) => Math.round(size * ratio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, layout.width, layout.height);
  paintEdges(pen, layout, layers, lit);
  const [inputs, ...columns] = layout.columns;
  for (const [row, name] of layout.features.entries()) {
    pen.globalAlpha = layout.used.includes(row) ? 1 : 0.25;
    paintTiles(pen, featureTiles[name], inputs.x, [inputs.ys[row]], layout.tile);
  }
  pen.globalAlpha = 1;
  for (const [index, { x, ys }] of columns.entries()) {
    const isClasses = index === layers.length - 1 && ys.length > 1;
    paintTiles(pen, layers[index].tiles, x, ys, layout.tile, isClasses);
  }
}
