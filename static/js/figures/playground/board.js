// Where the pictures go: in one column on a phone, in one row in a low window, or else in two rows.
/** @import {Playground} from "./controller.js" */
import { html } from "../../../vendor/draw.js";
import { NARROW } from "../../kit/charts/chart.js";
import { clamp } from "../../kit/controls/drag.js";
import { diagram } from "./diagram.js";
import { inspector } from "./inspector.js";
import { lossChart } from "./losses.js";
import { output } from "./output.js";
import { scores } from "./scores.js";
import { leastWidth } from "./wiring.js";

const GAP = 28;
/** The style sheet makes the page wider and its heading smaller at the same sizes. */
const LOW_WINDOW = matchMedia("(max-height: 860px) and (min-width: 1080px)");
/** In a low window, the height that the page's head and the map's own labels take. */
const ABOVE_AND_BELOW_MAP = 330;
const LEAST_LOSSES = 258;

/**
 * The widths of the map, the network and the loss chart, and the network's height.
 * @type {Record<string, (width: number, rows: number, layers: number) => Record<string, number>>}
 */
const SIZES = {
  column: (width, rows) => ({
    map: Math.min(width, 460),
    network: width,
    losses: width,
    height: clamp(62 * rows, 170, 384),
  }),
  row(width, rows, layers) {
    const spare = width - 2 * GAP - leastWidth(layers);
    const largest = Math.min(innerHeight - ABOVE_AND_BELOW_MAP, spare - LEAST_LOSSES, 0.3 * width);
    const map = Math.floor(Math.max(280, largest));
    const rest = width - map - 2 * GAP;
    const losses = Math.floor(Math.max(LEAST_LOSSES, Math.min(spare - map, 0.27 * width)));
    return { map, network: rest - losses, losses, height: Math.max(38 * rows, map - 20) };
  },
  "two-rows"(width, rows, layers) {
    const spare = width - GAP - leastWidth(layers);
    const map = Math.floor(clamp(Math.min(0.37 * width, spare), 320, 420));
    const rest = width - map - GAP;
    return { map, network: rest, losses: rest, height: Math.max(48 * rows, map - 20) };
  },
};

/** @param {Playground} app */
export function board(app) {
  const { shown, data } = app.run;
  const inputs = app.open.more && app.allows("features") ? 7 : shown.features.length;
  const rows = Math.min(8, Math.max(inputs, data.classes, ...shown.hidden));
  const width = Math.max(app.width, 260);
  const isLow = LOW_WINDOW.matches && width >= 980 && !app.root.closest(".deck");
  const layout = width < NARROW ? "column" : isLow ? "row" : "two-rows";
  const { map, network, height, losses } = SIZES[layout](width, rows, shown.hidden.length + 1);
  return html`<div class="board" data-arranged=${layout}>
    ${diagram(app, network, height)} ${output(app, map)} ${inspector(app, layout === "column")}
    ${app.calmly(() => html`${lossChart(app, losses)} ${scores(app)}`)}
  </div>`;
}
