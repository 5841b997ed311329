// The entry point of every page: each figure is loaded as it nears the viewport.
import { Figure } from "./kit/figure.js";
import { linkSymbols } from "./kit/symbols.js";

/** @param {HTMLElement} root */
async function mount(root) {
  try {
    const module = await import(`./figures/${root.dataset.figure}.js`);
    // A figure that is not one request and one answer brings its own `mount`.
    if (module.mount) await module.mount(root);
    else new Figure(root, module.default);
  } catch {
    root.dataset.state = "error";
    const notice = /** @type {HTMLElement} */ (root.querySelector(".placeholder"));
    notice.textContent = "This figure could not be loaded. Check the server, then reload the page.";
  }
}

const nearby = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearby.unobserve(target);
      mount(/** @type {HTMLElement} */ (target));
    }
  },
  { rootMargin: "600px 0px" },
);
for (const root of document.querySelectorAll("[data-figure]")) nearby.observe(root);

if (document.querySelector(".math")) import("./kit/math.js").then((math) => math.typesetProse());
linkSymbols();
