// Making a slide's text fit the screen: in smaller type, and failing that on several pages.

/** In pixels, before the slide is magnified. The last can still be read from the back of a room. */
const SIZES = [33, 30, 27, 24];
const PAGE_GAP = 100;

export class TextFit {
  pages = 1;
  #observer;

  /**
   * @param {HTMLElement} flow It holds the text, and is no higher than the room that there is.
   * @param {() => void} repaged Called when a late formula or image has changed the number of pages.
   */
  constructor(flow, repaged) {
    this.flow = flow;
    this.blocks = /** @type {HTMLElement[]} */ ([...flow.children]);
    this.sheet = /** @type {HTMLElement} */ (flow.parentElement);
    const refit = () => {
      const before = this.pages;
      if (this.blocks.every((block) => block.parentElement === flow)) this.#fit();
      if (this.pages !== before) repaged();
    };
    this.#observer = new ResizeObserver(() => requestAnimationFrame(refit));
    for (const element of [this.sheet, ...this.blocks]) this.#observer.observe(element);
    this.#fit();
  }

  end() {
    this.#observer.disconnect();
    this.flow.removeAttribute("style");
    for (const block of this.blocks) block.style.zoom = "";
  }

  /** @param {number} page */
  turnTo(page) {
    this.flow.scrollLeft = page * (this.flow.clientWidth + PAGE_GAP);
  }

  #fit() {
    const { flow, sheet, blocks } = this;
    const { scrollLeft } = flow;
    flow.removeAttribute("style");
    const fits = SIZES.some((size) => {
      sheet.style.fontSize = `${size}px`;
      // A formula or a table cannot wrap, so one that is too wide shrinks by itself.
      for (const block of blocks) {
        block.style.zoom = "";
        const share = flow.clientWidth / block.scrollWidth;
        if (share < 0.99) block.style.zoom = String(share);
      }
      return flow.scrollHeight <= flow.clientHeight + 1;
    });
    // The pages are columns, side by side and each as wide as the screen.
    const { clientWidth: width, clientHeight: height } = flow;
    if (!fits)
      flow.style.cssText = `height: ${height}px; columns: ${width}px; column-gap: ${PAGE_GAP}px`;
    this.pages = fits ? 1 : Math.round((flow.scrollWidth + PAGE_GAP) / (width + PAGE_GAP));
    flow.scrollLeft = scrollLeft;
  }
}
