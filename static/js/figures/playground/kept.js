// What the browser keeps of the playground for this tab, so that Back and reload lose nothing.
/** @import {State} from "../../kit/core/types.js" */
/** @import {Playground} from "./controller.js" */
/** @import {Checkpoint} from "./types.js" */
import { prefixOf } from "../../kit/core/address.js";
import { partOfQuery } from "../../kit/core/state.js";
import { keep, recall, visitKey } from "../../kit/core/tab-storage.js";
import { isLong, settingsAt, shortened } from "./history.js";
import { sizeOf, stopsWithin } from "./timeline.js";

/** A tab has about 5 MB for all its pages, so only some of the slider's stops are kept. */
const STOP_BYTES = 150e3;
const BESTS = "playground-bests";

/** Everything that the reader has made. @type {(app: Playground) => State} */
export function snapshotOf({ run, view, pinned, toHide, open }) {
  const { history, timeline, ending } = run;
  const checkpoint = /** @type {Checkpoint} */ (run.checkpoint);
  const stops = 2 * sizeOf(checkpoint) < STOP_BYTES ? stopsWithin(timeline.stops, STOP_BYTES) : [];
  const past = isLong(history)
    ? {
        history: shortened(history, checkpoint),
        losses: timeline.losses.filter(([epoch]) => epoch <= checkpoint.epoch),
      }
    : { history, losses: [...timeline.losses], stops };
  return { ...past, checkpoint, ending, view, pinned, toHide, table: open.table };
}

/** @type {(app: Playground, snapshot: State) => void} */
export function openSnapshot(app, snapshot) {
  const { history, losses, stops, checkpoint, ending, view, pinned, toHide, table } = snapshot;
  app.run.open({
    load: { ...settingsAt(history, checkpoint.epoch), checkpoint },
    past: { history: () => history, losses, stops },
    ending,
    done(problem) {
      if (problem) return app.warn(`Your last run could not be opened again. ${problem}`);
      Object.assign(app, { pinned, toHide });
      app.open.table = table;
      app.begin(view);
    },
  });
}

/**
 * @typedef {object} Kept
 * @property {string} key Under which the tab keeps it.
 * @property {string} opening The query that the visit began with, which the address has since left.
 * @property {Record<string, number>} best The best result in each challenge.
 * @property {State} [snapshot]
 */

/** @type {(root: HTMLElement) => Promise<Kept>} */
export async function recallVisit(root) {
  const key = visitKey(`${location.pathname}/${root.dataset.id}`);
  const opening = partOfQuery(location.search, prefixOf(root));
  const [visit, best = {}] = await Promise.all([recall(key), recall(BESTS)]);
  return { key, opening, best, ...visit };
}

/** @param {Playground} app */
export const keepVisit = (app) =>
  keep(app.storageKey, { opening: app.opening, snapshot: snapshotOf(app) });

/** @param {Playground} app */
export const keepBests = (app) => keep(BESTS, app.best);
