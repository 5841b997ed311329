// The large map: the output or one unit, with a place to probe or paint.
/** @import {Scale} from "../../kit/core/types.js" */
/** @import {Playground} from "./controller.js" */

import { guard, html, nothing, range, scaleLinear, svg } from "../../../vendor/draw.js";
import { ARROWS } from "../../kit/access/keyboard.js";
import { announce } from "../../kit/access/speech.js";
import { clipped, leftMargin, panel, pointerIn, xAxis, yAxis } from "../../kit/charts/chart.js";
import { CLASS_COLORS, pointPath } from "../../kit/charts/plane.js";
import { placeName } from "../../kit/charts/probe.js";
import { clamp } from "../../kit/controls/drag.js";
import { number, percent } from "../../kit/core/format.js";
import { inOwnUnits } from "./datasets.js";
import { rowsOf } from "./heat.js";
import { bands, boundaryPath, CONFIDENCES, dataPoints, HEIGHTS } from "./map.js";
import { className, FEATURES, unitName } from "./names.js";
import { brushAt, ERASER_RADIUS, rounded } from "./paint.js";

const MINIATURE = 230;
const SNAP = 10;
const STROKE_GAP = 11;

/** @param {number} label */
export const swatch = (label) =>
  html`<svg class="swatch" viewBox="0 0 12 12" width="12" height="12" aria-hidden="true"><path
    fill=${CLASS_COLORS[label]} d=${pointPath(label, 6, 6.3, 4.4)} /></svg>`;

/** @type {(app: Playground, x: Scale, y: Scale) => {title: string, note: string, map: unknown}} */
function subject(app, x, y) {
  const { frame, data, shown, featureTiles } = app.run;
  const { maps, focus } = frame.picture;
  const { feature } = app.attention ?? {};
  if (feature) {
    const rows = rowsOf({ cells: featureTiles[feature], scale: 1 }, 1);
    return {
      title: `Input ${FEATURES[feature]}`,
      note: "",
      map: bands(x, y, [rows], HEIGHTS, false),
    };
  }
  if (focus && app.focus) {
    const most = Math.max(1, focus.scale);
    const levels = HEIGHTS.map((level) => level * most);
    return {
      title: unitName(shown, app.focus[0], app.focus[1]),
      note: `from −${number(most, 2)} (orange) to ${number(most, 2)} (blue)`,
      map: bands(x, y, [rowsOf(focus)], levels, false),
    };
  }
  const { hard } = app.view;
  const levels = hard ? [0] : data.classes ? CONFIDENCES : HEIGHTS;
  const [least, most] = [-1, 1].map((height) => number(inOwnUnits(data, height), 4));
  const shading = data.classes ? "deeper color is surer" : `${least} (orange) to ${most} (blue)`;
  const map = guard([maps, hard, data, ...x.range()], () =>
    bands(
      x,
      y,
      maps.map((each) => rowsOf(each)),
      levels,
      data.classes > 0,
    ),
  );
  return { title: "Prediction", note: hard ? "the decision alone" : shading, map };
}

/** @type {(app: Playground, x: Scale, y: Scale) => unknown} */
function sheet(app, x, y) {
  const { data } = app.run;
  const { brush, local } = app;
  const [[left, right], [bottom, top]] = [x.range(), y.range()];
  /** @type {(px: number, py: number) => number[]} */
  const place = (px, py) => [rounded(x, x.invert(px)), rounded(y, y.invert(py))];
  /** @param {PointerEvent} event */
  const stroke = (event) => {
    if (brush === undefined) return;
    const at = pointerIn(event);
    if (event.type === "pointerdown") {
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
      local.dab = undefined;
    }
    if (brush === "erase") app.look({ eraser: [at.x, at.y] });
    if (!event.buttons) return;
    if (local.dab && Math.hypot(at.x - local.dab.x, at.y - local.dab.y) < STROKE_GAP) return;
    local.dab = at;
    brushAt(app, x, y, place(at.x, at.y));
  };
  /** @param {MouseEvent} event */
  const tap = (event) => {
    if (brush !== undefined) return;
    const at = pointerIn(event);
    let [probe, least] = [place(at.x, at.y), SNAP];
    for (const [index, [a, b]] of data.inputs.entries()) {
      const off = Math.hypot(x(a) - at.x, y(b) - at.y);
      if (off < least && (app.view.show_test || !data.test[index])) [probe, least] = [[a, b], off];
    }
    local.hasProbed = true;
    app.show({ probe });
  };
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const [a, b] = app.view.probe ?? place((left + right) / 2, (top + bottom) / 2);
    const way = ARROWS[event.key];
    if (way) app.show({ probe: place(x(a) + 12 * way[0], y(b) - 12 * way[1]) });
    else if (event.key === "Enter" && brush !== undefined) brushAt(app, x, y, [a, b]);
    else return;
    event.preventDefault();
    announce(
      way
        ? placeName(app.view.probe)
        : `${brush === "erase" ? "Erased" : "Painted"} at ${placeName([a, b])}`,
    );
  };
  return svg`<rect class="probe" x=${left} y=${top} width=${right - left} height=${bottom - top}
    tabindex="0" role="application" aria-label="The plane. Arrow keys move a point${brush === undefined ? "" : ", and Enter uses the brush there"}."
    @pointerdown=${stroke} @pointermove=${stroke} @click=${tap} @keydown=${press}
    @pointerleave=${() => app.look({ eraser: undefined })} />`;
}

