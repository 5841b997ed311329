/** @import {Definition, SceneOf} from "../../kit/core/types.js" */
import { html, nothing } from "../../../vendor/draw.js";
import { count, nameOf } from "../../kit/core/format.js";
import { tex, texFactor, texNumber } from "../../kit/core/math.js";
import { plain, tidy } from "../../kit/networks/hinge.js";
import { diagram } from "./dense-layer/diagram.js";
import { equation } from "./dense-layer/equation.js";
import { chosen } from "./dense-layer/shared.js";

/** @typedef {SceneOf<"dense-layer", {unit: number[]}>} Scene */

const GAP = 40;

/** The chosen unit's row, multiplied out. @param {Scene} scene */
function working(scene) {
  const [index, row] = chosen(scene);
  const { weights, bias, inputs, preactivations, activations } = scene.result.layers[index];
  /** @param {number} value */
  const tinted = (value) => `\\tint{${value < 0 ? "negative" : "positive"}}{${texFactor(value)}}`;
  const terms = inputs.map(
    (value, column) =>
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

/** @type {Definition<Scene>} */
export default {
  controls: ["activation", "seed"],
  more: ["input"],
  view: { unit: { title: "Unit to show", type: "array", default: [0, 0] } },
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
          ${scene.result.layers.map((_, index) => equation(scene, index))}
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
