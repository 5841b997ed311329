// The square after a layer has folded it, seen from an angle that can be dragged.
/** @import {Scene} from "../folds.js" */
import { extent, nothing, svg } from "../../../../vendor/draw.js";
import { panel } from "../../../kit/charts/chart.js";
import { clamp } from "../../../kit/controls/drag.js";
import { count } from "../../../kit/core/format.js";
import { CORNERS, dot, middleOf, piece, RADIANS, trace } from "./regions.js";

/** A point's coordinates in the view: right, up and toward the reader. @type {(turn: number, tilt: number) => (place: number[]) => number[]} */
function camera(turn, tilt) {
  const [cos, sin] = [Math.cos(turn * RADIANS), Math.sin(turn * RADIANS)];
  const [flat, upright] = [Math.cos(tilt * RADIANS), Math.sin(tilt * RADIANS)];
  return ([a, b, height]) => {
    const away = a * sin + b * cos;
    return [a * cos - b * sin, away * flat + height * upright, height * flat - away * upright];
  };
}

/** 0 for a polygon that faces the reader, up to 1 for one seen edge on. @param {number[][]} seen */
function shadowOf(seen) {
  /** Twice a region's area, seen along the third axis. @type {(a: number, b: number) => number} */
  const area = (a, b) =>
    seen.reduce((sum, at, index) => {
      const next = seen[(index + 1) % seen.length];
      return sum + at[a] * next[b] - at[b] * next[a];
    }, 0);
  return 1 - Math.abs(area(0, 1)) / (Math.hypot(area(0, 1), area(1, 2), area(2, 0)) || 1);
}

/** @type {(scene: Scene, layer: number, width: number, height: number) => unknown} */
export function sheetPanel(scene, layer, width, height) {
  const { result, state, local, set } = scene;
  const turn = clamp(Number(state.turn) || 0, -180, 180);
  const tilt = clamp(Number(state.tilt) || 0, 0, 90);
  const see = camera(turn, tilt);
  const { regions, grid } = result.layers[layer];
  const facets = regions.map((region) => {
    const seen = region.folded.map(see);
    return { region, seen, near: middleOf(seen)[2] };
  });
  const corners = facets.flatMap(({ seen }) => seen);
  const [[left, right], [low, high]] = [0, 1].map((axis) =>
    extent(corners, (at) => at[axis]).map(Number),
  );
  const zoom = Math.min((width - 24) / (right - left + 0.01), (height - 60) / (high - low + 0.01));
  /** @param {number[]} seen */
  const place = ([across, up]) => [
    width / 2 + zoom * (across - (left + right) / 2),
    (height + 30) / 2 - zoom * (up - (low + high) / 2),
  ];
  const pointed = facets.find(({ region }) => region.pattern === local.pattern);
  const lines = grid.map((each) => each.map((at) => place(see(at))));
  /** @param {PointerEvent} event */
  const grab = (event) => {
    local.grabbed = [event.clientX - turn, event.clientY + tilt];
  };
  /** @param {PointerEvent} event */
  const spin = (event) => {
    if (!event.buttons) local.grabbed = undefined;
    if (!local.grabbed) return;
    set({
      turn: Math.round(((event.clientX - local.grabbed[0] + 900) % 360) - 180),
      tilt: Math.round(clamp(local.grabbed[1] - event.clientY, 0, 90)),
    });
  };
  return panel(
    width,
    height,
    `The square after layer ${layer + 1}`,
    svg`<text x=${width / 2} y="16" text-anchor="middle"
        ><tspan class="title">After layer ${layer + 1}</tspan>
        <tspan class="note" dx="3">${count(regions.length, "region")}</tspan></text>
      <g class="sheet" @pointerdown=${grab} @pointermove=${spin}>
        <rect class="probe" width=${width} height=${height} />
        ${facets
          .sort((a, b) => a.near - b.near)
          .map(({ region, seen }) => piece(scene, region, trace(seen.map(place)), shadowOf(seen)))}
        <path class="paper" d=${lines.map(trace).join("")} />
        ${pointed ? dot(place(middleOf(pointed.seen))) : nothing}
      </g>
      ${CORNERS.map(([name, row, end]) => {
        const [a, b] = lines[row].at(end) ?? [];
        return svg`<text class="direct" x=${a} y=${b + 4} text-anchor="middle">${name}</text>`;
      })}`,
  );
}
