// A live run. The page asks for each frame, so it sets the pace, and it keeps the checkpoint.
/** @import {State} from "../kit/types.js" */
/** @import {Checkpoint, Losses} from "./timeline.js" */
import { Connection } from "./connection.js";
import { sizeOf, Timeline } from "./timeline.js";

const FRAME_MS = 26;
/** A checkpoint this small comes with every frame. Larger ones come at so many bytes a ms. */
const SMALL_CHECKPOINT = 1200;
const CHECKPOINT_RATE = 100;

/**
 * What is to be sent next.
 * @typedef {object} Order
 * @property {State} [load]
 * @property {State} [settings]
 * @property {State[]} [edits]
 * @property {number} [epochs]
 * @property {Losses[]} [past] With `load`, begins a new timeline after these rows.
 * @property {(problem?: string) => void} [done] Told how it went, in place of the listener.
 */

/**
 * @typedef {object} Listener
 * @property {() => State} view What frames should picture.
 * @property {() => number} speed In epochs a second.
 * @property {() => void} changed
 * @property {(frame: any) => void} ended Training diverged or met the stop condition.
 * @property {(problem: string) => void} refused
 */

export class LiveRun {
  /** @type {any} */ frame;
  /** @type {any} */ data;
  /** @type {Record<string, string>} */ featureTiles = {};
  /** The latest that the server has sent. @type {Checkpoint | undefined} */ checkpoint;
  timeline = new Timeline();
  isPlaying = false;
  isOffline = false;
  /** Whether the settings and the epoch no longer account for the weights. */
  isAltered = false;
  /** @type {Order | undefined} */ #next = {};
  /** @type {Order | undefined} */ #sent;
  #isLoaded = false;
  #clock = { timer: 0, trained: 0, due: 0, saved: 0, credit: 0 };

