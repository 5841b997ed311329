// Above the toolbar: the questions, and the line that says what to do or how a challenge stands.
/** @import {Standing} from "../../../types/api.js" */
/** @import {Playground} from "./controller.js" */
import { html, nothing } from "../../../vendor/draw.js";
import { count, percent } from "../../kit/core/format.js";
import { same, valueAt } from "../../kit/core/state.js";

/** @param {Playground} app */
export const questions = (app) =>
  html`<div class="tries">${Object.entries(app.presets).map(
    ([name, { question }]) =>
      html`<button class="try" aria-pressed=${app.view.preset === name}
        @click=${() => app.pose(app.view.preset === name ? null : name)}>${question}</button>`,
  )}</div>`;

/** Rounded down, so that a miss never reads as the goal. @param {number} share */
const atLeast = (share) => percent(Math.floor(1000 * share + 1e-6) / 1000, 1);

/** @type {(app: Playground, standing: Standing) => string} */
function verdict({ challenge, run }, { accuracy, passed, used, pending, epoch_limit }) {
  const score = `${atLeast(accuracy)} with ${count(used, challenge.measure)}`;
  if (passed) return `Passed: ${score}`;
  if (pending) return "Running these settings again from the seed…";
  return run.frame.epoch > epoch_limit
    ? `Not passed in the ${count(epoch_limit, "epoch")} that count`
    : `Not passed yet: at best ${score}`;
}

/** @type {(app: Playground, standing: Standing) => unknown} */
function challengeLine(app, standing) {
  const { challenge, run } = app;
  const best = app.best[run.shown.challenge ?? ""];
  const leave = html`<button class="link" @click=${() => app.attempt(null)}>Leave</button>`;
  return html`<b>${challenge.text}</b> Reach ${percent(challenge.goal)} on 2,000 fresh points.
    <strong class="verdict" data-outcome=${standing.passed ? "holds" : "unclear"}
      >${verdict(app, standing)}</strong>
    ${best === undefined ? "" : `Your best: ${count(best, challenge.measure)}.`}
    ${app.allows("challenges") ? leave : nothing}`;
}

/** @param {Playground} app */
function instruction(app) {
  const { run } = app;
  if (app.challenge && run.frame?.challenge) return challengeLine(app, run.frame.challenge);
  const preset = app.presets[app.view.preset];
  if (!preset) {
    const target = run.shown.dataset.target_name ?? "height";
    const aim =
      run.data?.classes === 0 ? `the ${target} of each point` : "to tell the colors apart";
    return `Press Play, and the network learns ${aim}. Each small square shows one unit’s answer.`;
  }
  const { text, remedy, changes, answer } = preset;
  const isDone = Object.keys(changes).every((key) =>
    same(valueAt(run.settings, key), changes[key]),
  );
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
export function task(app) {
  const whose = !app.isAlone ? "lesson’s" : app.view.hide.length ? "teacher’s" : "link’s";
  const back = html`<button class="link set-up" @click=${() => app.backToSetUp()}
    >Back to the ${whose} set-up</button>`;
  return html`<p class="task">${instruction(app)} ${app.hasSetUp ? back : nothing}</p>`;
}
