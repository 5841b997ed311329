// Painting and erasing points.
/** @import {OwnClasses} from "../../../types/api.js" */
/** @import {Scale} from "../../kit/core/types.js" */
/** @import {Playground} from "./controller.js" */
/** @import {OwnPoints} from "./types.js" */
import { clamp } from "../../kit/controls/drag.js";
import { className } from "./names.js";

export const ERASER_RADIUS = 18;
const MOST_POINTS = 2000;

export const BLANK = {
  inputs: [],
  labels: [],
  test: [],
  bounds: [
    [-6, -6],
    [6, 6],
  ],
};

/**
 * On the map, and to about a thousandth of it, so that links stay short.
 * @type {(scale: Scale, value: number) => number}
 */
export function rounded(scale, value) {
  const [low, high] = scale.domain();
  const decimals = clamp(3 - Math.floor(Math.log10(high - low)), 0, 100);
  return clamp(Number(value.toFixed(decimals)), low, high);
}

/**
 * The points on screen as the reader's own, with the map and the split held still.
 * @param {Playground} app
 * @returns {OwnPoints}
 */
function editable({ run }) {
  const dataset = /** @type {OwnPoints} */ (run.settings.dataset);
  if (dataset.test && dataset.bounds) return dataset;
  const { inputs, targets: labels, test, bounds, classes } = run.data;
  if (dataset.targets) return { ...dataset, test, bounds };
  if (!classes) return BLANK;
  return { columns: dataset.columns, classes: dataset.classes, inputs, labels, test, bounds };
}

/** @type {(app: Playground, x: Scale, y: Scale, place: number[]) => void} */
export function brushAt(app, x, y, place) {
  const { brush, run } = app;
  const own = editable(app);
  const { inputs, labels, test } = /** @type {OwnClasses & {test: boolean[]}} */ (own);
  if (brush === "erase") {
    const stays = inputs.map(
      ([a, b]) => Math.hypot(x(a) - x(place[0]), y(b) - y(place[1])) > ERASER_RADIUS,
    );
    /** @type {<T>(list: T[]) => T[]} */
    const kept = (list) => list.filter((_, index) => stays[index]);
    if (stays.every(Boolean)) return;
    const answers = own.targets ? { targets: kept(own.targets) } : { labels: kept(labels) };
    app.repaint({ ...own, inputs: kept(inputs), ...answers, test: kept(test) });
  } else if (inputs.length >= MOST_POINTS) {
    app.say(`The playground holds ${MOST_POINTS.toLocaleString("en-US")} points. Erase some.`);
  } else if (labels) {
    const peers = test.filter((_, index) => labels[index] === brush);
    const isHeld = peers.filter(Boolean).length + 1 <= (peers.length + 1) * run.settings.test_share;
    const length = Math.max(own.classes?.length ?? 0, brush + 1);
    app.repaint({
      ...own,
      inputs: [...inputs, place],
      labels: [...labels, brush],
      test: [...test, isHeld],
      classes: own.classes && Array.from({ length }, (_, label) => className(run.settings, label)),
    });
  }
}
