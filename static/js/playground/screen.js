// The playground from top to bottom.
/** @import {Playground} from "./playground.js" */

import { guard, html, nothing } from "../../vendor/draw.js";
import { access } from "../kit/access.js";
import { NARROW } from "../kit/chart.js";
import { clamp } from "../kit/drag.js";
import { footer } from "../kit/footer.js";
import { count, number, percent } from "../kit/format.js";
import { update } from "../kit/panels.js";
import { same } from "../kit/state.js";
import { diagram } from "./diagram.js";
import { inspector } from "./inspector.js";
import { lossChart } from "./losses.js";
import { inToolbar, more, tabsOf } from "./more.js";
import { output } from "./output.js";
import { scores } from "./scores.js";
import { leastWidth } from "./wiring.js";

const GAP = 28;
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
function transport(app) {
  const { isPlaying } = app.run;
  return html`${button(isPlaying ? "Pause" : "Play", "", () => app.play(!isPlaying))}
    ${button("Step", "Train for one epoch", () => app.step())}
    ${button("Rewind", "Back to the same starting weights", () => app.rewind())}
    ${app.allows("seed") ? button("Reset", "New random weights", () => app.reset()) : nothing}`;
}

/** @param {Playground} app */
function basics(app) {
  const toggle = () => update(app, { more: !app.open.more, brush: undefined });
  return html`${inToolbar(app).map((path) => app.control(path))}
    <button class="more" ?hidden=${!tabsOf(app).length} aria-expanded=${Boolean(app.open.more)}
      @click=${toggle}>More</button>`;
}

/** @param {Playground} app */
const questions = (app) =>
  html`<div class="tries">${Object.entries(app.lessons.presets).map(
    ([name, { question }]) =>
      html`<button class="try" aria-pressed=${app.view.preset === name}
        @click=${() => app.pose(app.view.preset === name ? null : name)}>${question}</button>`,
  )}</div>`;

/** @param {Playground} app */
function lesson(app) {
  const { challenge, run } = app;
  const standing = run.frame?.challenge;
  if (challenge && standing) {
    const best = app.best[run.shown.challenge];
    return html`<b>${challenge.text}</b> Reach ${percent(challenge.goal)} on 2,000 fresh points.
      <strong class="verdict" data-outcome=${standing.passed ? "holds" : "unclear"}
        >${percent(standing.accuracy, 1)} with ${count(standing.used, challenge.measure)}</strong>
      ${best === undefined ? "" : `Your best: ${count(best, challenge.measure)}.`}
      ${app.allows("challenges") ? html`<button class="link" @click=${() => app.attempt(null)}>Leave</button>` : nothing}`;
  }
  const preset = app.lessons.presets[app.view.preset];
  if (!preset) {
    const task = run.data?.classes === 0 ? "the height of each point" : "to tell the colors apart";
    return `Press Play, and the network learns ${task}. Each small square shows one unit’s answer.`;
  }
  const { text, remedy, changes, answer } = preset;
  const isDone = Object.keys(changes).every((key) => same(run.settings[key], changes[key]));
  if (!Object.keys(changes).every((key) => app.allows(key))) return `${text} Press Play.`;
  const act = () => {
    if (isDone) return app.pose(app.view.preset);
    app.set(changes, { restart: true });
    app.play(true);
  };
  return html`${isDone ? answer : `${text} Press Play. Then:`}
    <button class="link" @click=${act}>${isDone ? "Start again" : remedy}</button>`;
}

/** @param {Playground} app */
function notice(app) {
  if (app.run.isOffline) {
    const kept = app.run.frame
      ? "Your model is safe on this page, and will carry on"
      : "It will start";
    return html`<div class="notice" role="status">The server cannot be reached. ${kept} when the
      server is back.</div>`;
  }
  if (!app.notice) return nothing;
  const { text, isProblem, actions = {} } = app.notice;
  /** @param {() => void} [act] */
  const close = (act) => {
    app.notice = undefined;
    act?.();
    app.redraw();
  };
  return html`<div class=${isProblem ? "notice problem" : "notice"} role=${isProblem ? "alert" : "status"}>
    <span>${text}</span>
    ${Object.entries(actions).map(([label, act]) => html`<button @click=${() => close(act)}>${label}</button>`)}
    <button @click=${() => close()}>Dismiss</button>
  </div>`;
}

/** @param {Playground} app */
function stage(app) {
  const { run } = app;
  const width = Math.max(app.width, 260);
  const isStacked = width < NARROW;
  const spare = width - GAP - leastWidth(run.shown.hidden.length + 1);
  const beside = clamp(Math.min(0.37 * width, spare), 320, 420);
  const size = Math.floor(isStacked ? Math.min(width, 460) : beside);
  const room = isStacked ? width : width - size - GAP;
  const inputs = app.open.more && app.allows("features") ? 7 : run.shown.features.length;
  const rows = Math.min(8, Math.max(inputs, run.data.classes, ...run.shown.hidden));
  const height = isStacked ? clamp(62 * rows, 170, 384) : Math.max(48 * rows, size - 20);
  return html`<div class="board" ?data-stacked=${isStacked}>
    ${diagram(app, room, height)} ${output(app, size)} ${inspector(app, isStacked)}
    ${app.calmly(() => html`${lossChart(app, room)} ${scores(app)}`)}
  </div>`;
}

/** @param {Playground} app */
function caption({ run }) {
  const { epoch, train_loss, test_loss, train_accuracy, test_accuracy } = run.frame;
  if (train_loss === null) return "There is nothing to train on yet. Paint some points.";
  const done = epoch ? count(epoch, "epoch") : count(run.checkpoint?.step ?? 0, "step");
  const when = run.isTrained ? `After ${done}` : "Before any training";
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
    app.lessons,
    app.width,
    open.more,
    open.group,
    open.brush,
    open.hiding,
    open.table,
  ];
  return html`${guard(steady, () => (app.allows("questions") ? questions(app) : nothing))}
    <p class="lesson">${lesson(app)}</p>
    <div class="controls toolbar">
      <div class="playback">
        ${guard([run.isPlaying, view], () => transport(app))}
        <span class="epoch"><small>Epoch</small>${(run.frame?.epoch ?? 0).toLocaleString("en-US")}</span>
      </div>
      ${guard(steady, () => basics(app))}
    </div>
    ${guard(steady, () => (open.more ? more(app) : nothing))}
    <div class="status">${notice(app)}</div>
    <div class="stage">${run.frame ? stage(app) : nothing}</div>
    <p class="caption">${run.frame ? app.calmly(() => caption(app)) : nothing}</p>
    ${access(app, run.isPlaying || !run.frame, () => lossChart(app, app.width))}
    ${run.frame ? footer(app) : nothing}`;
}
