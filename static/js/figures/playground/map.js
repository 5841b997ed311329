// The plane: what the network says everywhere, under the points.
/** @import {Scale} from "../../kit/core/types.js" */
/** @import {Data, HeatMap} from "./types.js" */
import { guard, nothing, range, svg } from "../../../vendor/draw.js";
import { CLASS_COLORS, pointPath, points, regionPath } from "../../kit/charts/plane.js";
import { rowsOf } from "./heat.js";

/** The logits of 50, 60, 70, 80, 90 and 97%. */
export const CONFIDENCES = [0, 0.405, 0.847, 1.386, 2.197, 3.476];
export const HEIGHTS = range(6).map((level) => level / 6);

/** @type {(x: Scale, y: Scale, rows: number[][], level: number) => string} */
function region(x, y, rows, level) {
  /** @param {Scale} scale */
  const centers = (scale) => {
    const [low, high] = scale.domain();
    return range(rows.length).map((at) => low + ((at - 0.5) * (high - low)) / (rows.length - 2));
  };
  return regionPath(x, y, centers(x), centers(y), rows, level + 1e-20);
}

/** @type {(x: Scale, y: Scale, maps: HeatMap[]) => string} */
export const boundaryPath = (x, y, maps) =>
  maps.map((map) => region(x, y, rowsOf(map), 0)).join("");

/**
 * Bands of each class's color. A single map is blue where positive and orange where negative.
 * @type {(x: Scale, y: Scale, maps: number[][][], levels: number[], outlined: boolean) => unknown}
 */
export function bands(x, y, maps, levels, outlined) {
  const sides =
    maps.length > 1 ? maps : [maps[0].map((row) => row.map((value) => -value)), maps[0]];
  const paths = sides.map((rows) => levels.map((level) => region(x, y, rows, level)));
  const opacity = levels.length > 1 ? 0.075 : 0.34;
  const outline = paths.slice(maps.length > 1 ? 0 : 1).map(([outermost]) => outermost);
  return svg`${paths.map((each, label) =>
    each.map((d) => svg`<path fill=${CLASS_COLORS[label]} fill-opacity=${opacity} d=${d} />`),
  )}${outlined ? svg`<path class="boundary" d=${outline.join("")} />` : nothing}`;
}

/** @type {(x: Scale, y: Scale, data: Data, test: boolean, radius: number) => unknown} */
function heights(x, y, data, test, radius) {
  /** @type {string[]} */
  const paths = Array(13).fill("");
  for (const [index, [a, b]] of data.inputs.entries()) {
    const height = Math.max(-1, Math.min(1, data.targets[index]));
    if (data.test[index] !== test) continue;
    paths[Math.round(6 * height) + 6] += pointPath(height < 0 ? 0 : 1, x(a), y(b), radius);
  }
  return paths.map((d, at) => {
    const share = 15 + (85 * Math.abs(at - 6)) / 6;
    const tint = `color-mix(in srgb, ${CLASS_COLORS[at < 6 ? 0 : 1]} ${share}%, var(--${test ? "baseline" : "paper"}))`;
    return svg`<path class=${test ? "points hollow" : "points height"} style="color: ${tint}" d=${d} />`;
  });
}

/** @type {(x: Scale, y: Scale, data: Data, showsTest: boolean) => unknown} */
export const dataPoints = (x, y, data, showsTest) =>
  guard([data, showsTest, ...x.range(), ...y.range()], () => {
    const radius = data.inputs.length > 1000 ? 2.3 : data.inputs.length > 150 ? 3 : 3.8;
    return (showsTest ? [true, false] : [false]).map((test) =>
      data.classes
        ? points(x, y, data.inputs, data.targets, {
            radius,
            only: (index) => data.test[index] === test,
            hollow: test,
          })
        : heights(x, y, data, test, radius),
    );
  });
