// A figure's pictures as text, worked out from the drawing itself when a reader asks for it.
/** @import {Scale} from "../core/types.js" */
import { html, nothing, range, render, scaleLinear } from "../../../vendor/draw.js";
import { along } from "../charts/probe.js";
import { clamp } from "../controls/drag.js";
import { number, percent } from "../core/format.js";
import { readingOf } from "./speech.js";

/** @typedef {() => unknown} Draw The figure's pictures, as a lit-html template. */
/** @typedef {{caption: string, head?: string[], rows: string[][]}} Table */

const [CURVE_SAMPLES, MAP_SAMPLES] = [25, 7];
const SETTLE_MS = 400;

/** @type {(parent: Element, selector: string) => any[]} */
const all = (parent, selector) => [...parent.querySelectorAll(selector)];

/** @param {Node | null} [node] @returns {string} */
function textOf(node) {
  const parts = [...(node?.childNodes ?? [])].map((part) =>
    part instanceof Text ? part.data : textOf(part),
  );
  const isSpans = node instanceof Element && node.querySelector("tspan");
  return parts
    .join(isSpans ? " " : "")
    .replace(/\s+/g, " ")
    .trim();
}

/** @param {number} count */
const shares = (count) => range(count).map((index) => index / (count - 1));

/** To a thousandth of its axis. @type {(value: number, scale: Scale) => string} */
function rounded(value, scale) {
  if ("base" in scale) return number(value);
  const [from, to] = scale.domain();
  const spans = Math.abs(value / (to - from));
  return spans < 1e-3 ? "0" : number(value, 3 + clamp(Math.floor(Math.log10(spans)), 0, 12));
}

/**
 * How to write a value of an axis, unless its ticks are labeled in some way of their own.
 * @type {(measure: any) => ((value: number) => string) | undefined}
 */
function writerFor({ scale, ticks, format, options }) {
  /** @type {(write: (tick: number) => string) => boolean} */
  const isLike = (write) => ticks.every((/** @type {number} */ at) => format(at) === write(at));
  if (options.isShare) return (value) => percent(value, 1);
  return !options.format || isLike(number) ? (value) => rounded(value, scale) : undefined;
}

/** @param {string[][]} rows */
const distinct = (rows) => [
  ...new Map(rows.filter((row) => row.length).map((row) => [row.join(), row])).values(),
];

/**
 * What a chart's read-out says from end to end, found by drawing it off the page at each place.
 * @type {(draw: Draw, name: string, nth: number, sweep: any) => Table}
 */
function swept(draw, name, nth, { local, key, x, y, isMap }) {
  const [scratch, kept] = [document.createElement("div"), { ...local }];
  /** @type {(across: number, up: number) => string[]} */
  const reading = (across, up) => {
    local[key] = [along(x, across), along(y, up)];
    render(draw(), scratch);
    local[key] = kept[key];
    return readingOf(all(scratch, ".chart").filter((each) => each.ariaLabel === name)[nth]);
  };
  const grid = shares(MAP_SAMPLES);
  if (isMap) {
    return {
      caption: "Values across the map, with x₁ by column and x₂ by row",
      head: ["x₂", ...grid.map((across) => rounded(along(x, across), x))],
      rows: grid
        .toReversed()
        .map((up) => [
          rounded(along(y, up), y),
          ...grid.map((across) => reading(across, up).at(-1) ?? ""),
        ]),
    };
  }
  const isCurve = grid.every((across) => `${reading(across, 0.1)}` === `${reading(across, 0.9)}`);
  const heights = isCurve ? [0.5] : shares(2 * MAP_SAMPLES).toReversed();
  const places = shares(isCurve ? CURVE_SAMPLES : 2 * MAP_SAMPLES);
  const rows = heights.flatMap((up) => places.map((across) => reading(across, up)));
  return { caption: "Values sampled across the chart", rows: distinct(rows) };
}

/**
 * The lines of a chart that has no read-out, measured against the axes drawn before them.
 * @type {(chart: Element) => Table[]}
 */
