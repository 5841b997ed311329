// The HTML that puts a figure in another site's page.
/** @import {Host} from "../core/types.js" */

import { drawAt } from "../core/drawing-width.js";
import { forClass } from "./class-address.js";

/** The frame's width for a column of text, and for a whole page. */
export const FRAME_WIDTHS = { Column: 780, Wide: 1180 };
/** What the embedded page adds: its gutters, and its heading with space for a longer caption. */
const [GUTTERS, HEADING] = [48, 120];

/** @type {(figure: Host, frameWidth: number) => Promise<number>} */
export async function frameHeight(figure, frameWidth) {
  const { root } = figure;
  root.style.width = `${frameWidth - GUTTERS}px`;
  await drawAt(figure);
  const { offsetTop } = /** @type {HTMLElement} */ (root.querySelector(":scope > .footer"));
  root.style.width = "";
  await drawAt(figure);
  return 10 * Math.ceil((offsetTop + HEADING) / 10);
}

/** @type {(figure: Host, width: number, height: number) => string} */
export function snippet(figure, width, height) {
  const { href, search } = forClass(figure.link);
  // In a template nothing loads, and the browser does the escaping.
  const frame = document.createElement("template").content.ownerDocument.createElement("iframe");
  const attributes = {
    src: `${href}${search ? "&" : "?"}embed`,
    title: figure.description.question,
    width,
    height,
    style: "max-width: 100%; border: 0",
    loading: "lazy",
    allow: "fullscreen",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, String(value));
  return frame.outerHTML;
}
