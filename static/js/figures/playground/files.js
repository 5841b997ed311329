// Saving and opening models, and reading the reader's own points.
/** @import {Playground} from "./controller.js" */

import { reveal } from "../../kit/access/reveal.js";
import { count } from "../../kit/core/format.js";
import { download } from "../../kit/sharing/share.js";
import { transport } from "../../kit/transport/transport.js";
import { begin, sameSetting } from "./history.js";
import { openSnapshot, snapshotOf } from "./kept.js";

const [LARGEST_MODEL, LARGEST_TABLE] = [3.9e6, 1e6];

/** @param {Playground} app */
export async function saveModel({ run }) {
  const { challenge } = run.shown;
  const packed = { version: 1, ...run.shown, checkpoint: run.checkpoint, epochs: 0 };
  // The server spells the weights out as matrices, and need not score a challenge for that.
  // Without the server, the packed form opens as well.
  const signal = AbortSignal.timeout(run.isOffline ? 0 : 5000);
  const { model } = await transport
    .run("playground", { ...packed, challenge: null }, { signal })
    .catch(() => ({ model: packed }));
  const text = JSON.stringify({ ...model, challenge });
  download(new Blob([text], { type: "application/json" }), "mlp-lab-model.json");
}

/**
 * A file that the reader chose takes the place of their points. This is the way back, if it did.
 * @type {(app: Playground, dataset: unknown) => Record<string, () => void>}
 */
function undoing(app, dataset) {
  const own = app.run.shown.dataset;
  if (!own.inputs?.length || sameSetting("dataset", own, dataset)) return {};
  const before = snapshotOf(app);
  const label = `Bring back my ${count(own.inputs.length, "point")}`;
  return { [label]: () => openSnapshot(app, before) };
}

/** @type {(app: Playground, file: File) => Promise<void>} */
export async function openModel(app, file) {
  /** @param {string} problem */
  const refuse = (problem) =>
    app.warn(`${file.name} could not be opened, and nothing has changed. ${problem}`);
  if (file.size > LARGEST_MODEL) return refuse("It is too large to be a saved model.");
  let saved;
  try {
    saved = JSON.parse(await file.text());
  } catch {
    return refuse("It is not JSON, or is cut short.");
  }
  const model = saved?.model ?? saved;
  if (model?.version === undefined) return refuse("It has no version, so it is not a saved model.");
  const hasWeights = model.network || model.checkpoint;
  const undo = undoing(app, model.dataset);
  app.run.open({
    load: model,
    past: {
      history: (settings, checkpoint) => begin(settings, hasWeights ? checkpoint : undefined),
    },
    done(problem) {
      if (problem) return refuse(problem);
      app.open.table = undefined;
      app.begin();
      app.say(`Opened ${file.name}.`, undo);
    },
  });
}

/** @type {(app: Playground, content: Blob, columns?: number[]) => Promise<void>} */
export async function readPoints(app, content, columns = []) {
  app.local.reading?.abort();
  app.local.reading = new AbortController();
  const { signal } = app.local.reading;
  const onProgress = () => app.say("Your points will be read as soon as the server can.");
  let reply;
  try {
    if (content.size > LARGEST_TABLE) throw new Error("They are over the limit of 1 MB.");
    const endpoint = `playground/points?columns=${columns}`;
    reply = await transport.run(endpoint, content, { signal, onProgress });
  } catch (error) {
    if (signal.aborted) return;
    // A fresh object has the column pickers drawn again, as they were.
    app.open.table &&= { ...app.open.table };
    const problem = /** @type {Error} */ (error).message.replace(/^body: /, "");
    return app.warn(`These points could not be read. ${problem}`);
  }
  const { inputs, labels, classes, targets, header, chosen, notes } = reply;
  const [x, y, target] = chosen.map((/** @type {number} */ at) => header[at]);
  const answers = targets ? { targets, target_name: target } : { labels, classes };
  const dataset = { inputs, ...answers, columns: [x, y] };
  const undo = content === app.open.table?.content ? {} : undoing(app, dataset);
  Object.assign(app.open, { table: { content, header, chosen }, brush: undefined });
  app.set({ dataset });
  const task = targets ? `to predict ${target}` : `labeled by ${target}`;
  const read = `Read ${count(inputs.length, "point")}: ${x} and ${y}, ${task}.`;
  app.say([read, ...notes].join(" "), undo);
  reveal(() => app.root.querySelector(".output"));
}
