// A run is its start and a list of changes, each at its epoch. Training is repeatable, so these
// account for the weights at every epoch. No function here alters the history that it is given.
/** @import {State} from "../../kit/core/types.js" */
/** @import {Checkpoint, Dataset, Message, Settings} from "./types.js" */
import { same } from "../../kit/core/state.js";

/** @typedef {Message["edits"][number]} Edit */

/**
 * What was done once `epoch` epochs had been trained, in the order of these properties.
 * @typedef {object} Change
 * @property {number} epoch
 * @property {Checkpoint} [checkpoint] Weights that the earlier changes do not account for.
 * @property {boolean} [onlyLostMemory] They do account for these weights, but a link left out the
 *   optimizer's memory, so the run departs from them as soon as it trains on.
 * @property {Partial<Settings>} [settings] Only those that changed.
 * @property {Edit[]} [edits]
 */

/**
 * @typedef {object} History
 * @property {Settings} start Every setting, as it was at epoch 0.
 * @property {Change[]} changes
 * @property {boolean} [isPartial] The run was opened already trained, without its past.
 */

/** The settings that can change in mid-run and bear on the weights. @type {(keyof Settings)[]} */
export const RECORDED = [
  "dataset",
  "learning_rate",
  "batch_size",
  "l1",
  "l2",
  "weight_decay",
  "drop",
];
/** Painting during play records every point again at each stroke, so a history can grow large. */
const [MOST_CHANGES, MOST_POINTS] = [1000, 20_000];

/** The server fills in nulls, and a link spells `test` as 0 and 1. @param {Dataset} [dataset] */
const essentials = (dataset) =>
  dataset?.inputs
    ? [dataset.inputs, dataset.labels, dataset.targets, dataset.test?.map(Boolean), dataset.bounds]
    : dataset;

/** @type {(key: string, a: unknown, b: unknown) => boolean} */
export const sameSetting = (key, a, b) =>
  a === b ||
  (key === "dataset"
    ? same(essentials(/** @type {Dataset} */ (a)), essentials(/** @type {Dataset} */ (b)))
    : same(a ?? null, b ?? null));

/** @param {Checkpoint} [checkpoint] A run that diverges early has taken steps, but no epoch. */
export const isTrained = (checkpoint) => Boolean(checkpoint?.epoch || checkpoint?.step);

/** @type {(start: Settings, checkpoint?: Checkpoint) => History} */
export function begin(start, checkpoint) {
  const history = { start, changes: [], isPartial: isTrained(checkpoint) };
  return checkpoint ? withCheckpoint(history, checkpoint) : history;
}

/** @type {(history: History, epoch: number) => History} */
export const upTo = (history, epoch) => ({
  ...history,
  changes: history.changes.filter((change) => change.epoch <= epoch),
});

/** @type {(start: Settings, changes: Change[]) => Settings} */
const after = (start, changes) => Object.assign({}, start, ...changes.map((each) => each.settings));

/** @type {(history: History, epoch: number) => Settings} */
export const settingsAt = (history, epoch) => after(history.start, upTo(history, epoch).changes);

/**
 * The changes before the one that `epoch` already has, and that one or else an empty one.
 * @type {(history: History, epoch: number) => [Change[], Change]}
 */
function openAt(history, epoch) {
  const { changes } = upTo(history, epoch);
  const last = changes.at(-1);
  return last?.epoch === epoch ? [changes.slice(0, -1), last] : [changes, { epoch }];
}

/**
 * Like the two functions after it, this forgets whatever came after `epoch`.
 * @type {(history: History, epoch: number, settings: Settings) => History}
 */
export function withSettings(history, epoch, settings) {
  const [earlier, { settings: _, ...change }] = openAt(history, epoch);
  // The stop condition decides nothing about the weights, so it is the same for the whole run.
  const asAtStart = epoch ? RECORDED.map((key) => [key, history.start[key]]) : [];
  const start = { ...settings, ...Object.fromEntries(asAtStart) };
  const before = after(start, earlier);
  const keys = RECORDED.filter((key) => !sameSetting(key, before[key], settings[key]));
  const changed = Object.fromEntries(keys.map((key) => [key, settings[key]]));
  const made = keys.length ? { ...change, settings: changed } : change;
  const isEmpty = !keys.length && !change.edits && !change.checkpoint;
  return { ...history, start, changes: isEmpty ? earlier : [...earlier, made] };
}

/** The last edit of each weight. @param {Edit[]} edits */
export function latestEdits(edits) {
  const places = edits.map(({ layer, unit, source }) => `${layer} ${unit} ${source ?? "bias"}`);
  return edits.filter((_, index) => places.lastIndexOf(places[index]) === index);
}

/** @type {(history: History, epoch: number, edits: Edit[]) => History} */
export function withEdits(history, epoch, edits) {
  const [earlier, change] = openAt(history, epoch);
  const made = { ...change, edits: latestEdits([...(change.edits ?? []), ...edits]) };
  return { ...history, changes: [...earlier, made] };
}

/** @type {(history: History, checkpoint: Checkpoint, onlyLostMemory?: boolean) => History} */
export function withCheckpoint(history, checkpoint, onlyLostMemory) {
  const change = { epoch: checkpoint.epoch, checkpoint, onlyLostMemory };
  return { ...history, changes: [...upTo(history, change.epoch).changes, change] };
}

/**
 * What was done to the weights before any training, if anything.
 * @type {(history: History) => Change | undefined}
 */
export function handSet({ changes: [first] }) {
  if (first?.epoch !== 0 || isTrained(first.checkpoint)) return undefined;
  // An untrained optimizer remembers nothing, so these weights suit any optimizer.
  return { ...first, checkpoint: first.checkpoint && { ...first.checkpoint, moments: undefined } };
}

/** A new run with these settings, from the same starting weights. @type {(history: History, settings: Settings) => History} */
export function rewound(history, settings) {
  const first = handSet(history);
  return { start: settings, changes: first ? [first] : [] };
}

/** @param {History} history */
export function isLong({ changes }) {
  const sizes = changes.map(({ settings }) => settings?.dataset?.inputs?.length ?? 0);
  return changes.length > MOST_CHANGES || sizes.reduce((sum, size) => sum + size, 0) > MOST_POINTS;
}

/** Only what Rewind needs, and where the run stands. @type {(history: History, checkpoint: Checkpoint) => History} */
export function shortened(history, checkpoint) {
  const start = rewound(history, settingsAt(history, checkpoint.epoch));
  return withCheckpoint({ ...start, isPartial: true }, checkpoint);
}

/**
 * The API request that repeats the run as far as `epoch`.
 * @type {(history: History, epoch: number) => State}
 */
export function requestFor(history, epoch) {
  const { changes } = upTo(history, epoch);
  const from = changes.findLastIndex(
    (change) => change.checkpoint && !(change.onlyLostMemory && change.epoch === epoch),
  );
  const checkpoint = changes[from]?.checkpoint;
  const [earlier, later] = [changes.slice(0, Math.max(from, 0)), changes.slice(Math.max(from, 0))];
  const made = later
    .filter(({ settings, edits }) => settings || edits)
    .map(({ epoch, settings, edits }) => ({ epoch, settings, edits }));
  return {
    ...after(history.start, earlier),
    checkpoint,
    changes: made.length ? made : undefined,
    epochs: epoch - (checkpoint?.epoch ?? 0),
  };
}
