// A network as nodes and edges. An edge's color is its weight's sign, and its thickness the size.
import { nothing, range, svg } from "../../../vendor/draw.js";
import { signColor } from "../charts/plane.js";
import { number } from "../core/format.js";

/** @typedef {{x: number, y: number}} Place */

/**
 * @typedef {object} Look What nodes and edges share.
 * @property {string} [color] In place of the sign's color, or of a node's plain outline.
 * @property {boolean} [faded] Dropped, or beside the point.
 * @property {string} [symbol] Ties it to a symbol in a formula.
 * @property {string} [title] Shown on pointing.
 */
/** @typedef {Look & {weight: number, heaviest?: number}} EdgeLook */
/**
 * `shade`, from −1 to 1, tints a node orange or blue. `text` goes inside it.
 * @typedef {Look & {text?: unknown, shade?: number, radius?: number, pick?: () => void}} NodeLook
 */

const FADED = 0.16;

/**
 * The center of every node, as `places[layer][unit]`. Layer 0 is the inputs.
 * @param {number[]} layerSizes
 * @param {{left: number, right: number, top: number, bottom: number}} box For the centers.
 * @param {number} [spacing] The greatest distance between two nodes of a layer.
 * @returns {Place[][]}
 */
export function layout(layerSizes, { left, right, top, bottom }, spacing = 72) {
  return layerSizes.map((units, layer) => {
    const gap = Math.min(spacing, (bottom - top) / Math.max(1, units - 1));
    return range(units).map((unit) => ({
      x: left + ((right - left) * layer) / Math.max(1, layerSizes.length - 1),
      y: (top + bottom) / 2 + gap * (unit - (units - 1) / 2),
    }));
  });
}

/** @type {(from: Place, to: Place, share: number) => Place} */
export const between = (from, to, share) => ({
  x: from.x + share * (to.x - from.x),
  y: from.y + share * (to.y - from.y),
});

/**
 * A weight of zero is a dotted line: the connection is there, and carries nothing.
 * @type {(from: Place, to: Place, look: EdgeLook) => unknown}
 */
export function edge(from, to, { weight, heaviest = 1, color, faded, symbol, title }) {
  const size = Math.min(1, Math.abs(weight) / (heaviest || 1));
  return svg`<path class="edge" d="M${from.x} ${from.y}L${to.x} ${to.y}"
    stroke=${color ?? (weight ? signColor(weight) : "var(--baseline)")}
    stroke-width=${1 + 4 * size} stroke-dasharray=${weight ? "none" : "1 4"}
    opacity=${faded ? FADED : 0.85} data-symbol=${symbol ?? nothing}
    ><title>${title ?? `weight ${number(weight)}`}</title></path>`;
}

/** @type {(at: Place, look: NodeLook) => unknown} */
export function node({ x, y }, { text, shade = 0, radius = 16, color, faded, ...look }) {
  const share = Math.round(40 * Math.min(1, Math.abs(shade)));
  const fill = `color-mix(in srgb, ${signColor(shade)} ${share}%, var(--paper))`;
  const outline = faded ? "var(--edge)" : (color ?? "var(--ink)");
  return svg`<g @pointerenter=${look.pick} @pointerdown=${look.pick}>
    ${look.title ? svg`<title>${look.title}</title>` : nothing}
    <circle class="node" cx=${x} cy=${y} r=${radius} data-symbol=${look.symbol ?? nothing}
      style="fill: ${fill}; stroke: ${outline}; stroke-width: ${color && !faded ? 2.2 : 1.3}" />
    <text x=${x} y=${y} dy="0.35em" text-anchor="middle" pointer-events="none"
      opacity=${faded ? 0.45 : 1}>${text}</text>
  </g>`;
}

/**
 * Every edge, then every node. `weights[layer][to][from]` joins `places[layer][from]` to
 * `places[layer + 1][to]`, as the API's matrices do. The callbacks say how each should look.
 * @param {Place[][]} places
 * @param {number[][][]} weights
 * @param {object} [looks]
 * @param {(layer: number, unit: number) => NodeLook} [looks.node]
 * @param {(layer: number, to: number, from: number) => Partial<EdgeLook>} [looks.edge]
 */
export function networkDiagram(places, weights, looks = {}) {
  const heaviest = Math.max(...weights.flat(2).map(Math.abs));
  const edges = weights.map((matrix, layer) =>
    matrix.map((row, to) =>
      row.map((weight, from) =>
        edge(places[layer][from], places[layer + 1][to], {
          weight,
          heaviest,
          title: `${layer ? "Unit" : "Input"} ${from + 1} to unit ${to + 1} of layer ${layer + 1}: weight ${number(weight)}`,
          ...looks.edge?.(layer, to, from),
        }),
      ),
    ),
  );
  const nodes = places.map((column, layer) =>
    column.map((at, unit) => node(at, looks.node?.(layer, unit) ?? {})),
  );
  return svg`${edges}${nodes}`;
}

/**
 * A variable's name for SVG text: "h_2" is an italic h with a subscript.
 * @param {string} name
 */
export function variable(name) {
  const [letter, index] = name.split("_");
  return svg`<tspan style="font: italic 1.2em var(--serif)">${letter}</tspan>${
    index
      ? svg`<tspan dy="3" font-size="0.75em">${index}</tspan><tspan dy="-3">&#8202;</tspan>`
      : nothing
  }`;
}
