// What follows from a data set: the outputs that it needs, and the units of its target.
/** @import {Dataset} from "./types.js" */

/** How many outputs a network needs for a data set. @param {Dataset} dataset */
export function outputsFor(dataset) {
  const classes = Math.max(
    dataset.classes?.length ?? 0,
    Math.max(0, ...(dataset.labels ?? [])) + 1,
  );
  return classes > 2 ? classes : 1;
}

/**
 * The network sees a reader's own targets rescaled to run from −1 to 1. This goes the other way.
 * @type {(data: {target_range: number[] | null}, height: number) => number}
 */
export function inOwnUnits({ target_range }, height) {
  const [low, high] = target_range ?? [-1, 1];
  return low + ((height + 1) * (high - low)) / 2;
}
