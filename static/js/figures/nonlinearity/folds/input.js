// The input square, cut into its regions by creases that can be dragged.
/** @import {Scale} from "../../../kit/core/types.js" */
/** @import {Scene} from "../folds.js" */
/** @import {Region} from "./regions.js" */
import { nothing, range, scaleLinear, svg } from "../../../../vendor/draw.js";
import { stepped } from "../../../kit/access/keyboard.js";
import { announceReading } from "../../../kit/access/speech.js";
import { panel, readout, xAxis, yAxis } from "../../../kit/charts/chart.js";
import { placeName } from "../../../kit/charts/probe.js";
import { clamp, handle, snap } from "../../../kit/controls/drag.js";
import { count, number } from "../../../kit/core/format.js";
import { CORNERS, dot, middleOf, piece, RADIANS, trace } from "./regions.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [38, 8, 56, 44];
const TICKS = [-1, -0.5, 0, 0.5, 1];
const CREASE_WIDTHS = [2.2, 1, 0.5, 0.3];
const LONGEST_LIST = 6;

/** @param {number} width */
export const inputHeight = (width) => TOP + (width - LEFT - RIGHT) + BOTTOM;

/** @param {unknown[]} items */
const listed = (items) =>
  items.slice(0, LONGEST_LIST).join(", ") + (items.length > LONGEST_LIST ? ", …" : "");

/** Which units are on in a region, and what its layer gives there. @type {(region: Region) => string[]} */
function reading({ corners, pattern, outputs }) {
  const [units, layers] = [outputs.length, pattern.length / outputs.length];
  /** @param {number} layer */
  const unitsOn = (layer) =>
    range(1, units + 1).filter((unit) => pattern[layer * units + unit - 1] === "1");
  return [
    ...range(layers).map(
      (layer) => `On in layer ${layer + 1}: ${listed(unitsOn(layer)) || "none"}`,
    ),
    `At ${placeName(middleOf(corners))}, layer ${layers} gives`,
    listed(outputs.map((value) => number(value, 2))),
  ];
}

/** A crease is held by its point nearest to the center. @type {(scene: Scene, x: Scale, y: Scale) => unknown} */
const creaseHandles = ({ result, state, set }, x, y) =>
  result.creases.map((answered, unit) => {
    const { angle, offset } = state.creases[unit] ?? answered;
    const facing = [Math.cos(angle * RADIANS), Math.sin(angle * RADIANS)];
    /** @type {(a: number, b: number) => void} */
    const move = (a, b) => {
      const side = a * facing[0] + b * facing[1] < 0 ? -1 : 1; // The same side stays on.
      const creases = range(Math.max(unit + 1, state.creases.length)).map(
        (each) => state.creases[each] ?? null,
      );
      creases[unit] = {
        angle: a || b ? snap(Math.atan2(side * b, side * a) / RADIANS, 0.01) : angle,
        offset: snap(side * Math.hypot(a, b), 0.001),
      };
      set({ creases });
    };
    const at = facing.map((part) => clamp(part * offset, -1, 1));
    return handle({ label: `Crease ${unit + 1}`, x, y, at, step: [0.01, 0.01], move });
  });

/** @type {(scene: Scene, width: number) => unknown} */
export function inputPanel(scene, width) {
  const { result, shown, local } = scene;
  const side = width - LEFT - RIGHT;
  const x = scaleLinear([-1, 1], [LEFT, LEFT + side]);
  const y = scaleLinear([-1, 1], [TOP + side, TOP]);
  /** @param {Region} region */
  const outline = ({ corners }) => trace(corners.map(([a, b]) => [x(a), y(b)]));
  const layers = result.layers.map((layer) => layer.regions);
  const regions = layers[layers.length - 1];
  const paper = range(-1, 1.1, 0.25).map(
    (at) => `M${LEFT} ${y(at)}h${side}M${x(at)} ${TOP}v${side}`,
  );
  /** @param {Region} region */
  const described = (region) => {
    const [a, b] = middleOf(region.corners);
    const lines = reading(region).map((text) => ({ text }));
    // The read-out goes above the dot, unless it would reach down over it.
    const foot = y(b) < 30 + 17 * lines.length ? y(b) + 30 + 17 * lines.length : y(b) - 4;
    return svg`${dot([x(a), y(b)])}${readout(x(a), foot, width, lines)}`;
  };
  const pointed = layers.flat().find(({ pattern }) => pattern === local.pattern);
  /** @param {KeyboardEvent} event */
  const visit = (event) => {
    const next = stepped(event, pointed ? regions.indexOf(pointed) : -1, regions.length);
    if (next === undefined) return;
    local.pattern = regions[next].pattern;
    scene.redraw();
    announceReading(event, `Region ${next + 1}`);
  };
  const isByHand = shown.creases.slice(0, shown.width).some(Boolean);
  return panel(
    width,
    inputHeight(width),
    `The input square, cut into ${count(regions.length, "region")}`,
    svg`<text y="16"><tspan class="title">The input</tspan>
        <tspan class="note" dx="3">random weights${isByHand ? ", some set by hand" : ""}</tspan></text>
      ${xAxis(x, y, "Input x₁", { ticks: TICKS })}
      ${yAxis(x, y, "Input x₂", { ticks: TICKS, grid: false })}
      <g tabindex="0" role="application" aria-label="Regions. The arrow keys visit each."
        @keydown=${visit}>${regions.map((region) => piece(scene, region, outline(region)))}</g>
      <path class="paper" d=${paper.join("")} />
      ${layers.map(
        (each, layer) => svg`<path class="creases" stroke-width=${CREASE_WIDTHS[layer]}
          d="${each.map(outline).join("Z")}Z" />`,
      )}
      ${CORNERS.map(
        ([name, row, end]) => svg`<text class="direct" text-anchor="middle"
          x=${x(end ? 1 : -1) + (end ? -12 : 12)} y=${row ? TOP + 18 : TOP + side - 8}>${name}</text>`,
      )}
      ${creaseHandles(scene, x, y)} ${pointed ? described(pointed) : nothing}`,
  );
}
