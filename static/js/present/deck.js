// Present mode: the page's figures one at a time, each after its question.
/** @import {Host} from "../kit/core/types.js" */
import { render } from "../../vendor/draw.js";
import { announce } from "../kit/access/speech.js";
import { writeAddress } from "../kit/core/history.js";
import { mount } from "../kit/core/mount.js";
import { withQuery } from "../kit/core/state.js";
import { connection } from "../kit/transport/connection.js";
import { fetchChapter, showChapter } from "./chapters.js";
import { Fit } from "./fit.js";
import { listen } from "./keys.js";
import { screen } from "./screen.js";
import { borrow, neighbor, slides } from "./slides.js";
import { partsOf, step } from "./steps.js";

/** @type {Deck | undefined} */
let deck;

/** @param {string} start A figure's name, or "last". Anything else starts at the first. */
export function present(start) {
  if (!deck?.element.isConnected && slides().length) deck = new Deck(start);
}

/** @param {string} [present] The figure that is presented, if any. */
const noteInAddress = (present) =>
  writeAddress(withQuery(location.href, "", ["present"], { present }));

export class Deck {
  slides = slides();
  element = Object.assign(document.createElement("main"), { className: "deck", tabIndex: -1 });
  at = -1;
  isRevealed = false;
  /** Which part of a picture that takes several screens is showing. */
  part = 0;
  /** What covers the slide. @type {"" | "qr" | "keys" | "blank"} */ cover = "";
  /** @type {Host | undefined} */ figure;
  /** @type {Fit | undefined} */ #fit;
  /** @type {(() => void)[]} */ #loans = [];
  #listening = new AbortController();
  /** Counts the teacher's moves, so that a chapter that arrives late does not undo a later one. */
  #moves = 0;

  /** @param {string} start */
  constructor(start) {
    const { signal } = this.#listening;
    document.body.append(this.element);
    listen(this, signal);
    addEventListener("resize", () => this.#fillWindow(), { signal });
    connection.addEventListener("change", () => this.draw(), { signal });
    this.#fillWindow();
    if (start === "last") {
      this.go(this.slides.length - 1, true);
    } else {
      const named = this.slides.findIndex(({ name }) => name === start);
      this.go(Math.max(0, named));
    }
  }

  get slide() {
    return this.slides[this.at];
  }

  /** @type {(at: number, isRevealed?: boolean) => Promise<void>} */
  async go(at, isRevealed = false) {
    this.#giveBack();
    Object.assign(this, { at, isRevealed, part: 0, cover: "" });
    const { slide } = this;
    this.draw();
    /** @param {string} selector */
    const place = (selector) => /** @type {Element} */ (this.element.querySelector(selector));
    const loans = [
      borrow(slide.root, place(":scope > .slide")),
      ...slide.prompt.map((each) => borrow(each, place(".asking > .prompt"))),
    ];
    this.#loans = loans;
    this.focus();
    noteInAddress(slide.name);
    const figure = await mount(slide.root);
    if (this.#loans !== loans || !figure) return;
    this.figure = figure;
    this.#fit = new Fit(figure);
    this.draw();
  }

  /** @param {1 | -1} way */
  move(way) {
    this.#moves++;
    if (this.cover) return this.toggle(this.cover);
    this.focus();
    const hasPart = partsOf(this.slide.name)[this.part + way];
    if (this.isRevealed && hasPart) return this.showPart(this.part + way);
    if (this.isRevealed && this.figure && step(this.figure, way)) return;
    if (this.isRevealed === way < 0) {
      this.isRevealed = way > 0;
      if (this.isRevealed) announce(this.slide.root.querySelector(".caption")?.textContent ?? "");
      return this.draw();
    }
    this.skip(way, way < 0);
  }

  /** @param {number} part */
  showPart(part) {
    this.part = part;
    this.draw();
    this.#fit?.afresh();
  }

  /** To the next or previous figure, in this chapter or its neighbor. @param {1 | -1} way */
  async skip(way, isRevealed = false) {
    const move = ++this.#moves;
    if (this.slides[this.at + way]) return this.go(this.at + way, isRevealed);
    const href = neighbor(way);
    if (!href) return;
    const chapter = await fetchChapter(href);
    if (move !== this.#moves || !this.element.isConnected) return;
    this.#giveBack();
    showChapter(chapter);
    this.slides = slides();
    this.go(way > 0 ? 0 : this.slides.length - 1, isRevealed);
  }

  restore() {
    this.figure?.restore();
    if (this.cover) this.toggle(this.cover);
  }

  /** @param {Deck["cover"]} cover */
  toggle(cover) {
    this.cover = this.cover === cover ? "" : cover;
    this.draw();
    this.focus();
  }

  fullScreen(isWanted = !document.fullscreenElement) {
    if (!document.fullscreenEnabled || isWanted === Boolean(document.fullscreenElement)) return;
    const change = isWanted
      ? document.documentElement.requestFullscreen()
      : document.exitFullscreen();
    change.catch(() => {}); // If the browser refuses, the slides still fill its window.
  }

  leave() {
    const { root } = this.slide;
    this.#listening.abort();
    this.element.remove();
    this.#giveBack();
    this.fullScreen(false);
    noteInAddress();
    root.scrollIntoView({ block: "center" });
    /** @type {HTMLElement | null} */
    const button = root.querySelector("[data-presents]");
    button?.focus({ preventScroll: true });
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  draw() {
    this.element.toggleAttribute("data-revealed", this.isRevealed);
    this.element.dataset.part = String(this.part);
    render(screen(this), this.element);
    this.figure?.setHidden?.(!this.isRevealed || Boolean(this.cover));
  }

  #giveBack() {
    for (const giveBack of this.#loans) giveBack();
    this.#fit?.end();
    this.figure?.setHidden?.(false);
    this.#loans = [];
    this.figure = this.#fit = undefined;
  }

  /** A slide is laid out 720 px high or more, and magnified to the window. */
  #fillWindow() {
    const scale = Math.min(innerWidth / 1100, innerHeight / 720);
    this.element.style.setProperty("--magnified", String(scale));
  }
}
