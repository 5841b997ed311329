// The bytes of a frame's maps, as numbers and as pixels.
import { color } from "../../../vendor/draw.js";
import { CLASS_COLORS } from "../../kit/charts/plane.js";

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<string, string>} */
const resolved = new Map();
/** @type {Map<string, Uint32Array>} */
const ramps = new Map();

/** @param {string} name A color of the theme, which a canvas needs spelled out. */
export function themeColor(name) {
  const key = `${name} ${DARK.matches}`;
  if (!resolved.has(key)) {
    const sample = document.body.appendChild(document.createElement("i"));
    sample.style.color = name;
    resolved.set(key, getComputedStyle(sample).color);
    sample.remove();
  }
  return /** @type {string} */ (resolved.get(key));
}

/**
 * A pixel for each byte: from the color `below`, through the background, to the color `above`.
 * @type {(below: string, above: string) => Uint32Array}
 */
function ramp(below, above) {
  const key = `${below} ${above} ${DARK.matches}`;
  if (!ramps.has(key)) {
    const [low, middle, high] = [below, "var(--wash)", above].map(
      (name) => /** @type {import("d3").RGBColor} */ (color(themeColor(name))),
    );
    const channels = Array.from({ length: 256 }, (_, byte) => {
      const [end, share] = [byte < 128 ? low : high, (0.85 * Math.abs(byte - 128)) / 127];
      const mixed = /** @type {const} */ (["r", "g", "b"]).map(
        (channel) => middle[channel] + share * (end[channel] - middle[channel]),
      );
      return [...mixed, 255];
    });
    ramps.set(key, new Uint32Array(Uint8Array.from(channels.flat()).buffer));
  }
  return /** @type {Uint32Array} */ (ramps.get(key));
}

/**
 * `count` thumbnails, one above another. `byClass` shows only where each class wins, in its color.
 * @type {(tiles: string, count: number, byClass?: boolean) => ImageData}
 */
export function strip(tiles, count, byClass) {
  const bytes = atob(tiles);
  const side = Math.sqrt(bytes.length / count);
  const image = new ImageData(side, side * count);
  const pixels = new Uint32Array(image.data.buffer);
  const signs = ramp(CLASS_COLORS[0], CLASS_COLORS[1]);
  for (let row = 0; row < side * count; row++) {
    const colors = byClass ? ramp("var(--wash)", CLASS_COLORS[Math.floor(row / side)]) : signs;
    const from = (row - 2 * (row % side) + side - 1) * side;
    for (let at = 0; at < side; at++) pixels[row * side + at] = colors[bytes.charCodeAt(from + at)];
  }
  return image;
}

/**
 * A map's rows, with its edge cells repeated so that no contour closes inside the picture.
 * @type {(map: {cells: string, scale: number}, power?: number) => number[][]}
 */
export function rowsOf({ cells, scale }, power = 2) {
  const bytes = atob(cells);
  const side = Math.sqrt(bytes.length);
  const values = Array.from({ length: 256 }, (_, byte) => {
    const share = (byte - 128) / 127;
    return scale * Math.sign(share) * Math.abs(share) ** power;
  });
  const places = [0, ...Array(side).keys(), side - 1];
  return places.map((row) => places.map((at) => values[bytes.charCodeAt(row * side + at)]));
}
