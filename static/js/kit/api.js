// Calling the server.

/** The site's root, wherever a proxy has mounted it. */
export const ROOT = new URL("../../../", import.meta.url);

/** @param {string} endpoint */
export const endpointUrl = (endpoint) => new URL(`api/v1/${endpoint}`, ROOT);

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 when the server could not be reached.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const unreachable = () => new ApiError("The server cannot be reached. Is mlp-lab running?", 0);

/**
 * Each JSON line of a response, as it arrives.
 * @param {Response} response
 */
async function* jsonLines(response) {
  const body = /** @type {ReadableStream<BufferSource>} */ (response.body);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
  if (unfinished) yield JSON.parse(unfinished);
}

/**
 * Run an experiment. Rejects with an ApiError, or with the signal's reason if that aborts.
 * @param {string} endpoint
 * @param {unknown} body
 * @param {{signal?: AbortSignal, onProgress?: (line: any) => void}} [options]
 * @returns {Promise<any>}
 */
export async function call(endpoint, body, { signal, onProgress } = {}) {
  let result;
  try {
    const response = await fetch(endpointUrl(endpoint), {
      method: "POST",
      headers: { "Content-Type": "application/json", Accept: "application/jsonl" },
      body: JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw new ApiError((await response.json()).detail, response.status);
    for await (const line of jsonLines(response)) {
      if (line.status === "error") throw new ApiError(line.detail, line.code);
      if (line.status === "running" || line.status === "queued") onProgress?.(line);
      else result = line;
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof ApiError ? error : unreachable();
  }
  if (result === undefined) throw unreachable();
  return result;
}
