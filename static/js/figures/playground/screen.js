// The playground from top to bottom.
/** @import {Playground} from "./controller.js" */

import { guard, html, nothing } from "../../../vendor/draw.js";
import { access } from "../../kit/access/access.js";
import { reveal } from "../../kit/access/reveal.js";
import { goalBadge } from "../../kit/core/caption.js";
import { count, number, percent } from "../../kit/core/format.js";
import { footer } from "../../kit/sharing/footer.js";
import { update } from "../../kit/sharing/panels.js";
import { board } from "./board.js";
import { inOwnUnits } from "./datasets.js";
import { endingNotice } from "./endings.js";
import { lossChart } from "./losses.js";
import { inToolbar, more, tabsOf } from "./more.js";
import { questions, task } from "./task.js";

const ICONS = {
  Play: "M5 2.5v11l9-5.5z",
  Pause: "M4 3h2.5v10H4zM9.5 3H12v10H9.5z",
  Step: "M3.5 3.5v9L10 8zM12.5 3v10",
  Rewind: "M12.5 3.5v9L6 8zM3.5 3v10",
  Reset: "M13.5 8a5.5 5.5 0 1 1-1.8-4.1M12.2 1v3.4H8.8",
};

/** @type {(name: keyof typeof ICONS, title: string, act: () => void) => unknown} */
const button = (name, title, act) =>
  html`<button data-action=${name} title=${title || nothing} @click=${act}
    ><svg viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>${name}</button>`;

/** @param {Playground} app */
function playback(app) {
  const { isPlaying } = app.run;
  return html`${button(isPlaying ? "Pause" : "Play", "", () => app.play(!isPlaying))}
    ${button("Step", "Train for one epoch", () => app.step())}
    ${button("Rewind", "Back to the same starting weights", () => app.rewind())}
    ${app.allows("seed") ? button("Reset", "New random weights", () => app.reset()) : nothing}`;
}

/** @param {Playground} app */
function basics(app) {
  const toggle = () => {
    update(app, { more: !app.open.more, brush: undefined });
    reveal(() => app.root.querySelector(".drawer"));
  };
  return html`${inToolbar(app).map((path) => app.control(path))}
    <button class="more" ?hidden=${!tabsOf(app).length} aria-expanded=${Boolean(app.open.more)}
      @click=${toggle}>More</button>`;
}

/** @param {Playground} app */
function notice(app) {
  const shown = app.notice ?? endingNotice(app);
  if (!shown) return nothing;
  const { text, isProblem, actions = {} } = shown;
  // Any lines after the first are code.
  const [words, ...code] = text.split("\n");
  /** @param {() => void} [act] */
  const close = (act) => {
    if (app.notice) app.notice = undefined;
    else app.local.dismissed = app.run.ending;
    act?.();
    app.redraw();
  };
  return html`<div class=${isProblem ? "notice problem" : "notice"} role=${isProblem ? "alert" : "status"}>
    <span>${words}${code.length ? html`<pre>${code.join("\n")}</pre>` : nothing}</span>
    ${Object.entries(actions).map(([label, act]) => html`<button @click=${() => close(act)}>${label}</button>`)}
    <button @click=${() => close()}>Dismiss</button>
  </div>`;
}

/** @param {Playground} app */
function caption({ run }) {
  const { epoch, train_loss, test_loss, train_accuracy, test_accuracy } = run.frame;
  if (train_loss === null) return "There is nothing to train on yet. Paint some points.";
  const done = epoch ? count(epoch, "epoch") : count(run.checkpoint?.step ?? 0, "step");
  const when = run.isTrained ? `After ${done}` : "Before any training";
  if (run.data.target_range) {
    /** @param {number} loss */
    const error = (loss) => number(inOwnUnits(run.data, Math.sqrt(loss)) - inOwnUnits(run.data, 0));
    const test = test_loss === null ? "" : `, and ${error(test_loss)} on points it never saw`;
    const target = run.shown.dataset.target_name ?? "the target";
    return `${when}, the network’s root mean squared error in ${target} is ${error(train_loss)} on its training points${test}.`;
  }
  if (train_accuracy === null) {
    const test = test_loss === null ? "" : `, and ${number(test_loss, 2)} on points it never saw`;
    return `${when}, the network’s squared error is ${number(train_loss, 2)} on its training points${test}.`;
  }
  const test =
    test_accuracy === null ? "" : `, and ${percent(test_accuracy, 1)} of those it never saw`;
  return `${when}, the network gets ${percent(train_accuracy, 1)} of its training points right${test}.`;
}

/** @param {Playground} app */
export function screen(app) {
  const { run, view, open } = app;
  // The controls are drawn again only when they change, and not with every frame.
  const steady = [
    run.settings,
    view,
    app.width,
    open.more,
    open.group,
    open.brush,
    app.toHide,
    open.table,
  ];
  return html`${guard(steady, () => (app.allows("questions") ? questions(app) : nothing))}
    ${task(app)}
    <div class="controls toolbar">
      <div class="playback">
        ${guard([run.isPlaying, view], () => playback(app))}
        <span class="epoch"><small>Epoch</small>${(run.frame?.epoch ?? 0).toLocaleString("en-US")}</span>
      </div>
      ${guard(steady, () => basics(app))}
    </div>
    ${guard(steady, () => (open.more ? more(app) : nothing))}
    <div class="status">${notice(app)}</div>
    <div class="stage">${run.frame ? board(app) : nothing}</div>
    <p class="caption">${goalBadge(app.subject)} ${run.frame ? app.calmly(() => caption(app)) : nothing}</p>
    ${access(app, run.isPlaying || !run.frame, () => lossChart(app, app.width))}
    ${run.frame ? footer(app) : nothing}`;
}
