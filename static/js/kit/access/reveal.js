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

/** The same, but only if most of the element is out of sight. @param {Element | null} element */
export function revealIfHidden(element) {
  if (!element) return;
  const { top, bottom, height } = element.getBoundingClientRect();
  const seen = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (seen < Math.min(height, innerHeight) / 2) reveal(() => element);
}
