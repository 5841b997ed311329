// A square map of a two-class network's probabilities, with the test points on it.
/** @import {PlanePoints, ProbabilityMap} from "../../../types/api.js" */
/** @import {Scale, Scene} from "../core/types.js" */
import { nothing, scaleLinear, svg } from "../../../vendor/draw.js";
import { clamp } from "../controls/drag.js";
import { number, percent } from "../core/format.js";
import { clipped, probe, readout } from "./chart.js";
import { points, probabilityMap } from "./plane.js";

const TICKS = [-4, 0, 4];

/**
 * Which of the evenly spaced `samples` is nearest to `at`.
 * @type {(samples: number[], at: number) => number}
 */
export const nearestSample = (samples, at) =>
  clamp(Math.round((at - samples[0]) / (samples[1] - samples[0])), 0, samples.length - 1);

/**
 * A read-out of the grid's probability nearest to `at`.
 * @type {(x: Scale, y: Scale, grid: ProbabilityMap, at: number[]) => unknown}
 */
export function probabilityAt(x, y, grid, at) {
  const [i, j] = [nearestSample(grid.x, at[0]), nearestSample(grid.y, at[1])];
  const [px, py] = [x(grid.x[i]), y(grid.y[j])];
  return svg`<circle class="cursor" cx=${px} cy=${py} r="4" />
    ${readout(px, py, x.range()[1], [{ text: `${percent(grid.probability[j][i])} blue` }])}`;
}

/**
 * Compact axes, named at their ends.
 * @type {(x: Scale, y: Scale) => unknown}
 */
export function planeAxes(x, y) {
  const [[left, right], [bottom, top]] = [x.range(), y.range()];
  return svg`<g class="axis">
    ${TICKS.map(
      (tick) => svg`<path d="M${x(tick)} ${bottom}v4M${left} ${y(tick)}h-3" />
        <text x=${x(tick)} y=${bottom + 16} text-anchor="middle">${number(tick)}</text>
        <text x=${left - 6} y=${y(tick)} dy="0.34em" text-anchor="end">${number(tick)}</text>`,
    )}
    <text class="axis-label" x=${right} y=${bottom + 16} text-anchor="end">x₁</text>
    <text class="axis-label" x=${left - 5} y=${top + 8} text-anchor="end">x₂</text>
  </g>`;
}

/**
 * The map with its axes, which need 22 px to the left and 20 below. The points are `scene.result.points`.
 * @type {(scene: Scene<{points: PlanePoints}>, grid: ProbabilityMap, left: number, top: number, side: number,
 *   beneathPoints?: (x: Scale, y: Scale) => unknown) => unknown}
 */
export function planeMap(scene, grid, left, top, side, beneathPoints) {
  const x = scaleLinear([-6, 6], [left, left + side]);
  const y = scaleLinear([-6, 6], [top + side, top]);
  const { inputs, labels, test } = scene.result.points;
  // A network that says 50% everywhere has no boundary, only rounding error.
  const isBlank = grid.probability.flat().every((p) => Math.abs(p - 0.5) < 0.003);
  return svg`${clipped(
    x,
    y,
    svg`${
      isBlank
        ? svg`<rect x=${left} y=${top} width=${side} height=${side} fill="var(--wash)" />`
        : probabilityMap(x, y, grid)
    }
      ${beneathPoints?.(x, y)}
      ${points(x, y, inputs, labels, { radius: side > 200 ? 3 : 2.2, only: (at) => test[at] })}`,
  )}
    ${planeAxes(x, y)}
    ${scene.local.place ? probabilityAt(x, y, grid, scene.local.place) : nothing}
    ${probe(scene, "place", x, y, { isMap: true })}`;
}
