// The bytes of a frame's maps, as numbers and as pixels.
import { color } from "../../vendor/draw.js";

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<string, string>} */
const resolved = new Map();
/** @type {Map<boolean, Uint32Array>} */
const ramps = new Map();

/** @param {string} name A color of the theme, which a canvas needs spelled out. */
export function themeColor(name) {
  const key = `${name} ${DARK.matches}`;
  if (!resolved.has(key)) {
    const sample = document.body.appendChild(document.createElement("i"));
    sample.style.color = `var(--${name})`;
    resolved.set(key, getComputedStyle(sample).color);
    sample.remove();
  }
  return /** @type {string} */ (resolved.get(key));
}

/** A pixel for each byte: orange through the background to blue. */
function ramp() {
  if (!ramps.has(DARK.matches)) {
    const [low, middle, high] = ["negative", "wash", "positive"].map(
      (name) => /** @type {import("d3").RGBColor} */ (color(themeColor(name))),
    );
    const channels = Array.from({ length: 256 }, (_, byte) => {
      const [end, share] = [byte < 128 ? low : high, (0.85 * Math.abs(byte - 128)) / 127];
      const mixed = /** @type {const} */ (["r", "g", "b"]).map(
        (channel) => middle[channel] + share * (end[channel] - middle[channel]),
      );
      return [...mixed, 255];
    });
    ramps.set(DARK.matches, new Uint32Array(Uint8Array.from(channels.flat()).buffer));
  }
  return /** @type {Uint32Array} */ (ramps.get(DARK.matches));
}

/**
 * `count` thumbnails, one above another.
 * @type {(tiles: string, count: number) => ImageData}
 */
export function strip(tiles, count) {
  const [bytes, colors] = [atob(tiles), ramp()];
  const side = Math.sqrt(bytes.length / count);
  const image = new ImageData(side, side * count);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < side * count; row++) {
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
