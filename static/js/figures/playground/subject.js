// The playground as the subject of a lesson's prediction or exercise.
/** @import {State} from "../../kit/core/types.js" */
/** @import {Playground} from "./controller.js" */
import { changed, valueAt, valuesAt } from "../../kit/core/state.js";
import { begin, sameSetting } from "./history.js";

/** Each judgment trains from the start. So during play one is due only when the epochs have grown by half. */
const GROWTH = 1.5;

export class PlaygroundSubject {
  /** @type {{label: string, outcome?: string} | undefined} */ goalVerdict;
  #app;

  /** @param {Playground} app */
  constructor(app) {
    this.#app = app;
    this.description = app.description;
    const { defaults, fields, settings } = app.description;
    const preset = app.presets[settings.preset]?.settings ?? {};
    const ofPreset = Object.keys(fields)
      .map((path) => [path, valueAt(preset, path)])
      .filter(([, value]) => value !== undefined);
    this.start = changed(defaults, { ...Object.fromEntries(ofPreset), ...settings });
  }

  get hasResult() {
    const { frame, isBehind, isOffline } = this.#app.run;
    return Boolean(frame) && !isBehind && !isOffline;
  }

  /** As many as the reader has played, unless the lesson says how many count. */
  get #epochs() {
    const { settings, controls } = this.description;
    if ("epochs" in settings && !controls?.includes("epochs")) return this.start.epochs;
    const { frame, isPlaying } = this.#app.run;
    const epoch = frame?.epoch ?? 0;
    const steps = Math.floor(Math.log(epoch) / Math.log(GROWTH));
    return isPlaying ? Math.floor(GROWTH ** steps) : epoch;
  }

  /** The settings on screen that differ from the lesson's. */
  get changedKeys() {
    const { run, defaults } = this.#app;
    return Object.keys(run.frame ? defaults : {}).filter(
      (key) => !sameSetting(key, valueAt(run.shown, key), this.start[key]),
    );
  }

  /** @returns {State} */
  get state() {
    const changes = valuesAt(this.#app.run.shown, this.changedKeys);
    return { ...this.start, ...changes, epochs: this.#epochs };
  }

  /** Start again, untrained, with these settings. @param {State} state */
  show(state) {
    const app = this.#app;
    const settings = Object.fromEntries(Object.keys(app.defaults).map((key) => [key, state[key]]));
    app.replacingData(settings.dataset, () => {
      app.play(false);
      app.run.restart(begin(/** @type {typeof app.defaults} */ (settings)));
    });
  }

  redraw() {
    this.#app.redraw();
  }
}
