// The table of scores, and how this run differs from the pinned one.
/** @import {Playground} from "./controller.js" */
import { guard, html, nothing } from "../../../vendor/draw.js";
import { number, percent } from "../../kit/core/format.js";
import { comparison } from "./comparison.js";

/** @param {Playground} app */
export function scores(app) {
  const { frame, data } = app.run;
  const { pinned } = app;
  /** @type {(name: "loss" | "accuracy", format: (value: number) => string) => unknown} */
  const cells = (name, format) =>
    [frame, ...(pinned ? [pinned.scores] : [])].map((source) =>
      [source[`train_${name}`], source[`test_${name}`]].map(
        (value) => html`<td>${typeof value === "number" ? format(value) : "–"}</td>`,
      ),
    );
  /** @param {number} loss */
  const steady = (loss) => (loss >= 0.001 && loss < 100 ? loss.toFixed(3) : number(loss, 1));
  const pin = html`<button class="link" ?disabled=${!pinned && !frame.epoch}
    @click=${() => app.pin()}>${pinned ? "Unpin" : "Pin this run to compare"}</button>`;
  const compared = () => pinned && comparison(pinned.history, app.run.historySoFar);
  const switches = ["show_test", "hard", "gradients"];
  return html`<div class="scores">
    <table ?data-pinned=${Boolean(pinned)}>
      <tr><td></td><th>Training</th><th>Test</th>
        ${pinned ? html`<th>Pinned <br>training</th><th>Pinned <br>test</th>` : nothing}</tr>
      ${
        data.classes
          ? html`<tr><th scope="row">Accuracy</th>${cells("accuracy", (share) => percent(share, 1))}</tr>`
          : nothing
      }
      <tr><th scope="row">Loss</th>${cells("loss", steady)}</tr>
    </table>
    <p>${pinned ? guard([pinned, app.run.history, app.run.shown], compared) : nothing} ${app.allows("pin") ? pin : nothing}</p>
    <div class="switches">${guard([app.view], () => switches.map((key) => app.control(key)))}</div>
  </div>`;
}
