// Where a walk forward's returns come from: real portfolios, made-up firms or the user's file.
/** @import {Scene} from "../walk-forward.js" */
import { html, nothing } from "../../../../vendor/draw.js";
import { control as choice } from "../../../kit/controls/controls.js";
import { dropZone, NO_CORRECTIONS } from "../../../kit/controls/drop-zone.js";
import { count } from "../../../kit/core/format.js";
import { share } from "../shared/common.js";
import { reading } from "./reading.js";

const SOURCES = {
  title: "Data",
  enum: ["french", "firms"],
  labels: { french: "Real portfolios", firms: "Made-up firms" },
};
/** @type {Partial<Scene["state"]>} */
const FRESH = {
  data: "french",
  corrections: NO_CORRECTIONS,
  roles: {},
  values: "auto",
  unit: "auto",
  train_periods: null,
};

/** @param {Scene} scene */
export function describe({ result, shown }) {
  const span = `${result.dates[0].slice(0, 10)} to ${result.dates.at(-1).slice(0, 10)}`;
  if (shown.file) return `${count(result.assets, "asset")}, ${span}.`;
  if (result.true_r2 === null) {
    return `${result.assets} of Kenneth French’s portfolios, less the risk-free rate, ${span}.`;
  }
  const terms = [
    shown.interaction && `${shown.interaction}·a·b`,
    shown.linear && `${shown.linear}·a`,
  ];
  const rule = [...terms.filter(Boolean), "noise"].join(" + ");
  return `${result.assets} made-up firms: return = ${rule}. Knowing the truth would score ${share(result.true_r2)}.`;
}

/** @param {Scene} scene */
export function sources(scene) {
  const { state, control } = scene;
  /** @param {Scene["state"]["data"]} data */
  const pickSource = (data) => scene.set({ data, train_periods: null });
  return html`<div class="sources">
    ${state.file ? nothing : [choice(SOURCES, state.data, pickSource), control("interaction")]}
    ${dropZone(scene, {
      label: "Or drop your own prices or returns",
      hint: "A column for each asset, or date, asset, return. The server keeps no copy.",
      resets: FRESH,
    })}
  </div>
  ${reading(scene)}`;
}
