// The deck's side of the presenter's window: it says where the slides are, and takes commands.
// The two share a channel that is named for the deck's visit, so either of them can be reloaded.
/** @import {Deck} from "./deck.js" */
/** @import {Slide} from "./slides.js" */
import { visitId } from "../kit/core/tab-storage.js";
import { neighbor, wordsOf } from "./slides.js";

/**
 * What the presenter's window shows.
 * @typedef {object} Prompt
 * @property {string} place Such as "3 / 12".
 * @property {string} title
 * @property {string} notes As HTML, from the page.
 * @property {string} nextPress What the clicker does next.
 * @property {{title: string, words: string}} [nextSlide]
 */

/** @typedef {"move" | "skip" | "restore" | "toggle" | "draw"} Command */

/** @param {string} visit */
export const channelOf = (visit) => new BroadcastChannel(`slides:${visit}`);

/** @param {Slide} slide */
const titleOf = ({ title }) => title.map(wordsOf).join("");

/** @param {Slide} slide */
function previewOf(slide) {
  const { text = [], withFigure, root } = slide;
  const blocks = [...text, ...withFigure].map((block) => block.querySelector(".question") ?? block);
  const figure = root ? [`Figure: ${root.ariaLabel}`] : [];
  return { title: titleOf(slide), words: [...blocks.map(wordsOf), ...figure].join("\n") };
}

/** @type {(deck: Deck) => Prompt} */
function promptOf(deck) {
  const { at, slide, slides, cover } = deck;
  const next = slides[at + 1];
  const onward = next ? "Go to the next slide" : neighbor(1) && "Go to the next chapter";
  const press = deck.stepWithinSlide(1)?.label ?? onward ?? "Nothing. This is the end.";
  return {
    place: `${at + 1} / ${slides.length}`,
    title: titleOf(slide),
    notes: [...slide.section.querySelectorAll(".notes")].map((note) => note.innerHTML).join(""),
    nextPress: cover ? "Show the slide again" : press,
    nextSlide: next && previewOf(next),
  };
}

export class Presenter {
  #channel = channelOf(visitId());

  /**
   * @param {Deck} deck
   * @param {AbortSignal} signal It ends with the presentation.
   */
  constructor(deck, signal) {
    this.deck = deck;
    this.signal = signal;
    /** @param {MessageEvent<[Command, never]>} message */
    this.#channel.onmessage = ({ data: [command, argument] }) => deck[command](argument);
    signal.addEventListener("abort", () => {
      this.#channel.postMessage(null);
      this.#channel.close();
    });
  }

  open() {
    open(`?notes=${visitId()}`, `notes-${visitId()}`, "popup,width=760,height=640");
  }

  inform() {
    if (!this.signal.aborted) this.#channel.postMessage(promptOf(this.deck));
  }
}
