// Histories in words: one change, and how a run differs from the pinned one.
/** @import {Change, History} from "./history.js" */
/** @import {Settings} from "./types.js" */
import { count } from "../../kit/core/format.js";
import { same } from "../../kit/core/state.js";
import { outputsFor } from "./datasets.js";
import { handSet, sameSetting } from "./history.js";
import { CONTROLS, spelled } from "./names.js";

const DATA = ["dataset", "points", "noise", "test_share", "data_seed"];
const MOST_STEPS_NAMED = 3;

/** @param {string} key */
const titleOf = (key) => CONTROLS[key] ?? "Activation by layer";

/** A phrase for each part of a change. @param {Change} change */
export function phrasesFor({ checkpoint, settings = {}, edits }) {
  return [
    ...(checkpoint ? ["Resumed"] : []),
    ...Object.entries(settings).map(([key, value]) => `${titleOf(key)}: ${spelled(value)}`),
    ...(edits ? [`${count(edits.length, "weight")} edited`] : []),
  ];
}

/** Whether a setting does anything to this run. @type {(settings: Settings, key: string) => boolean} */
function bearsOn({ dataset, layer_activations }, key) {
  if (key === "points" || key === "noise") return !dataset.inputs;
  if (key === "test_share" || key === "data_seed") return !dataset.test;
  if (key === "activation") return !layer_activations;
  return !key.startsWith("stop") && key !== "challenge";
}

/** Each value that a setting has had, and from when. @type {(history: History, key: keyof Settings) => [number, unknown][]} */
const valuesOf = ({ start, changes }, key) => [
  [0, start[key]],
  ...changes.flatMap(({ epoch, settings = {} }) =>
    key in settings ? [/** @type {[number, unknown]} */ ([epoch, settings[key]])] : [],
  ),
];

/** @param {[number, unknown][]} values */
function spelledInTurn([[, first], ...later]) {
  const steps =
    later.length > MOST_STEPS_NAMED
      ? [`then ${count(later.length, "change")}`]
      : later.map(([epoch, value]) => `then ${spelled(value)} from epoch ${epoch}`);
  return steps.length ? `${spelled(first)} (${steps.join(", ")})` : spelled(first);
}

/** All that decides the weights at epoch 0. @param {History} history */
function startingWeights(history) {
  const { features, hidden, dataset, init, seed } = history.start;
  const { checkpoint, edits = [] } = handSet(history) ?? {};
  const drawn = [spelled(init), init.scheme === "constant" || seed];
  const byHand = edits.map(({ layer, unit, source, value }) => `${[layer, unit, source, value]}`);
  const shape = [features.length, hidden, outputsFor(dataset)];
  return [shape, checkpoint?.parameters ?? drawn, byHand.sort()];
}

/** @type {(history: History, whose: string) => string[]} */
function editsInMidRun({ changes }, whose) {
  const first = changes.find(({ epoch, edits }) => epoch && edits);
  return first ? [`${whose} had weights edited by hand, first at epoch ${first.epoch}.`] : [];
}

/** @type {(pinned: History, current: History) => string} */
export function comparison(pinned, current) {
  const keys = /** @type {(keyof Settings)[]} */ (Object.keys(current.start));
  const differences = keys.flatMap((key) => {
    if (!bearsOn(pinned.start, key) || !bearsOn(current.start, key)) return [];
    const [before, now] = [valuesOf(pinned, key), valuesOf(current, key)];
    const isSame =
      before.length === now.length &&
      before.every(
        ([at, value], step) => at === now[step][0] && sameSetting(key, value, now[step][1]),
      );
    if (isSame) return [];
    const [from, to] = [before, now].map(spelledInTurn);
    if (from === to && key !== "dataset") return [];
    return { key, text: `${titleOf(key)}: ${from} → ${from === to ? "other points" : to}.` };
  });
  const data = differences.some(({ key }) => DATA.includes(key)) ? "Other data" : "Same data";
  const weights = same(startingWeights(pinned), startingWeights(current)) ? "same" : "other";
  const partial = pinned.isPartial ? "The pinned run" : current.isPartial && "This run";
  const sentences = [
    partial
      ? `${data}. ${partial} was opened already trained, so its start is not known.`
      : `${data}, ${weights} starting weights.`,
    ...differences.map(({ text }) => text),
    ...editsInMidRun(pinned, "The pinned run"),
    ...editsInMidRun(current, "This run"),
  ];
  const isAlike = sentences.length === 1 && weights === "same";
  return [...sentences, ...(isAlike ? ["Change a setting, then press Play."] : [])].join(" ");
}
