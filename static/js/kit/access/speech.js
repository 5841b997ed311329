// What screen readers are told unasked: one live region, which never follows an animation.

const SETTLE_MS = 600;

const region = Object.assign(document.createElement("p"), { className: "unseen", id: "spoken" });
region.setAttribute("aria-live", "polite");
document.body.append(region);

/** @param {string} text */
export function announce(text) {
  region.textContent = text;
}

/** @type {WeakMap<Element, {timer?: number, heard?: string}>} */
const captions = new WeakMap();

/**
 * Call with every drawing. A caption is spoken once it has changed and come to rest. Its first
 * text is not, since figures load while the reader is still in the prose.
 * @type {(root: Element, isBusy: boolean) => void}
 */
export function narrate(root, isBusy) {
  const caption = captions.get(root) ?? {};
  captions.set(root, caption);
  clearTimeout(caption.timer);
  if (isBusy || root.matches("[data-concealed]")) return;
  const read = () => root.querySelector(".caption")?.textContent?.replace(/\s+/g, " ").trim();
  if (!caption.heard) {
    queueMicrotask(() => {
      caption.heard = read();
    });
  }
  caption.timer = setTimeout(() => {
    const text = read();
    if (text && text !== caption.heard) announce(text);
    caption.heard = text;
  }, SETTLE_MS);
}

/** The lines of the read-out that a chart shows. @param {Element | null} [chart] */
export const readingOf = (chart) =>
  [...(chart?.querySelectorAll(".readout text") ?? [])].map((line) => line.textContent ?? "");

/**
 * Speak a chart's read-out, once the drawing that is due has been made.
 * @type {(event: Event, place?: string) => void}
 */
export function announceReading({ currentTarget }, place) {
  const chart = /** @type {Element} */ (currentTarget).closest(".chart");
  queueMicrotask(() => announce([place ?? [], readingOf(chart)].flat().join(", ")));
}