function traced(chart) {
  /** @type {Record<string, any>} */
  const axes = {};
  const labels = all(chart, "text.direct:not(.symbol)").filter((each) =>
    /^\p{L}{3}/u.test(textOf(each)),
  );
  return all(chart, "[data-axis], path.line").flatMap((element) => {
    if (element.dataset.axis) axes[element.dataset.axis] = element;
    const [x, y] = [axes.x?.measure.scale, axes.y?.measure.scale];
    const corners = [...(element.getAttribute("d") ?? "").matchAll(/[ML]([^ML,]+),([^ML,]+)/g)];
    const [xs, ys] = [1, 2].map((part) => corners.map((corner) => Number(corner[part])));
    const isFunction = xs.length > 1 && xs.every((at, index) => !index || at >= xs[index - 1]);
    if (!x || !y || !isFunction) return [];
    const [writeX, writeY] = [axes.x, axes.y].map((axis) => writerFor(axis.measure));
    if (!writeX || !writeY) return [];
    const [across, up] = [axes.x, axes.y].map(nameOf);
    const color = element.getAttribute("stroke");
    const label = labels.find((each) => color && each.getAttribute("fill") === color);
    const height = scaleLinear(xs, ys);
    const rows = shares(2 * MAP_SAMPLES - 1)
      .map((share) => x(along(x, share)))
      .filter((at) => at >= xs[0] && at <= xs[xs.length - 1])
      .map((at) => [writeX(x.invert(at)), beyond(y, height(at)) ?? writeY(y.invert(height(at)))]);
    const kind = element.classList.contains("dashed") ? "A dashed line" : "A line";
    return { caption: textOf(label) || kind, head: [across, up], rows };
  });
}

/** @type {(y: Scale, pixel: number) => string | undefined} */
function beyond(y, pixel) {
  const [bottom, top] = y.range();
  const slack = y.clamp() ? -0.01 : 0.01;
  if (pixel < top - slack) return "above the chart";
  return pixel > bottom + slack ? "below the chart" : undefined;
}

/** @param {Element} axis */
const nameOf = (axis) => textOf(axis.querySelector(".axis-label")) || "Value";

/** @param {Element} axis */
function extentOf(axis) {
  const ticks = all(axis, "text:not(.axis-label)").map(textOf);
  const span = ticks.length ? `, marked from ${ticks[0]} to ${ticks.at(-1)}` : "";
  return `${axis.getAttribute("data-axis") === "x" ? "Across" : "Up"}: ${nameOf(axis)}${span}.`;
}

/** @param {Table} table */
const tabulated = ({ caption, head, rows }) =>
  rows.length
    ? html`<table><caption>${caption}</caption>
        ${head ? html`<tr>${head.map((name) => html`<th scope="col">${name}</th>`)}</tr>` : nothing}
        ${rows.map(
          ([first, ...rest]) =>
            html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`,
        )}</table>`
    : nothing;

/** @type {(chart: Element, charts: Element[], draw: Draw) => unknown} */
function described(chart, charts, draw) {
  const name = chart.ariaLabel ?? "";
  const nth = charts.filter((each) => each.ariaLabel === name).indexOf(chart);
  const sweeps = all(chart, ".probe").flatMap((each) => each.sweep ?? []);
  const read = sweeps.map((sweep) => swept(draw, name, nth, sweep)).filter(({ rows }) => rows[0]);
  const isRead = read.length && !sweeps.some(({ isMap }) => isMap);
  const lists = {
    Labels: all(chart, "text")
      .filter((each) => !each.closest(".axis, .readout, .scrub, :has(> title)"))
      .map(textOf),
    Marks: all(chart, "title").map(textOf),
    "Set by hand": all(chart, ".scrub").map((each) => `${each.ariaLabel}: ${textOf(each)}`),
  };
  return html`<div role="group" aria-label=${name}>
    <p><b>${name}.</b> ${all(chart, "[data-axis]").map(extentOf).join(" ")}</p>
    ${Object.entries(lists).map(([kind, items]) =>
      items.some(Boolean) ? html`<p>${kind}: ${items.filter(Boolean).join("; ")}</p>` : nothing,
    )}
    ${[...read, ...(isRead ? [] : traced(chart))].map(tabulated)}
  </div>`;
}

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/**
 * Write the text into `into`, at once the first time and later whenever the picture has come to rest.
 * @type {(into: HTMLElement, draw: Draw) => void}
 */
export function transcribe(into, draw) {
  const write = () => {
    const charts = all(into.closest("figure") ?? into, ".stage .chart[aria-label]");
    render(
      charts.length
        ? charts.map((chart) => described(chart, charts, draw))
        : "What this figure shows now is already text.",
      into,
    );
  };
  const isFirst = !timers.has(into);
  clearTimeout(timers.get(into));
  timers.set(into, setTimeout(write, isFirst ? 0 : SETTLE_MS));
}
