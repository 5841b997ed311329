// The entry point of a figure's frame in a notebook. It opens the figure on the settings that
// Python holds, and tells Python what the reader sets.
/** @import {Playground} from "../figures/playground/controller.js" */
/** @import {Host, State} from "../kit/core/types.js" */
import { begin } from "../figures/playground/history.js";
import { mount } from "../kit/core/mount.js";
import { same } from "../kit/core/state.js";
import { linkSymbols } from "../kit/core/symbols.js";
import { filesIn } from "../kit/transport/api.js";
import { settingsFromPython, tellPython } from "../kit/transport/kernel.js";
import { transport } from "../kit/transport/transport.js";

const root = /** @type {HTMLElement} */ (document.querySelector("[data-figure]"));

/**
 * Each `open` resolves to a function that reads the settings on screen.
 * @typedef {(settings: State) => Promise<() => State>} Open
 */

/** @type {Open} */
async function openFigure(settings) {
  // On the lab's own data, a figure spells out some of what a null leaves to the experiment.
  const isOwnData = filesIn(settings).length > 0;
  const given = Object.entries(settings).filter(([, value]) => isOwnData || value !== null);
  const figure = /** @type {Host} */ (await mount(root, { changes: Object.fromEntries(given) }));
  return () => figure.body();
}

/** The playground opens on the network that the settings have trained. @type {Open} */
async function openPlayground(settings) {
  const { model } = await transport.run("playground", settings);
  const app = /** @type {Playground} */ (await mount(root));
  const past = { history: begin };
  const problem = await new Promise((done) => app.run.open({ load: model, past, done }));
  if (problem) app.warn(`The result's network could not be opened. ${problem}`);
  return () => (app.run.isTrained ? app.body() : { ...app.body(), epochs: 0 });
}

/** Every drawing writes the figure's `data-state`. @param {() => State} read */
function keepPythonTold(read) {
  let told = read();
  /** One at a time, so that a slow upload cannot put older settings last. @type {Promise<unknown>} */
  let telling = Promise.resolve();
  new MutationObserver(() => {
    const settings = read();
    if (same(settings, told)) return;
    told = settings;
    // A file that cannot be sent is reported by the figure, whose run needs it too.
    telling = telling.then(() => tellPython(settings)).catch(() => {});
  }).observe(root, { attributeFilter: ["data-state"] });
}

new ResizeObserver(() => parent.postMessage({ height: document.body.offsetHeight }, "*")).observe(
  document.body,
);
linkSymbols();
settingsFromPython()
  .then(root.dataset.figure === "playground" ? openPlayground : openFigure)
  .then(keepPythonTold, (error) => {
    root.dataset.state = "error";
    root.textContent = `This figure could not be opened. ${error.message}`;
  });
