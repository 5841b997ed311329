// The playground's state, and everything that a reader can do to it.
/** @import {Changes, Description, Schema, State} from "../kit/types.js" */
import { guard, render } from "../../vendor/draw.js";
import { control } from "../kit/controls.js";
import { followWidth } from "../kit/drawing-width.js";
import { hosts } from "../kit/mount.js";
import { changed, same, valueAt } from "../kit/state.js";
import { explainEnding } from "./endings.js";
import { fieldsFrom, STARTING_VIEW } from "./fields.js";
import { saveModel } from "./files.js";
import { DARK } from "./heat.js";
import { addressOf, handoutsOf, linkTo, openLink } from "./link.js";
import { outputsFor } from "./paint.js";
import { LiveRun } from "./run.js";
import { screen } from "./screen.js";

const ADDRESS_DELAY_MS = 300;
const READING_MS = 125;
/** These take effect on the weights as they are. Any other setting starts the run again. */
const MID_RUN = /^(learning_rate|batch_size|l1|l2|weight_decay|drop|stop_\w+)$/;
/** A longer run is handed to the API as its weights, since repeating it may cost too much. */
const REPEATABLE_EPOCHS = 2000;

export class Playground {
  /** What is shown, as opposed to what is trained. Links keep it. @type {State} */ view =
    STARTING_VIEW;
  /** What no link keeps, such as a hover. @type {State} */ local = {};
  /** Which panels and tools are open. @type {State} */ open = {};
  /** The best result in each challenge. @type {Record<string, number>} */ best = {};
  /** @type {{text: string, isProblem?: boolean, actions?: Record<string, () => void>} | undefined} */
  notice;
  isAlone = true;
  width = 0;
  #opening = location.search;
  #paintIsDue = false;
  #addressTimer = 0;
  /** @type {State | undefined} */ #body;

