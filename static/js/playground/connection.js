// A WebSocket that carries one question at a time, and reopens itself when it drops.
import { endpointUrl } from "../kit/api.js";

const RETRY_MS = 700;
/** Lost Wi-Fi closes no socket, so a silence this long counts as a drop. */
const PATIENCE_MS = 8000;

/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(reply: any) => void} replied
 * @property {() => void} dropped
 */

export class Connection {
  /** @type {WebSocket | undefined} */ #socket;
  #timer = 0;
  #isWaiting = false;

  /**
   * @param {string} endpoint
   * @param {Listener} listener
   */
  constructor(endpoint, listener) {
    this.url = endpointUrl(endpoint).href.replace(/^http/, "ws");
    this.listener = listener;
    addEventListener("offline", () => this.#drop());
    this.#open();
  }

  get isFree() {
    return this.#socket?.readyState === WebSocket.OPEN && !this.#isWaiting;
  }

  /** @param {unknown} message */
  send(message) {
    this.#isWaiting = true;
    this.#socket?.send(JSON.stringify(message));
    this.#timer = setTimeout(() => this.#drop(), PATIENCE_MS);
  }

  #open() {
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    this.#timer = setTimeout(() => this.#drop(), PATIENCE_MS);
    socket.onclose = () => this.#drop();
    socket.onopen = () => {
      clearTimeout(this.#timer);
      this.listener.opened();
    };
    socket.onmessage = (event) => {
      clearTimeout(this.#timer);
      this.#isWaiting = false;
      this.listener.replied(JSON.parse(event.data));
    };
  }

  #drop() {
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
    this.#isWaiting = false;
    clearTimeout(this.#timer);
    // At random moments, so that a whole class does not come back at once.
    this.#timer = setTimeout(() => this.#open(), RETRY_MS * (1 + Math.random()));
    this.listener.dropped();
  }
}
