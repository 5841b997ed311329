// Fitting a figure's state into a link.
/** @import {State} from "../core/types.js" */
import { valueAt, withQuery } from "../core/state.js";

/** Servers and proxies refuse addresses much longer than this. */
export const LONGEST_LINK = 8000;

/**
 * `address` with as much of a state as fits. The longest values are left out first.
 * @param {string | URL} address
 * @param {string} prefix
 * @param {string[]} paths
 * @param {State} state
 * @param {string[]} [together] Fields that make no sense apart, so that they go or stay as one.
 * @returns {{link: URL, leftOut: string[]}}
 */
export function fitLink(address, prefix, paths, state, together = []) {
  const bare = withQuery(address, prefix, paths, {});
  /** @param {string} path */
  const size = (path) => JSON.stringify(valueAt(state, path))?.length ?? 0;
  /** @param {string} path */
  const isJoined = (path) => together.includes(path.split(".")[0]);
  const given = paths.filter(size);
  let held = given;
  while (true) {
    const link = withQuery(bare, prefix, held, state);
    if (link.href.length <= LONGEST_LINK || !held.length) {
      return { link, leftOut: given.filter((path) => !held.includes(path)) };
    }
    const longest = held.reduce((a, b) => (size(b) > size(a) ? b : a));
    held = held.filter((path) => path !== longest && !(isJoined(path) && isJoined(longest)));
  }
}
