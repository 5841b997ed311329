// One request at a time, and the latest wins.
import { ApiError } from "./api.js";
import { transport } from "./transport.js";

/** A request this young may finish first, so that a drag gets a picture at every step. */
const GRACE_MS = 120;

/**
 * @typedef {object} Listener
 * @property {(body: any, line: any) => void} progress
 * @property {(body: any, result: any, isLatest: boolean) => void} result
 * @property {(error: ApiError) => void} error
 */

export class Latest {
  /** @type {unknown} */ #waiting;
  /** @type {{controller: AbortController, started: number} | undefined} */ #running;
  #timer = 0;

  /**
   * @param {string} endpoint
   * @param {Listener} listener
   */
  constructor(endpoint, listener) {
    this.endpoint = endpoint;
    this.listener = listener;
  }

  /** @param {unknown} body */
  ask(body) {
    this.#waiting = body;
    clearTimeout(this.#timer);
    if (this.#running) {
      const { controller, started } = this.#running;
      this.#timer = setTimeout(() => controller.abort(), started + GRACE_MS - performance.now());
    } else {
      this.#send();
    }
  }

  stop() {
    this.#waiting = undefined;
    clearTimeout(this.#timer);
    this.#running?.controller.abort();
  }

  async #send() {
    const body = this.#waiting;
    const controller = new AbortController();
    this.#waiting = undefined;
    this.#running = { controller, started: performance.now() };
    /** @param {any} line */
    const onProgress = (line) => this.listener.progress(body, line);
    try {
      const result = await transport.run(this.endpoint, body, {
        signal: controller.signal,
        onProgress,
      });
      this.listener.result(body, result, this.#waiting === undefined);
    } catch (error) {
      if (error instanceof ApiError && this.#waiting === undefined) this.listener.error(error);
      else if (!(error instanceof ApiError || controller.signal.aborted)) throw error;
    } finally {
      this.#running = undefined;
      if (this.#waiting !== undefined) this.ask(this.#waiting);
    }
  }
}
