// The transport for which a server answers. Each request waits out a lost or busy server.
/** @import {RunOptions, Transport} from "./transport.js" */
import { ApiError, call, endpointUrl, NoAnswer, ROOT, retryDelay } from "./api.js";
import { persist } from "./connection.js";
import { LiveSocket } from "./socket.js";

const BUSY = 503;

/** @type {(endpoint: string, body: unknown, options?: RunOptions) => Promise<any>} */
async function run(endpoint, body, { signal, onProgress } = {}) {
  /** @param {unknown} error */
  const isFinal = (error) => !(error instanceof NoAnswer);
  while (true) {
    try {
      return await persist(() => call(endpoint, body, { signal, onProgress }), { signal, isFinal });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === BUSY)) throw error;
    }
    onProgress?.({ status: "queued" });
    await new Promise((resolve) => {
      setTimeout(resolve, retryDelay());
      signal?.addEventListener("abort", resolve, { once: true });
    });
  }
}

/** The text at an address of this site. @param {string | URL} address */
export const fetchText = (address) =>
  persist(async () => {
    const response = await fetch(address);
    if (!response.ok) throw new ApiError(`${address} could not be fetched.`, response.status);
    return response.text();
  });

/** Resolves to an image's address once the browser holds the image. @param {URL} address */
async function loadImage({ href }) {
  await Object.assign(new Image(), { src: href }).decode();
  return href;
}

/** @type {Transport} */
export const server = {
  run,
  read: async (endpoint) => JSON.parse(await fetchText(endpointUrl(endpoint))),
  openLive: (endpoint, listener) => new LiveSocket(endpoint, listener),
  script: (endpoint, body) => run(`${endpoint}/code`, body),
  dataFile: (endpoint, body) => run(`${endpoint}/data`, body),
  qrCode: (text) =>
    persist(() => loadImage(new URL(`qr.svg?${new URLSearchParams({ text })}`, ROOT))),
};
