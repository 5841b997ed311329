// What the diagram and the matrices agree on: the letters, and the unit that is being looked at.
/** @import {Scene} from "../dense-layer.js" */

/** @typedef {[number, number, number | "bias", number]} Edit */

/**
 * The letters for a layer's input, weights, bias and output. Only deeper networks number them.
 * @type {(layer: number, layers: number) => string[]}
 */
export function letters(layer, layers) {
  /** @type {(letter: string, at: number) => string} */
  const numbered = (letter, at) => (layers > 2 ? `${letter}_${at + 1}` : letter);
  const input = layer ? numbered("h", layer - 1) : "x";
  if (layer === layers - 1) return [input, "V", "c", "y"];
  return [input, ...["W", "b", "h"].map((letter) => numbered(letter, layer))];
}

/** The [layer, row] of the unit that is being looked at. @type {(scene: Scene) => number[]} */
export function chosen({ result, state }) {
  const [layer, row] = Array.isArray(state.unit) ? state.unit.map(Number) : [];
  return result.layers[layer]?.bias[row] === undefined ? [0, 0] : [layer, row];
}

/** @type {(scene: Scene, layer: number, row: number) => () => void} */
export const picker = (scene, layer, row) => () => scene.set({ unit: [layer, row] });
