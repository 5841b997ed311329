// What the footer's panels share: opening, copying, and saying what was done.
/** @import {Host} from "../core/types.js" */
import { reveal } from "../access/reveal.js";
import { copy } from "./share.js";

/** A message stays for this long, and for longer the more there is to read. */
const [SAID_MS, MS_PER_LETTER] = [4000, 50];

/**
 * Change what is open, and draw it.
 * @type {(figure: Host, changes: Record<string, unknown>) => void}
 */
export function update(figure, changes) {
  Object.assign(figure.open, changes);
  figure.redraw();
}

/** Change the footer's panel, and bring it into view. @type {typeof update} */
export function showPanel(figure, changes) {
  update(figure, changes);
  reveal(() => figure.root.querySelector(":scope > .panel"));
}

/** @type {(figure: Host, text: string, what: string, lacks?: string) => Promise<void>} */
export async function copyAndSay(figure, text, what, lacks = "") {
  if (!(await copy(text))) return showPanel(figure, { panel: "uncopied", uncopied: text, lacks });
  clearTimeout(figure.open.saidTimer);
  const duration = SAID_MS + MS_PER_LETTER * lacks.length;
  update(figure, {
    said: lacks ? `${what} copied. ${lacks}` : `${what} copied`,
    saidTimer: setTimeout(() => update(figure, { said: "" }), duration),
  });
  reveal(() => figure.root.querySelector(".said"));
}