  /**
   * @param {HTMLElement} root
   * @param {{presets: State, challenges: State}} lessons
   */
  constructor(root, lessons) {
    this.root = root;
    this.lessons = lessons;
    /** @type {Description} */
    this.description = JSON.parse(root.querySelector("script")?.textContent ?? "");
    const { version, network, checkpoint, changes, epochs, ...defaults } =
      this.description.defaults;
    /** @type {State} */
    this.defaults = defaults;
    this.fields = fieldsFrom(this.description.fields);
    this.run = new LiveRun(defaults, {
      view: () => {
        const { first, probe, gradients } = this.view;
        return { first, probe, gradients, focus: this.focus };
      },
      speed: () => this.view.speed,
      changed: () => this.#follow(),
      ended: (frame) => explainEnding(this, frame),
      refused: (problem) => this.warn(problem),
    });
    followWidth(this);
    hosts.set(root, this);
    root.replaceChildren();
    DARK.addEventListener("change", this.redraw);
    if (this.#opening) openLink(this, this.#opening);
    this.redraw();
  }

  /** The unit, input or edge that is pointed at or selected. */
  get attention() {
    return this.local.hover ?? this.local.selected;
  }

  /** The hidden unit to enlarge. @returns {number[] | null} */
  get focus() {
    const { layer, unit, source } = this.attention ?? {};
    return layer < this.run.settings.hidden.length && source === undefined ? [layer, unit] : null;
  }

  get brush() {
    return this.challenge ? undefined : this.open.brush;
  }

  get challenge() {
    return this.lessons.challenges[this.run.settings.challenge];
  }

  get link() {
    return linkTo(this);
  }

  get handouts() {
    return handoutsOf(this);
  }

  /** The API request that arrives at what is on screen. It holds still during play. */
  body() {
    const { shown, frame, checkpoint, isAltered, isPlaying } = this.run;
    if (!isPlaying || !this.#body) {
      const { epochs } = this.description.defaults;
      this.#body =
        isAltered || frame.epoch > REPEATABLE_EPOCHS
          ? { ...shown, checkpoint, epochs: this.run.isTrained ? 0 : epochs }
          : { ...shown, epochs: frame.epoch || epochs };
    }
    return this.#body;
  }

  /** @param {string} key Whether neither a teacher's link nor a challenge has taken it away. */
  allows(key) {
    return !this.view.hide.includes(key) && !(key in (this.challenge?.rules ?? {}));
  }

  /** @param {string} path */
  control(path) {
    /** @type {Schema} */
    const schema = this.fields[path];
    const isView = path in STARTING_VIEW;
    const state = isView ? this.view : this.run.settings;
    const when = schema["x-when"];
    const owner = when ? path.replace(/[^.]*$/, when.field) : path;
    if (when && !when.values.includes(valueAt(state, owner))) return undefined;
    if (!this.allows(owner.split(".")[0])) return undefined;
    const isMixed = path === "activation" && state.layer_activations;
    const options = isMixed ? { ...schema, enum: ["by layer", ...schema.enum] } : schema;
    return control(options, isMixed ? "by layer" : valueAt(state, path), (value) =>
      isView ? this.show({ [path]: value }) : this.set({ [path]: value }),
    );
  }

  /** @type {(changes: Changes, options?: {restart?: boolean}) => void} */
  set(changes, { restart } = {}) {
    const settings = changed(this.run.settings, changes);
    const keys = Object.keys(changes);
    if (
      !keys.includes("layer_activations") &&
      ("activation" in changes || !same(settings.hidden.length, settings.layer_activations?.length))
    ) {
      settings.layer_activations = null;
    }
    if (settings.dataset.test && ("test_share" in changes || "data_seed" in changes)) {
      settings.dataset = { ...settings.dataset, test: null };
    }
    this.notice = undefined;
    if (!restart && keys.every((key) => MID_RUN.test(key))) return this.run.adjust(settings);
    this.local.selected = undefined;
    if ("dataset" in changes) this.view = { ...this.view, probe: null, preset: null };
    this.run.restart(settings);
  }

  /** @param {State} dataset Training goes on over the new points, if the outputs still fit. */
  repaint(dataset) {
    const { settings, data } = this.run;
    const fits = data.classes && outputsFor(dataset) === outputsFor(settings.dataset);
    // Otherwise the points that are held out would vanish as they are painted.
    if (!this.view.show_test) this.view = { ...this.view, show_test: true };
    if (fits) this.run.adjust({ ...settings, dataset });
    else this.set({ dataset });
  }

  /** @param {State} changes To the view. */
  show(changes) {
    this.view = { ...this.view, ...changes };
    this.run.refresh();
  }

  /** @param {State} changes To what is pointed at or selected. */
  look(changes) {
    if (Object.keys(changes).every((key) => same(changes[key], this.local[key]))) return;
    const before = this.focus;
    Object.assign(this.local, changes);
    if (!same(before, this.focus)) this.run.refresh();
    this.redraw();
  }

  /** @param {State | undefined} target Selecting it again lets it go. */
  select(target) {
    this.look({ selected: same(target, this.local.selected) ? undefined : target });
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    this.notice = undefined;
    this.run.play(isPlaying);
  }

  step() {
    this.notice = undefined;
    this.run.step();
  }

  rewind() {
    this.play(false);
    this.run.restart(this.run.settings, this.run.timeline.start);
  }

  reset() {
    this.play(false);
    this.set({ seed: this.run.settings.seed + 1 });
  }

  /** Clear away what belonged to the last model. @param {State} [view] */
  begin(view) {
    Object.assign(this.local, { selected: undefined, hover: undefined });
    this.show({ preset: null, probe: null, first: [], ...view });
  }

  /** @param {string | null} name A preset, or null for the defaults. */
  pose(name) {
    const { settings, gradients = false } = this.lessons.presets[name ?? ""] ?? {};
    this.play(false);
    this.run.restart({ ...this.defaults, ...settings });
    this.local.pinned = undefined;
    this.begin({ preset: name, gradients });
  }

  /** Back to the question that was chosen here, or else to the link that opened the page. */
  restore() {
    const { preset } = this.view;
    const isChosen = preset && preset !== new URLSearchParams(this.#opening).get("preset");
    this.view = { ...STARTING_VIEW, hide: this.view.hide };
    this.pose(preset);
    if (!isChosen) openLink(this, this.#opening);
  }

  /** @param {string | null} challenge */
  attempt(challenge) {
    if (!challenge) return this.run.adjust({ ...this.run.settings, challenge });
    const { start, rules } = this.lessons.challenges[challenge];
    this.play(false);
    this.run.restart({ ...this.defaults, ...start, ...rules, challenge });
    this.local.pinned = undefined;
    this.begin({ gradients: false });
  }

  pin() {
    const { shown, frame, timeline, data } = this.run;
    if (this.local.pinned) return this.look({ pinned: undefined });
    const { train_loss, test_loss, train_accuracy, test_accuracy, picture } = frame;
    this.local.pinned = {
      settings: shown,
      scores: { train_loss, test_loss, train_accuracy, test_accuracy },
      losses: timeline.losses.filter(([epoch]) => epoch <= frame.epoch),
      maps: picture.maps,
      bounds: data.bounds,
    };
    this.rewind();
  }

  /** @type {(text: string, actions?: Record<string, () => void>) => void} */
  say(text, actions) {
    this.notice = { text, actions };
    this.redraw();
  }

  /** @type {(text: string, actions?: Record<string, () => void>) => void} */
  warn(text, actions) {
    this.notice = { text, actions, isProblem: true };
    this.redraw();
  }

  /**
   * During play, numbers change no faster than they can be read, which leaves time for the maps.
   * @param {() => unknown} draw
   */
  calmly(draw) {
    const moment = this.run.isPlaying ? Math.floor(performance.now() / READING_MS) : {};
    return guard([moment, this.run.shown, this.view, this.width, this.open.more], draw);
  }

  tooLarge = () =>
    this.say("This is too large for a link. A model file holds all of it.", {
      "Save the file": () => saveModel(this),
    });

  redraw = () => {
    if (this.#paintIsDue) return;
    this.#paintIsDue = true;
    queueMicrotask(() => {
      this.#paintIsDue = false;
      const { frame, isBehind, isOffline } = this.run;
      render(screen(this), this.root);
      this.root.dataset.state = isOffline ? "error" : isBehind ? "working" : "ready";
      this.root.dataset.epoch = frame?.epoch ?? 0;
      this.root.toggleAttribute("data-drawn", Boolean(frame));
    });
  };

  #follow() {
    const { frame, shown, isPlaying, isBehind } = this.run;
    if (frame?.challenge?.passed) {
      this.best[shown.challenge] = Math.min(
        frame.challenge.used,
        this.best[shown.challenge] ?? Infinity,
      );
    }
    this.redraw();
    if (!frame || (isPlaying && !isBehind)) return;
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(
      () => history.replaceState(history.state, "", addressOf(this)),
      ADDRESS_DELAY_MS,
    );
  }
}
