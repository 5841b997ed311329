// Asking the reader before something of theirs is discarded.
import { html, render } from "../../../vendor/draw.js";

/**
 * Resolves to whether the reader agrees. Unlike `confirm`, this keeps full screen, and works in
 * another site's frame.
 * @param {string} names What would be lost, such as "sales.csv" or "your 700 points".
 * @param {string} [place] Where they are now.
 * @returns {Promise<boolean>}
 */
export function mayDiscard(names, place = "the figure") {
  const dialog = Object.assign(document.createElement("dialog"), { className: "discard" });
  dialog.setAttribute("aria-labelledby", "discard");
  render(
    html`<p id="discard">This removes <b>${names}</b> from ${place}.</p>
      <button class="button" autofocus @click=${() => dialog.close()}>Keep my data</button>
      <button class="button primary" @click=${() => dialog.close("yes")}>Remove and continue</button>`,
    dialog,
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
