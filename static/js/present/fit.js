// Making a figure's picture as large as its slide allows.
// Its text has a fixed size, so the narrower it is drawn, the more it can be magnified. But narrow
// pictures grow tall. So a few widths are tried, with the controls beside and below.
/** @import {Host} from "../kit/core/types.js" */
import { drawAt } from "../kit/core/drawing-width.js";

const WIDTHS = [720, 780, 820, 860, 900, 960, 1020, 1100, 1240];
const LAYOUTS = ["below", "beside"];
/** A picture that has changed size by more than this share is worth another search. */
const SLACK = 0.08;
const LAST_RESORT = 0.01;

export class Fit {
  #listening = new AbortController();
  #observer = new ResizeObserver(() => requestAnimationFrame(() => this.#update()));
  /** The picture's height and its cell's size at the last search. @type {number[]} */
  #searched = [];
  #isHeld = false;

  /** @param {Host} figure */
  constructor(figure) {
    this.figure = figure;
    const { root } = figure;
    this.stage = /** @type {HTMLElement} */ (root.querySelector(".stage"));
    /** The notices' layer covers exactly the cell that the picture has. */
    this.cell = /** @type {HTMLElement} */ (root.querySelector(".status"));
    root.dataset.layout = LAYOUTS[0];
    for (const element of [this.stage, this.cell, ...root.querySelectorAll(".caption")])
      this.#observer.observe(element);
    // Nothing may move under a finger that is dragging.
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      const hold = () => {
        this.#isHeld = type === "pointerdown";
        requestAnimationFrame(() => this.#update());
      };
      addEventListener(type, hold, { signal: this.#listening.signal, capture: true });
    }
    this.#update();
  }

  end() {
    this.#listening.abort();
    this.#observer.disconnect();
    this.stage.removeAttribute("style");
    delete this.figure.root.dataset.layout;
    drawAt(this.figure);
  }

  afresh() {
    this.#searched = [];
    this.#update();
  }

  get #sizes() {
    return [this.stage.offsetHeight, this.cell.offsetWidth, this.cell.offsetHeight];
  }

  get #scale() {
    const [height, cellWidth, cellHeight] = this.#sizes;
    return Math.min(cellWidth / this.stage.offsetWidth, cellHeight / height);
  }

  /** Whether the caption and the controls are too much for their places. */
  get #overflows() {
    const { root } = this.figure;
    const parts = /** @type {HTMLElement[]} */ ([...root.children]);
    return parts.some(
      (part) => part !== this.stage && part.offsetTop + part.offsetHeight > root.clientHeight + 1,
    );
  }

  /** Whether the playground's network is too wide for the width that it was given. */
  get #scrolls() {
    const scroller = this.stage.querySelector(".scroller");
    return scroller !== null && scroller.scrollWidth > scroller.clientWidth + 1;
  }

  async #update() {
    if (this.#isHeld || this.#listening.signal.aborted) return;
    if (!this.figure.root.hasAttribute("data-drawn")) return;
    const isClose = this.#sizes.every(
      (size, at) => Math.abs(size / this.#searched[at] - 1) < SLACK,
    );
    if (!isClose || this.#overflows || this.#scrolls) await this.#search();
    this.stage.style.scale = String(this.#scale);
  }

  async #search() {
    const { root } = this.figure;
    let best = { scale: -1, width: 0, layout: "" };
    const narrowest = Number(getComputedStyle(root).getPropertyValue("--narrowest"));
    for (const width of WIDTHS.filter((each) => each >= narrowest)) {
      await this.#draw(width);
      for (const layout of LAYOUTS) {
        root.dataset.layout = layout;
        const scale = this.#scale * (this.#overflows || this.#scrolls ? LAST_RESORT : 1);
        // A wider drawing has more air, so it wins a near tie.
        if (scale >= 0.98 * best.scale)
          best = { scale: Math.max(scale, best.scale), width, layout };
      }
    }
    root.dataset.layout = best.layout;
    await this.#draw(best.width);
    this.#searched = this.#sizes;
  }

  /** @param {number} width */
  #draw(width) {
    this.stage.style.width = `${width}px`;
    return drawAt(this.figure, width);
  }
}