/** The same map again, for where the large one is out of sight. @param {Playground} app */
export function miniature(app) {
  const { data } = app.run;
  const [low, high] = data.bounds;
  const x = scaleLinear([low[0], high[0]], [0, MINIATURE]);
  const y = scaleLinear([low[1], high[1]], [MINIATURE, 0]);
  const { title, note, map } = subject(app, x, y);
  const picture = svg`${clipped(x, y, map)} ${dataPoints(x, y, data, false)}`;
  return html`<div class="miniature">${panel(MINIATURE, MINIATURE, title, picture)}
    <p class="legend">${title}: ${note}</p></div>`;
}

/** The one score that stays in sight of the map. @param {Playground} app */
function standing(app) {
  const { test_accuracy } = app.run.frame;
  if (test_accuracy === null || app.focus) return nothing;
  return html`<span class="standing"><b>${percent(test_accuracy)}</b> on test</span>`;
}

/** @type {(app: Playground, size: number) => unknown} */
export function output(app, size) {
  const { data, shown } = app.run;
  const [low, high] = data.bounds;
  const upright = scaleLinear([low[1], high[1]], [size, 0]);
  const axis = { ticks: upright.ticks(size / 60), grid: false };
  const x = scaleLinear([low[0], high[0]], [leftMargin(upright, 28, axis), size - 6]);
  const side = x.range()[1] - x.range()[0];
  const y = scaleLinear([low[1], high[1]], [side + 28, 28]);
  const [across, up] = shown.dataset.columns ?? ["x₁", "x₂"];
  const { title, note, map } = subject(app, x, y);
  const { probe, show_test } = app.view;
  const { pinned } = app;
  const { eraser } = app.local;
  const isComparable = pinned?.maps && data.classes && `${pinned.bounds}` === `${data.bounds}`;
  const isPrediction = !app.focus && !app.attention?.feature;
  const ghost = () =>
    isComparable ? svg`<path class="ghost" d=${boundaryPath(x, y, pinned.maps ?? [])} />` : nothing;
  const axes = () => svg`${xAxis(x, y, across)} ${yAxis(x, y, up, axis)}`;
  const [left, right] = x.range();
  const ring = probe && [clamp(x(probe[0]), left, right), clamp(y(probe[1]), 28, side + 28)];
  const picture = svg`${guard([data, size, across, up], axes)}
    ${clipped(x, y, svg`${map} ${isPrediction ? guard([pinned, data, size], ghost) : nothing}`)}
    <g class="still">${dataPoints(x, y, data, show_test)}</g>
    ${ring ? svg`<circle class="ring" cx=${ring[0]} cy=${ring[1]} r="8" />` : nothing}
    ${eraser ? svg`<circle class="ring" cx=${eraser[0]} cy=${eraser[1]} r=${ERASER_RADIUS} />` : nothing}
    ${sheet(app, x, y)}`;
  const tool = app.brush === "erase" ? "erase" : "paint";
  const hint = app.brush === undefined ? "Tap a point to see its sums." : `Tap or drag to ${tool}.`;
  const classes = shown.dataset.classes ? range(data.classes) : [];
  return html`<div class="output" style="width:${size}px" ?data-painting=${app.brush !== undefined}>
    <div class="top"><p class="heading">${title} <small>${note}</small></p>
      ${app.calmly(() => standing(app))}</div>
    ${panel(size, side + 70, title, picture)}
    <p class="legend">
      ${classes.map((label) => html`<span>${swatch(label)} ${className(shown, label)}</span>`)}
      <span>${show_test ? "Hollow points are test points." : ""}
        ${hint}</span>
    </p>
  </div>`;
}
