// How far a reader has come: at the end of a lesson, where they can hand it in, and in the contents.
/** @import {Answers} from "./answers.js" */
import { html, nothing } from "../../vendor/draw.js";
import { mayDiscard } from "../kit/controls/dialog.js";
import { count } from "../kit/core/format.js";
import { download } from "../kit/sharing/share.js";
import { answersTo, forget } from "./answers.js";
import { addPart, follow } from "./blocks.js";
import { handIn } from "./hand-in.js";

/** @typedef {{lesson: string, predictions: string[], exercises: string[]}} Questions By their ids. */

/** The answers to the questions that the lesson still has. @type {(questions: Questions) => Answers} */
function answersFor({ lesson, predictions, exercises }) {
  const answers = answersTo(lesson);
  /** @type {<T>(given: Record<string, T>, ids: string[]) => Record<string, T>} */
  const only = (given, ids) =>
    Object.fromEntries(Object.entries(given).filter(([id]) => ids.includes(id)));
  return {
    predictions: only(answers.predictions, predictions),
    exercises: only(answers.exercises, exercises),
  };
}

/** @param {Questions} questions */
const isBegun = (questions) =>
  Object.values(answersFor(questions)).some((given) => Object.keys(given).length);

/** @param {Questions} questions */
function tally(questions) {
  const { predictions, exercises } = answersFor(questions);
  /** @type {(done: boolean[], noun: string, verb: string) => unknown} */
  const row = (done, noun, verb) =>
    done.length
      ? html`<span class="tally">${done.map((isDone) => html`<i ?data-done=${isDone}></i>`)}
          ${done.filter(Boolean).length} of ${count(done.length, noun)} ${verb}</span> `
      : nothing;
  const made = questions.predictions.map((id) => (predictions[id]?.guess ?? null) !== null);
  const met = questions.exercises.map((id) => Boolean(exercises[id]?.met));
  return [row(made, "prediction", "made"), row(met, "exercise", "met")];
}

/** @type {(all: Questions[], label: string) => unknown} */
function clearButton(all, label) {
  const clear = async () => {
    if (!(await mayDiscard("your guesses and progress", "this browser"))) return;
    for (const { lesson } of all) forget(lesson);
  };
  return html`<button type="button" class="quiet" ?disabled=${!all.some(isBegun)} @click=${clear}
    >${label}</button>`;
}

/** @type {(lastSection: Element, questions: Questions) => void} */
export function addHandIn(lastSection, questions) {
  /** @param {SubmitEvent} event */
  const save = (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    const name = String(form.get("name")).trim();
    const fileName = `${questions.lesson.split("/").at(-1)} ${name}`.replace(
      /[^\p{L}\p{N}]+/gu,
      "-",
    );
    download(handIn(questions.lesson, name, answersFor(questions)), `${fileName}.json`);
  };
  const part = Object.assign(document.createElement("div"), { className: "lesson-tools hand-in" });
  lastSection.after(part);
  follow(
    part,
    () => html`<p class="kicker">Your answers</p>
      <p>${tally(questions)}</p>
      <form @submit=${save}>
        <input name="name" required pattern=".*\\S.*" maxlength="80" autocomplete="name"
          aria-label="Your name" placeholder="Your name">
        <button class="button">Download my answers</button>
        ${clearButton([questions], "Clear my answers")}
      </form>
      <p>They stay in this browser. To hand them in, send the file to your teacher.</p>`,
  );
}

/** @param {HTMLElement[]} entries The lessons in the contents. */
export function addToContents(entries) {
  const all = entries.map((entry) => {
    const { lesson = "", predictions = "", exercises = "" } = entry.dataset;
    const [asked, set] = [predictions, exercises].map((ids) => ids.split(" ").filter(Boolean));
    const questions = { lesson, predictions: asked, exercises: set };
    const part = addPart(entry.querySelector("a") ?? entry, "progress");
    follow(part, () => (isBegun(questions) ? tally(questions) : nothing));
    return questions;
  });
  const part = Object.assign(document.createElement("div"), { className: "lesson-tools" });
  entries.at(-1)?.parentElement?.after(part);
  follow(part, () => (all.some(isBegun) ? clearButton(all, "Clear all my answers") : nothing));
}
