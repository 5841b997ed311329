// The figures that have steps of their own, which a clicker walks through before it moves on.
/** @import {Figure} from "../kit/core/figure.js" */
/** @import {Host} from "../kit/core/types.js" */
/** @import {Playground} from "../figures/playground/controller.js" */
import { range } from "../../vendor/draw.js";

/** Pictures too full for one screen. The style sheet says what each part shows. @type {Record<string, string[]>} */
const PARTS = {
  "fashion-mnist": ["Training", "Mistakes"],
  "walk-forward": ["Forecasts", "Trading"],
};

/** @param {string} name */
export const partsOf = (name) => PARTS[name] ?? [];

/** The field that holds the step, and its values. @type {Record<string, (figure: Figure) => [string, unknown[]]>} */
const STEPS = {
  backprop: ({ fields }) => ["step", range(fields.step.maximum + 1)],
  "house-prices": ({ fields }) => ["stage", fields.stage.enum],
};

/** Take a step, and say whether there was one to take. @type {(host: Host, way: number) => boolean} */
export function step(host, way) {
  if (host.description.name === "playground") {
    const playground = /** @type {Playground} */ (host);
    if (way > 0) playground.play(!playground.run.isPlaying);
    return way > 0;
  }
  const figure = /** @type {Figure} */ (host);
  if (!(figure.description.name in STEPS)) return false;
  const [path, steps] = STEPS[figure.description.name](figure);
  const next = steps[steps.indexOf(figure.state[path]) + way];
  if (next !== undefined) figure.set({ [path]: next });
  return next !== undefined;
}