  /**
   * @param {State} settings
   * @param {Listener} listener
   */
  constructor(settings, listener) {
    /** The settings of `frame`. */
    this.shown = settings;
    /** The settings now, which may be ahead of `shown`. */
    this.settings = settings;
    this.listener = listener;
    this.connection = new Connection("playground/live", {
      opened: () => this.#pump(),
      replied: (reply) => this.#receive(reply),
      dropped: () => {
        this.#isLoaded = false;
        this.isOffline = true;
        this.#putBack();
        listener.changed();
      },
    });
    document.addEventListener("visibilitychange", () => this.#pump());
  }

  /** Whether something that the reader asked for is still to be shown. */
  get isBehind() {
    return Boolean(this.#next || this.#sent);
  }

  /** A run that diverges early has taken steps, but finished no epoch. */
  get isTrained() {
    return Boolean(this.frame.epoch || this.checkpoint?.step);
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    if (isPlaying === this.isPlaying) return;
    this.isPlaying = isPlaying;
    Object.assign(this.#clock, { trained: performance.now() - FRAME_MS, due: 0, credit: 0 });
    this.refresh();
  }

  step() {
    this.isPlaying = false;
    this.#order({ ...this.#next, epochs: (this.#next?.epochs ?? 0) + 1 });
  }

  refresh() {
    this.#order({ ...this.#next });
  }

  /**
   * Start again, from the seed's weights or from `checkpoint`.
   * @param {State} settings
   * @param {Checkpoint} [checkpoint]
   */
  restart(settings, checkpoint) {
    this.settings = settings;
    this.#order({ load: { ...settings, checkpoint }, past: [] });
  }

  /**
   * Try a saved model. If the server refuses it, nothing changes.
   * @type {(model: State, past: Losses[], done: Order["done"]) => void}
   */
  open(model, past, done) {
    this.play(false);
    this.#order({ load: model, past, done });
  }

  /** @param {State} settings Take effect on the weights as they are. */
  adjust(settings) {
    this.settings = settings;
    this.#order({ ...this.#next, settings });
  }

  /** @param {State} edit */
  edit(edit) {
    this.#order({ ...this.#next, edits: [...(this.#next?.edits ?? []).slice(-500), edit] });
  }

  /** @param {Checkpoint} checkpoint */
  seek(checkpoint) {
    this.isPlaying = false;
    this.#order({ load: { ...this.settings, checkpoint } });
  }

  /** @param {Order} order */
  #order(order) {
    this.#next = order;
    this.#pump();
    this.listener.changed();
  }

  /** What was sent went unanswered, so it goes again, unless a later `load` has replaced it. */
  #putBack() {
    const edits = [...(this.#sent?.edits ?? []), ...(this.#next?.edits ?? [])];
    if (!this.#next?.load) this.#next = { ...this.#sent, ...this.#next, edits };
    this.#sent = undefined;
  }

  /** @param {number} now */
  #epochsDue(now) {
    const [clock, speed] = [this.#clock, this.listener.speed()];
    const earned = clock.credit + (speed * (now - clock.trained)) / 1000;
    const credit = Math.max(1, Math.min(earned, speed / 5));
    const interval = Math.max(FRAME_MS, 1000 / speed);
    clock.due = Math.max(clock.due, now - interval / 2) + interval;
    Object.assign(clock, { trained: now, credit: credit % 1 });
    return Math.floor(credit);
  }

  #pump() {
    const [clock, now] = [this.#clock, performance.now()];
    clearTimeout(clock.timer);
    if (!this.connection.isFree) return;
    const isRunning = this.isPlaying && !document.hidden;
    const isDue = isRunning && now >= clock.due && !this.#next?.load;
    if (!this.#next && !isDue) {
      if (isRunning) clock.timer = setTimeout(() => this.#pump(), Math.ceil(clock.due - now));
      return;
    }
    this.#sent = this.#next;
    this.#next = undefined;
    const { load, settings, edits, epochs = 0 } = this.#sent ?? {};
    const size = this.checkpoint ? sizeOf(this.checkpoint) : 0;
    const isStale = !this.isPlaying && this.checkpoint?.epoch !== this.frame?.epoch;
    const isCheap = size <= SMALL_CHECKPOINT || now - clock.saved > size / CHECKPOINT_RATE;
    this.connection.send({
      load: load ?? (this.#isLoaded ? undefined : { ...this.shown, checkpoint: this.checkpoint }),
      settings,
      edits,
      epochs: isDue && this.#isLoaded ? this.#epochsDue(now) : epochs,
      view: { ...this.listener.view(), fine: !this.isPlaying },
      checkpoint:
        Boolean(load || edits?.length || epochs || isStale || !this.#isLoaded) ||
        (isDue && isCheap),
    });
  }

  /** @param {any} reply */
  #receive(reply) {
    if (reply.code === 503) {
      this.#putBack();
      this.#clock.timer = setTimeout(() => this.#pump(), 500);
      return;
    }
    const order = this.#sent ?? {};
    this.#sent = undefined;
    this.isOffline = false;
    if (reply.status === "error") {
      this.isPlaying = false;
      if (!this.#next?.load && !this.#next?.settings) this.settings = this.shown;
      if (!this.#isLoaded && order.load) this.#next ??= {};
      (order.done ?? this.listener.refused)(reply.detail.replace(/(^| )(load|settings)\./g, "$1"));
    } else {
      this.#accept(reply, order);
      order.done?.();
    }
    this.#pump();
    this.listener.changed();
  }

  /** @type {(frame: any, order: Order) => void} */
  #accept(frame, { load, settings, edits, past, done }) {
    const before = frame.settings ? frame.epoch : this.frame.epoch;
    const isNew = !this.frame || past;
    this.#isLoaded = true;
    this.shown = settings ?? frame.settings ?? this.shown;
    if (done) this.settings = this.shown;
    this.frame = frame;
    this.data = frame.data ?? this.data;
    this.featureTiles = frame.feature_tiles ?? this.featureTiles;
    if (frame.checkpoint) {
      this.checkpoint = frame.checkpoint;
      this.#clock.saved = performance.now();
    }
    if (isNew) {
      this.timeline = Object.assign(new Timeline(), { losses: past ?? [] });
      this.isAltered = Boolean(load?.checkpoint || load?.network);
    }
    if (edits?.length || (settings && before > 0)) this.isAltered = true;
    const isByHand = edits?.length || (isNew && this.isAltered);
    if (isByHand && frame.checkpoint?.step === 0) this.timeline.start = frame.checkpoint;
    const hasDiverged = frame.status === "diverged";
    this.isAltered ||= hasDiverged;
    if (hasDiverged && frame.epoch === before) {
      // Part of an epoch was trained. The checkpoint from its start is the one to go back to.
      this.timeline.cut(before);
    } else if (isNew || edits?.length || frame.epoch > before) {
      this.timeline.cut(before);
      this.timeline.add(frame);
    } else if (frame.checkpoint && frame.epoch > (this.timeline.checkpoints.at(-1)?.epoch ?? -1)) {
      this.timeline.add(frame);
    }
    if (hasDiverged || frame.stopped) {
      this.play(false);
      this.listener.ended(frame);
    }
  }
}
