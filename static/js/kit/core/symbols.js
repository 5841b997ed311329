// Pointing at anything with a `data-symbol` lights up all else in its section that has the same.

export function linkSymbols() {
  /** @param {Event} event */
  const light = ({ target }) => {
    for (const lit of document.querySelectorAll("[data-lit]")) lit.removeAttribute("data-lit");
    const source = target instanceof Element ? target.closest("[data-symbol]") : null;
    const symbol = source?.getAttribute("data-symbol");
    if (!source || !symbol) return;
    const scope = source.closest("section") ?? document;
    for (const twin of scope.querySelectorAll(`[data-symbol="${CSS.escape(symbol)}"]`)) {
      twin.setAttribute("data-lit", "");
    }
  };
  document.addEventListener("pointerover", light);
  document.addEventListener("focusin", light);
}
