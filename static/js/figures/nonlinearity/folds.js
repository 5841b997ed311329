/** @import {Definition, SceneOf} from "../../kit/core/types.js" */
import { html, nothing, range } from "../../../vendor/draw.js";
import { NARROW } from "../../kit/charts/chart.js";
import { count } from "../../kit/core/format.js";
import { inputHeight, inputPanel } from "./folds/input.js";
import { sheetPanel } from "./folds/sheet.js";

/** @typedef {SceneOf<"folds", {turn: number, tilt: number}>} Scene */

const GAP = 22;

/** @type {(title: string, low: number, high: number, start: number) => object} */
const angleOption = (title, low, high, start) => ({
  title,
  type: "integer",
  minimum: low,
  maximum: high,
  "x-slider": { low, high, step: 1 },
  default: start,
});

/** @type {Definition<Scene>} */
export default {
  controls: ["width", "depth", "seed"],
  more: ["turn", "tilt"],
  view: { turn: angleOption("Turn", -180, 180, 20), tilt: angleOption("Tilt", 0, 90, 35) },
  tries: [
    { label: "Just two creases", set: { width: 2, depth: 1, turn: 0, tilt: 0 } },
    { label: "Six units, one layer", set: { width: 6, depth: 1 } },
    { label: "Fold it three times", set: { width: 6, depth: 3 } },
  ],
  draw(scene) {
    const depth = scene.result.layers.length;
    const isNarrow = scene.width < NARROW;
    const input = isNarrow ? Math.min(scene.width, 420) : Math.floor(0.38 * scene.width);
    const available = isNarrow ? scene.width : scene.width - input - GAP;
    const columns = Math.min(depth, 2);
    const tall = isNarrow ? 240 * Math.ceil(depth / 2) : inputHeight(input);
    const [width, height] = [available / columns - 4, tall / Math.ceil(depth / 2)].map(Math.floor);
    return html`<div class="panels" style="gap: 14px ${GAP}px">
        ${inputPanel(scene, input)}
        <div class="panels sheets" style="width: ${available}px">
          ${range(depth).map((layer) => sheetPanel(scene, layer, width, height))}
        </div>
      </div>
      <p class="legend">
        <span><i class="stroke"></i> a crease of layer 1</span>
        ${depth > 1 ? html`<span><i class="stroke thin"></i> of a later layer</span>` : nothing}
        <span>drag a sheet to turn it</span>
      </p>`;
  },
  caption({ result, shown }) {
    const [first, ...later] = result.layers.map((layer) => layer.count);
    const more = later.map(
      (regions, at) => `After layer ${at + 2} there are ${regions.toLocaleString("en-US")}.`,
    );
    const layer = `layer of ${count(shown.width, "unit")} can make`;
    const limit =
      first === result.bound
        ? `That is the most that one ${layer}.`
        : `One ${layer} up to ${result.bound}.`;
    return `Layer 1 leaves the square in ${count(first, "region")}. ${limit} ${more.join(" ")}`;
  },
};
