// Bringing into view what a tap has just opened or changed.
import { CALM } from "./access.js";

/**
 * Scroll no further than it takes to show an element, once the drawing that is due has been made.
 * @param {() => Element | null | undefined} find
 */
export function reveal(find) {
  requestAnimationFrame(() =>
    find()?.scrollIntoView({ block: "nearest", behavior: CALM.matches ? "auto" : "smooth" }),
  );
}
