// How wide a figure draws: as wide as its element, unless a slide has chosen for it.
/** @import {Host} from "./types.js" */

/** Narrower than any phone: the figure is hidden, or its window is in mid-change. */
const LEAST_WIDTH = 200;
/** For a figure that loads while it is hidden, as when the slides have moved on. */
const UNKNOWN_WIDTH = 720;

/**
 * Rounded down, or panels that fill a row would wrap. `clientWidth` may round up.
 * @param {HTMLElement} root
 */
const widthOf = (root) =>
  Number(root.dataset.width) || Number.parseInt(getComputedStyle(root).width, 10) || 0;

/** @param {Host} figure */
export function followWidth(figure) {
  figure.width = widthOf(figure.root) || UNKNOWN_WIDTH;
  new ResizeObserver(() => {
    const width = widthOf(figure.root);
    if (width === figure.width || width < LEAST_WIDTH) return;
    figure.width = width;
    requestAnimationFrame(figure.redraw);
  }).observe(figure.root);
}

/**
 * Draw at a chosen width, or with none at the element's own. The drawing can be measured as soon
 * as this resolves, which is before the browser paints it.
 * @type {(figure: Host, width?: number) => Promise<void>}
 */
export async function drawAt(figure, width) {
  if (width) figure.root.dataset.width = String(width);
  else delete figure.root.dataset.width;
  figure.width = widthOf(figure.root) || figure.width;
  figure.redraw();
}
