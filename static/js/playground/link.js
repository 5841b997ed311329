// Links. Every later release must open version 1.
/** @import {Handout, State} from "../kit/types.js" */
/** @import {Playground} from "./playground.js" */
/** @import {Losses} from "./timeline.js" */
import { ROOT } from "../kit/api.js";
import { forClass } from "../kit/class-address.js";
import { LONGEST_LINK } from "../kit/links.js";
import { changed, differences, fromQuery, same, withQuery } from "../kit/state.js";
import { STARTING_VIEW } from "./fields.js";
import { atMost } from "./timeline.js";

const VERSION = 1;
const OWN_PAGE = new URL("playground", ROOT);

/** @type {(check: (value: any) => boolean, length?: number) => (value: any) => boolean} */
const listOf = (check, length) => (value) =>
  Array.isArray(value) && value.every(check) && value.length === (length ?? value.length);
/** @param {any} value */
const isSwitch = (value) => typeof value === "boolean";
/** @param {any} value */
const isText = (value) => typeof value === "string";
/** @param {any} value */
const isAmount = (value) => Number.isFinite(value) && value >= 0;
/** @param {any} row */
const isRow = (row) =>
  listOf((each) => each === null || isAmount(each), 3)(row) && isAmount(row[0]);

/** What only the page reads. The server judges all else. @type {Record<string, (value: any) => boolean>} */
const VIEW = {
  speed: (value) => isAmount(value) && value >= 0.1 && value <= 1e5,
  show_test: isSwitch,
  hard: isSwitch,
  gradients: isSwitch,
  first: (value) =>
    listOf((at) => Number.isInteger(at) && at >= 0 && at < 64)(value) && value.length <= 8,
  probe: (value) =>
    value === null || listOf((at) => Number.isFinite(at) && Math.abs(at) <= 1e30, 2)(value),
  preset: (value) => value === null || isText(value),
  hide: listOf(isText),
};
/** @type {typeof VIEW} */
const RECORD = {
  losses: listOf(isRow),
  pinned: (value) =>
    listOf(isRow)(value?.losses) && value.settings?.dataset && value.scores instanceof Object,
};

/** @param {Playground} app */
const modelPaths = (app) => [
  ...Object.keys(app.description.fields).filter((path) => path.split(".")[0] in app.defaults),
  "checkpoint",
];

/**
 * What a query holds. Throws an Error that says how it is damaged.
 * @type {(app: Playground, query: string) => {model: State, view: State, record: State}}
 */
function readLink(app, query) {
  const { v, end } = fromQuery(query, "", ["v", "end"]);
  if (v > VERSION) throw new Error("It is from a later release. Upgrade MLP Lab to open it.");
  if (v !== undefined && end !== 1) throw new Error("Its end is cut off. Copy all of it again.");
  const [view, record] = [VIEW, RECORD].map((checks) => {
    const values = fromQuery(query, "", Object.keys(checks));
    const damaged = Object.keys(values).find((key) => !checks[key](values[key]));
    if (damaged) throw new Error(`${damaged}: is damaged.`);
    return values;
  });
  // A link outlives the preset that it began from.
  if (!Object.hasOwn(app.lessons.presets, view.preset)) view.preset = null;
  const preset = app.lessons.presets[view.preset];
  const start = { ...app.defaults, ...preset?.settings };
  const model = changed(start, fromQuery(query, "", modelPaths(app)));
  return { model, view: { gradients: Boolean(preset?.gradients), ...view }, record };
}

/** @param {Losses[]} rows */
const sketch = (rows) =>
  atMost(rows, 40).map(([epoch, ...losses]) => [
    epoch,
    ...losses.map((loss) => loss && Number(loss.toPrecision(3))),
  ]);

/** @param {State} settings */
function compact(settings) {
  const { dataset } = settings;
  return {
    ...settings,
    dataset: Array.isArray(dataset.test) ? { ...dataset, test: dataset.test.map(Number) } : dataset,
  };
}

