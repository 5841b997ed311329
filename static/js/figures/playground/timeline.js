// What the page remembers of a run: its losses, and the places that the slider can go back to.
/** @import {Checkpoint, Frame} from "./types.js" */

/** @typedef {{status: "diverged" | "stopped", step: number | null}} Ending */
/** @typedef {{checkpoint: Checkpoint, ending?: Ending}} Stop */
/** @typedef {[number, number | null, number | null]} Losses The epoch, training loss and test loss. */

const MOST_ROWS = 600;
const CHECKPOINT_MEMORY = 24e6;

/** @param {Checkpoint} checkpoint */
export const sizeOf = ({ parameters, moments }) =>
  (parameters?.length ?? 0) + (moments?.length ?? 0);

/**
 * The first and last of `items`, and those between that are `isApart` from the one kept before.
 * @type {<T>(items: T[], isApart: (kept: T, next: T) => boolean) => T[]}
 */
function thinned(items, isApart) {
  let kept = items[0];
  return items.filter((item, index) => {
    if (index > 0 && index < items.length - 1 && !isApart(kept, item)) return false;
    kept = item;
    return true;
  });
}

/** @type {(rows: Losses[], most: number) => Losses[]} */
export function atMost(rows, most) {
  if (rows.length <= most) return rows;
  const gap = (rows[rows.length - 1][0] - rows[0][0]) / (most - 2);
  return thinned(rows, (kept, next) => next[0] - kept[0] >= gap);
}

/** A run diverges in the middle of an epoch. @param {{checkpoint: {epoch: number}, ending?: Ending}} stop */
export const placeOf = ({ checkpoint, ending }) =>
  checkpoint.epoch + (ending?.status === "diverged" ? 0.5 : 0);

/**
 * As many stops as fit in about `bytes`, and at least the first and the last. Early ones stay close
 * together, because most of the learning is there.
 * @type {(stops: Stop[], bytes: number) => Stop[]}
 */
export function stopsWithin(stops, bytes) {
  const most = Math.max(2, Math.min(MOST_ROWS, bytes / sizeOf(stops[0].checkpoint)));
  let kept = stops;
  for (let ratio = 1 + 16 / most; kept.length > most; ratio *= ratio) {
    kept = thinned(kept, (last, next) => placeOf(next) + 1 >= (placeOf(last) + 1) * ratio);
  }
  return kept;
}

export class Timeline {
  /**
   * @param {Losses[]} losses
   * @param {Stop[]} stops
   */
  constructor(losses = [], stops = []) {
    this.losses = [...losses];
    this.stops = [...stops];
  }

  get lastStopEpoch() {
    return this.stops.at(-1)?.checkpoint.epoch ?? -1;
  }

  /**
   * Forget whatever came after `epoch`: the run has taken another way from there.
   * @param {number} epoch
   */
  cut(epoch) {
    while ((this.losses.at(-1)?.[0] ?? -1) > epoch) this.losses.pop();
    while (this.stops.length && placeOf(this.stops[this.stops.length - 1]) > epoch)
      this.stops.pop();
  }

  /** @type {(frame: Frame, ending?: Ending) => void} */
  add({ epoch, train_loss, test_loss, checkpoint }, ending) {
    // The losses from the start of an epoch that blew up are still the ones to plot for it.
    if (ending?.status !== "diverged" || this.losses.at(-1)?.[0] !== epoch) {
      while ((this.losses.at(-1)?.[0] ?? -1) >= epoch) this.losses.pop();
      this.losses.push([epoch, train_loss, test_loss]);
    }
    if (this.losses.length > MOST_ROWS) this.losses = atMost(this.losses, MOST_ROWS / 2);
    if (checkpoint) this.addStop({ checkpoint, ending });
  }

  /** @param {Stop} stop */
  addStop(stop) {
    const earlier = this.stops.filter((each) => placeOf(each) < placeOf(stop));
    this.stops = stopsWithin([...earlier, stop], CHECKPOINT_MEMORY);
  }

  /** @param {number} epoch */
  nearest(epoch) {
    return this.stops.reduce((best, each) =>
      Math.abs(placeOf(each) - epoch) < Math.abs(placeOf(best) - epoch) ? each : best,
    );
  }
}
