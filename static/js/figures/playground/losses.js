// How the run has gone: the loss chart and its scrubber.
/** @import {Scale} from "../../kit/core/types.js" */
/** @import {Change} from "./history.js" */
/** @import {Playground} from "./controller.js" */
/** @import {Losses} from "./timeline.js" */
import { guard, html, live, nothing, scaleLinear, scaleLog, svg } from "../../../vendor/draw.js";
import {
  clipped,
  leftMargin,
  linePath,
  panel,
  probe,
  readout,
  spread,
  xAxis,
  yAxis,
} from "../../kit/charts/chart.js";
import { clamp } from "../../kit/controls/drag.js";
import { number } from "../../kit/core/format.js";
import { phrasesFor } from "./comparison.js";
import { placeOf } from "./timeline.js";

const HEIGHT = 176;
/** The space for the lines' names. */
const [PLAIN_NAMES, PINNED_NAMES] = [60, 100];
const LEAST = 1e-8;
/** Changes closer than this many pixels share a line. */
const MARK_GAP = 7;

/** @type {(rows: Losses[], epoch: number) => Losses} */
const nearest = (rows, epoch) =>
  rows.reduce((best, row) => (Math.abs(row[0] - epoch) < Math.abs(best[0] - epoch) ? row : best));

/** At least a power of ten about the losses, and ticks that do not crowd. @param {Losses[]} rows */
function decades(rows) {
  const powers = rows
    .flatMap(([, ...losses]) => losses)
    .flatMap((loss) => (loss === null ? [] : Math.log10(Math.max(loss, LEAST))));
  const high = powers.length ? Math.ceil(2 * Math.max(...powers)) / 2 : 0;
  const low = Math.min(high - 1, Math.floor(2 * Math.min(high, ...powers)) / 2);
  const every = high - low <= 1.5 ? 0.5 : Math.ceil((high - low) / 3);
  const first = every < 1 ? high : Math.floor(high);
  const ticks = [0, 1, 2, 3].map((at) => first - at * every).filter((power) => power >= low);
  /** @param {number} power Half a power of ten is near enough to 3. */
  const round = (power) => Number((10 ** power).toPrecision(1));
  return { domain: [0.94 * 10 ** low, 10 ** high], ticks: ticks.map(round) };
}

/** A line at each change, and its name where it fits. @type {(changes: Change[], x: Scale, y: Scale) => unknown} */
function changeLines(changes, x, y) {
  const [[, right], [bottom, top]] = [x.range(), y.range()];
  let last = Number.NEGATIVE_INFINITY;
  const marked = changes.filter(({ epoch }) => {
    const isApart = x(epoch) - last >= MARK_GAP;
    if (isApart) last = x(epoch);
    return isApart;
  });
  return marked.map((change, index) => {
    const [at, next] = [x(change.epoch), marked[index + 1]];
    const words = phrasesFor(change).join(", ");
    const isNamed = at + 12 + 6.2 * words.length < (next ? x(next.epoch) : right + PLAIN_NAMES);
    return svg`<g class="change" role="img" aria-label="Changed at epoch ${change.epoch}: ${words}">
      <path d="M${at} ${bottom}V${top}l-4 -7h8l-4 7" />
      ${isNamed ? svg`<text x=${at + 7} y=${top - 2}>${words}</text>` : nothing}</g>`;
  });
}

/** @type {(app: Playground, x: Scale) => unknown} */
function scrubber(app, x) {
  const { timeline, frame, ending } = app.run;
  const [[from, to], [left, right]] = [x.domain(), x.range()];
  const { stops } = timeline;
  const place = placeOf({ checkpoint: frame, ending });
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    const next = stops[stops.indexOf(timeline.nearest(place)) + way];
    if (next) app.seek(next);
  };
  return html`<div class="control scrubber" style="margin-left:${left - 9}px">
    <input type="range" aria-label="Scrub through the run" style="width:${right - left + 18}px"
      min=${from} max=${to} .value=${live(String(Math.ceil(place)))}
      ?disabled=${stops.length < 2} @keydown=${press}
      @input=${(/** @type {{target: HTMLInputElement}} */ event) => app.seek(timeline.nearest(event.target.valueAsNumber))}>
  </div>`;
}

