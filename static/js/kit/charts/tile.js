// The background of one entry of a matrix: its color is the sign, and its depth the size.
import { svg } from "../../../vendor/draw.js";
import { signColor } from "./plane.js";

/**
 * `share` is the entry divided by the size that is shaded most deeply.
 * @type {(x: number, y: number, width: number, height: number, share: number) => unknown}
 */
export const tile = (x, y, width, height, share) =>
  svg`<rect x=${x} y=${y} width=${width} height=${height} rx="3" fill=${signColor(share)}
    opacity=${0.07 + 0.42 * Math.min(1, Math.abs(share))} />`;
