// Returns over the characteristics a and b, as tiles: one large map, or a small one for each width.
/** @import {Scene} from "../capacity.js" */
import { guard, nothing, scaleLinear, svg } from "../../../../vendor/draw.js";
import { panel, probe, readout, xAxis, yAxis } from "../../../kit/charts/chart.js";
import { signColor } from "../../../kit/charts/plane.js";
import { nearestSample } from "../../../kit/charts/plane-map.js";
import { handle } from "../../../kit/controls/drag.js";
import { count, number } from "../../../kit/core/format.js";
import { share } from "../shared/common.js";

const SHADES = 12;

/** The return that gets the full color, the same on every map. @param {Scene["result"]} result */
export const fullColorAt = (result) => Math.max(0.04, ...result.true_map.flat().map(Math.abs));

/** @type {(map: number[][], most: number, left: number, top: number, side: number) => unknown} */
function tiles(map, most, left, top, side) {
  const byShade = () => {
    /** @type {Map<number, string>} */
    const paths = new Map();
    for (const [row, values] of map.toReversed().entries()) {
      for (const [column, value] of values.entries()) {
        const shade = Math.sign(value) * Math.round(SHADES * Math.min(Math.abs(value) / most, 1));
        paths.set(shade, `${paths.get(shade) ?? ""}M${column} ${row}h1v1h-1z`);
      }
    }
    return [...paths].map(
      ([shade, d]) =>
        svg`<path d=${d} fill=${signColor(shade)} fill-opacity=${Math.abs(shade) / SHADES} />`,
    );
  };
  return svg`<g class="tiles" transform="translate(${left} ${top}) scale(${side / map.length})">
    <rect width=${map.length} height=${map.length} />${guard([map, most], byShade)}</g>`;
}

/**
 * A map with axes and a read-out. It is 68 px taller than it is wide.
 * @type {(scene: Scene, look: {name: string, title: string, r2: number, map: number[][]},
 *   width: number) => unknown}
 */
export function largeMap(scene, { name, title, r2, map }, width) {
  const { places } = scene.result;
  const [left, top, side] = [24, 48, width - 24];
  const edge = places.at(-1) + (places[1] - places[0]) / 2;
  const x = scaleLinear([-edge, edge], [left, left + side]);
  const y = scaleLinear([-edge, edge], [top + side, top]);
  const ticks = [-2, 0, 2];
  /** @param {number[]} at */
  const card = (at) => {
    const [column, row] = at.map((value) => nearestSample(places, value));
    const [a, b] = [places[column], places[row]];
    return svg`<circle class="cursor" cx=${x(a)} cy=${y(b)} r="4" />
      ${readout(x(a), y(b), width, [
        { text: `a ${number(a)}, b ${number(b)}` },
        { text: share(map[row][column], 1) },
      ])}`;
  };
  return panel(
    width,
    top + side + 44,
    name,
    svg`<text class="title" x=${left} y="16">${title}</text>
      <text class="score" x=${left} y="37">Test R²
        <tspan>${share(r2, 1)}</tspan></text>
      ${xAxis(x, y, "Characteristic a", { ticks })} ${yAxis(x, y, "", { ticks, grid: false })}
      <text class="axis-label" x="8" y=${y(1)} dy="0.34em">b</text>
      ${tiles(map, fullColorAt(scene.result), left, top, side)}
      ${
        map.flat().some(Boolean)
          ? nothing
          : svg`<text class="score" x=${x(0)} y=${y(0)} text-anchor="middle">Zero everywhere</text>`
      }
      ${scene.local.place ? card(scene.local.place) : nothing}
      ${probe(scene, "place", x, y, { isMap: true })}`,
  );
}

/**
 * Every width's map in a row, over a rail whose handle picks one.
 * @type {(scene: Scene, kept: "last" | "stopped", chosen: number) => unknown}
 */
export function filmstrip({ result, shown, width, set }, kept, chosen) {
  const sizes = result.sizes;
  const slots = Math.max(new Set(shown.widths).size, sizes.length);
  const pitch = Math.min(width / slots, 124);
  const side = Math.floor(pitch - (pitch > 60 ? 16 : 5));
  const start = (width - pitch * (slots - 1)) / 2;
  const x = scaleLinear([0, Math.max(1, slots - 1)], [start, width - start]);
  const rail = side + 22;
  /** @param {number} place */
  const pick = (place) => set({ units: sizes[Math.min(place, sizes.length - 1)].width });
  return panel(
    width,
    rail + (pitch > 75 ? 34 : 52),
    "Every width",
    svg`<path class="rail" d="M${x(0)} ${rail}H${x(slots - 1)}" />
      ${sizes.map(
        (size, place) => svg`<g class="frame" ?data-chosen=${place === chosen}
          @click=${() => pick(place)}>
          <title>${count(size.width, "unit")}: test R² ${share(size[kept].test_r2, 1)}</title>
          ${tiles(size[kept].map, fullColorAt(result), x(place) - side / 2, 4, side)}
          <rect class="rim" x=${x(place) - side / 2 - 2} y="2" width=${side + 4} height=${side + 4} rx="3" />
          <circle cx=${x(place)} cy=${rail} r="3.5" />
          <text x=${x(place)} y=${rail + 28} text-anchor="middle"
            >${pitch > 75 ? count(size.width, "unit") : size.width}</text>
        </g>`,
      )}
      ${
        pitch > 75
          ? nothing
          : svg`<text class="axis-label" x=${width / 2} y=${rail + 48} text-anchor="middle">Hidden units</text>`
      }
      ${handle({
        label: "Hidden units",
        x,
        y: scaleLinear([0, 1], [rail, 0]),
        at: [chosen, 0],
        along: "x",
        step: [1, 1],
        move: pick,
      })}`,
  );
}