/** @type {(app: Playground, address: string | URL, state: State) => URL} */
function spell(app, address, state) {
  const paths = ["v", ...modelPaths(app), ...Object.keys(VIEW), ...Object.keys(RECORD), "end"];
  const given = Object.entries({ ...state, v: VERSION, end: 1 }).filter(
    ([, value]) => value !== null,
  );
  return withQuery(withQuery(address, "", paths, {}), "", paths, Object.fromEntries(given));
}

/**
 * A link to what is on screen. To fit, it may leave out the optimizer's memory and the curves.
 * @type {(app: Playground, address?: string | URL, view?: State) => URL}
 */
export function linkTo(app, address = forClass(OWN_PAGE), view = app.view) {
  const { shown, checkpoint, timeline, isAltered } = app.run;
  const { pinned } = app.local;
  const state = { ...compact(shown), ...view };
  const curves = {
    losses: checkpoint?.epoch
      ? sketch(timeline.losses.filter(([at]) => at <= checkpoint.epoch))
      : null,
    pinned: pinned && {
      settings: compact(pinned.settings),
      scores: pinned.scores,
      losses: sketch(pinned.losses),
    },
  };
  const saved =
    checkpoint && (checkpoint.step || checkpoint.epoch || isAltered) ? checkpoint : null;
  const weights = saved && { ...saved, moments: undefined };
  for (const extra of [
    { ...curves, checkpoint: saved },
    { ...curves, checkpoint: weights },
  ]) {
    if (JSON.stringify(extra).length > LONGEST_LINK) continue;
    const link = spell(app, address, { ...state, ...extra });
    if (link.href.length <= LONGEST_LINK) return link;
  }
  return spell(app, address, { ...state, checkpoint: weights });
}

/** @type {(app: Playground) => Handout[]} */
export function handoutsOf(app) {
  const { shown, isTrained, isAltered } = app.run;
  const preset = app.lessons.presets[app.view.preset];
  const view = { ...STARTING_VIEW, gradients: Boolean(preset?.gradients) };
  const start = { ...app.defaults, ...preset?.settings, ...view };
  const state = { ...compact(shown), ...app.view };
  const paths = differences(state, start, [...modelPaths(app), ...Object.keys(VIEW)]);
  const butData = paths.filter((path) => path !== "dataset");
  const butWeights =
    "It holds the settings and the seed, but not the weights, which are too long to scan. Everyone starts untrained.";
  return [
    {
      link: withQuery(OWN_PAGE, "", paths, state),
      lacks: isTrained || isAltered ? butWeights : "",
    },
    {
      link: withQuery(OWN_PAGE, "", butData, state),
      lacks: "It holds the settings, but not your points or weights, which are too long to scan.",
    },
    {
      link: OWN_PAGE,
      lacks: "Your changes are too long to scan, so it opens the playground as it starts.",
    },
  ];
}

/**
 * For the address bar, which keeps as much as fits: everything, the settings, or nothing.
 * @param {Playground} app
 */
export function addressOf(app) {
  const modes = ["embed", "present"];
  const mode = fromQuery(location.search, "", modes);
  const bare = withQuery(new URL(location.pathname, location.href), "", modes, mode);
  const { shown, isTrained, isAltered } = app.run;
  if (!isTrained && !isAltered && same([shown, app.view], [app.defaults, STARTING_VIEW]))
    return bare;
  const links = [linkTo(app, bare), spell(app, bare, { ...compact(shown), ...app.view })];
  return links.find(({ href }) => href.length <= LONGEST_LINK) ?? bare;
}

/** @type {(app: Playground, query: string) => void} */
export function openLink(app, query) {
  /** @param {string} problem */
  const refuse = (problem) => app.warn(`This link could not be opened. ${problem}`);
  try {
    const { model, view, record } = readLink(app, query);
    app.run.open(model, record.losses ?? [], (problem) => {
      if (problem) return refuse(problem);
      app.local.pinned = record.pinned;
      app.begin(view);
    });
  } catch (error) {
    refuse(/** @type {Error} */ (error).message);
  }
}
