// What every figure does for readers without a mouse or a screen.
import { html, ref } from "../../../vendor/draw.js";
import { loadModule } from "../core/loading.js";
import { keepFocus } from "./keyboard.js";
import { narrate } from "./speech.js";
import "./tips.js";

export const CALM = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Goes after the caption, in every drawing of a figure. It keeps the focus, has the caption spoken,
 * and offers the pictures as text, behind a button that shows when the keyboard reaches it.
 * @param {{root: Element, open: Record<string, any>, redraw: () => void}} figure
 * @param {boolean} isBusy
 * @param {() => unknown} draw The charts, with their read-outs.
 */
export function access({ root, open, redraw }, isBusy, draw) {
  keepFocus(root);
  narrate(root, isBusy);
  const toggle = () => {
    open.transcript = !open.transcript;
    redraw();
  };
  /** @param {Element} [into] */
  const fill = async (into) => {
    if (!(into instanceof HTMLElement) || !open.transcript || isBusy) return;
    (await loadModule(() => import("./transcript.js"))).transcribe(into, draw);
  };
  return html`<div class="transcript">
    <button class=${open.transcript ? "pill" : "pill on-focus"} aria-expanded=${Boolean(open.transcript)}
      @click=${toggle}>The picture as text</button>
    <div tabindex="0" role="group" aria-label="The picture as text" ?hidden=${!open.transcript}
      ${ref(fill)}></div>
  </div>`;
}
