/** @import {Scale} from "../core/types.js" */
import { svg } from "../../../vendor/draw.js";
import { spread } from "./chart.js";

/**
 * Names at the right ends of lines. They start at `left`, which is past the plot by default.
 * @type {(x: Scale, y: Scale, ends: {name: string, color: string, value: number}[],
 *   left?: number) => unknown}
 */
export function endLabels(x, y, ends, left = x.range()[1] + 8) {
  const [bottom, top] = y.range();
  const heights = spread(
    ends.map(({ value }) => y(value)),
    top,
    bottom,
  );
  return ends.map(
    ({ name, color }, index) => svg`<text class="direct" x=${left} y=${heights[index]}
      dy="0.34em" fill=${color}>${name}</text>`,
  );
}
