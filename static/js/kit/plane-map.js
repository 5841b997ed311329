// A square map of a two-class network's opinion, with the test points on it.
/** @import {Scale, Scene} from "./types.js" */
import { nothing, scaleLinear, svg } from "../../vendor/draw.js";
import { clipped, probe, readout } from "./chart.js";
import { number, percent } from "./format.js";
import { points, probabilityMap } from "./plane.js";

const TICKS = [-4, 0, 4];

/**
 * It needs 22 px to the left and 20 below. The points are `scene.result.points`.
 * @type {(scene: Scene, grid: any, left: number, top: number, side: number,
 *   beneathPoints?: (x: Scale, y: Scale) => unknown) => unknown}
 */
export function planeMap(scene, grid, left, top, side, beneathPoints) {
  const x = scaleLinear([-6, 6], [left, left + side]);
  const y = scaleLinear([-6, 6], [top + side, top]);
  const { inputs, labels, test } = scene.result.points;
  const bottom = top + side;
  /** @param {number[]} at */
  const valueAt = (at) => {
    const [i, j] = at.map((value) => Math.round(((value + 6) / 12) * (grid.x.length - 1)));
    const probability = grid.probability[j]?.[i];
    if (probability === undefined) return nothing;
    const [px, py] = [x(grid.x[i]), y(grid.y[j])];
    return svg`<circle class="cursor" cx=${px} cy=${py} r="4" />
      ${readout(px, py, left + side, [{ text: `${percent(probability)} blue` }])}`;
  };
  // A network with no opinion anywhere has no boundary, only rounding error.
  const isBlank = grid.probability
    .flat()
    .every((/** @type {number} */ p) => Math.abs(p - 0.5) < 0.003);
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
    <g class="axis">
      ${TICKS.map(
        (tick) => svg`<path d="M${x(tick)} ${bottom}v4M${left} ${y(tick)}h-3" />
          <text x=${x(tick)} y=${bottom + 16} text-anchor="middle">${number(tick)}</text>
          <text x=${left - 6} y=${y(tick)} dy="0.34em" text-anchor="end">${number(tick)}</text>`,
      )}
      <text class="axis-label" x=${left + side} y=${bottom + 16} text-anchor="end">x₁</text>
      <text class="axis-label" x=${left - 5} y=${top + 8} text-anchor="end">x₂</text>
    </g>
    ${scene.local.place ? valueAt(scene.local.place) : nothing} ${probe(scene, "place", x, y)}`;
}
