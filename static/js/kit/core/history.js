// The page's entries in the browser's history.
import { IN_NOTEBOOK } from "../transport/in-notebook.js";
import { visitId } from "./tab-storage.js";

let lastAddress = new URL(location.href);
/** Once the page is hidden for good, the current entry may already be the next page's. */
let hasLeft = false;
/** @type {(() => void)[]} */
const leaving = [];

/** Change the address without adding an entry. @param {URL} url */
export function writeAddress(url) {
  if (hasLeft || IN_NOTEBOOK) return;
  history.replaceState({ visit: visitId() }, "", url);
  lastAddress = url;
}

/** Call back before the reader leaves this page, to save what is not yet saved. @param {() => void} save */
export const beforeLeaving = (save) => leaving.push(save);

function saveAll() {
  for (const save of leaving) save();
}

/**
 * Add an entry for another page, which this document is about to show.
 * @param {URL} url
 * @returns {URL} The address that was left.
 */
export function pushAddress(url) {
  saveAll();
  const left = new URL(location.href);
  history.pushState({ visit: visitId() }, "", url);
  lastAddress = url;
  return left;
}

addEventListener("pagehide", () => {
  hasLeft = true;
  saveAll();
});
addEventListener("pageshow", () => {
  hasLeft = false;
});
// A phone may discard a tab in the background without a "pagehide".
document.addEventListener("visibilitychange", () => document.hidden && saveAll());

// A click on a heading adds an entry. The figures stay as they are, so each entry of this page
// that is returned to is given their settings.
addEventListener("popstate", () => {
  if (location.pathname !== lastAddress.pathname) return location.reload();
  writeAddress(Object.assign(new URL(location.href), { search: lastAddress.search }));
});