/** @type {(app: Playground, width: number) => unknown} */
export function lossChart(app, width) {
  const { frame, timeline, history, data } = app.run;
  const right = app.pinned ? PINNED_NAMES : PLAIN_NAMES;
  const { losses } = timeline;
  /** @type {Losses[]} */
  const pinned = app.pinned?.losses ?? [];
  const all = [...losses, ...pinned];
  const epochs = all.map(([epoch]) => epoch);
  const from = Math.min(frame.epoch, ...epochs);
  const { domain, ticks } = decades(all);
  const [bottom, top] = [HEIGHT - 44, 30];
  const y = scaleLog(domain, [bottom, top]).clamp(true);
  const left = leftMargin(y, 46, { ticks });
  const end = Math.ceil(Math.max(from + 50, ...epochs, ...timeline.stops.slice(-1).map(placeOf)));
  const x = scaleLinear([from, end], [left, width - right]);
  const changes = history.changes.filter(
    ({ epoch, settings, edits }) => epoch > 0 && epoch >= from && (settings || edits),
  );
  const series = [
    { name: "training", rows: losses, column: 1, color: "var(--baseline)", dashed: false },
    { name: "test", rows: losses, column: 2, color: "var(--ink)", dashed: false },
    { name: "pinned training", rows: pinned, column: 1, color: "var(--pink)", dashed: true },
    { name: "pinned test", rows: pinned, column: 2, color: "var(--pink)", dashed: false },
  ].filter(({ rows, column }) => typeof rows.at(-1)?.[column] === "number");
  const ends = series.map(({ rows, column }) => y(rows[rows.length - 1][column] || LEAST));
  const heights = spread(ends, top, bottom, 13);
  const lines = series.map(({ rows, column, color, dashed }) => {
    const values = rows.map((row) => (row[column] === 0 ? LEAST : row[column]));
    const d = linePath(
      x,
      y,
      rows.map(([epoch]) => epoch),
      values,
    );
    return svg`<path class=${dashed ? "line dashed" : "line"} stroke=${color} d=${d} />`;
  });
  const labels = series.map(
    ({ name, color }, index) =>
      svg`<text class="direct" fill=${color} x=${width - right + 6} y=${heights[index] + 4}>${name}</text>`,
  );
  /** Before any training, the losses are points and not yet lines. */
  const starts = () =>
    series.map(({ rows, color }, index) =>
      rows === losses
        ? svg`<circle cx=${x(rows[0][0])} cy=${ends[index]} r="3.5" fill=${color} />`
        : nothing,
    );
  const at = app.local.lossAt?.[0];
  const card = () => {
    const made = changes.find(({ epoch }) => Math.abs(x(epoch) - x(at)) < MARK_GAP);
    const epoch = made?.epoch ?? nearest(all, at)[0];
    const phrases = made ? phrasesFor(made).map((text) => ({ text })) : [];
    const values = series.flatMap(({ name, rows, column, color }) => {
      const isCovered = epoch <= rows[rows.length - 1][0];
      return isCovered
        ? { text: `${name} ${number(nearest(rows, epoch)[column] ?? 0)}`, color }
        : [];
    });
    return svg`<path class="clean" d="M${x(epoch)} ${top}V${bottom}" />
      ${readout(x(epoch), bottom, width, [{ text: `epoch ${number(epoch)}` }, ...values, ...phrases])}`;
  };
  const now = clamp(x(frame.epoch), left, width - right);
  const error = data.target_range ? "squared error, rescaled" : "squared error";
  const title = `Loss (${data.classes ? "cross-entropy" : error}, log scale)`;
  return html`<div class="losses">
    ${panel(
      width,
      HEIGHT,
      "Loss by epoch",
      svg`${guard([width, left, right, title, ...domain], () => yAxis(x, y, title, { ticks }))}
        ${xAxis(x, y, "Epoch (drag the slider to go back)")}
        ${changeLines(changes, x, y)}
        <path class="reference" d="M${now} ${top}V${bottom}" />
        ${clipped(x, y.copy().range([bottom + 2, top - 2]), lines)} ${labels}
        ${losses.length === 1 ? starts() : nothing}
        ${at === undefined || !all.length ? nothing : card()}
        ${probe(app, "lossAt", x, y)}`,
    )}
    ${scrubber(app, x)}
  </div>`;
}
