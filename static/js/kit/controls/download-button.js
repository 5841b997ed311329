// The button with which a figure offers its result as a file.
/** @import {Figure} from "../core/figure.js" */
/** @import {Offer} from "../core/types.js" */
import { html, nothing } from "../../../vendor/draw.js";
import { update } from "../sharing/panels.js";
import { download } from "../sharing/share.js";

/**
 * The button is off unless the result is that of the current settings, so that nothing of an earlier run
 * can be taken for this one's.
 * @type {(figure: Figure, offer: Offer) => unknown}
 */
export function downloadButton(figure, { label, name, make, isPrimary }) {
  const key = `download ${name}`;
  const { answer } = figure;
  const { isMaking = false, problem = "" } =
    figure.open[key]?.answer === answer ? figure.open[key] : {};
  const save = async () => {
    update(figure, { [key]: { answer, isMaking: true } });
    try {
      const file = await make();
      if (figure.hasResult && figure.answer === answer) download(file, name);
      update(figure, { [key]: { answer } });
    } catch (error) {
      update(figure, { [key]: { answer, problem: /** @type {Error} */ (error).message } });
    }
  };
  return html`<button class=${isPrimary ? "primary" : nothing} ?disabled=${isMaking || !figure.hasResult}
      @click=${save}>${isMaking ? "Preparing the file…" : label}</button>
    ${problem ? html`<span role="alert">${figure.labeled(problem)}</span>` : nothing}`;
}
