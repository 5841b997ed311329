// A row of images that stand for a whole set, and a divider to drag along it.
/** @import {Scale} from "../core/types.js" */
import { range, scaleLinear, svg } from "../../../vendor/draw.js";
import { clamp, handle } from "../controls/drag.js";
import { percent } from "../core/format.js";
import { NARROW } from "./chart.js";

const LENGTH = 10;
const LARGEST = 68;

/**
 * Where each of ten images goes between `left` and `right`. A narrow figure shows every other.
 * @type {(left: number, right: number, width: number) =>
 *   {x: Scale, size: number, cells: {index: number, middle: number}[]}}
 */
export function imageRow(left, right, width) {
  const stride = width < NARROW ? 2 : 1;
  const x = scaleLinear([0, 1], [left, right]);
  const size = Math.min(LARGEST, Math.floor(((right - left) * stride) / LENGTH) - 8);
  const cells = range(0, LENGTH, stride).map((index) => ({
    index,
    middle: x((index + stride / 2) / LENGTH),
  }));
  return { x, size, cells };
}

/**
 * A track at height `top`, filled up to a handle at `share`. It needs 26 px above.
 * @type {(options: {x: Scale, top: number, share: unknown, label: string, noun: string,
 *   color: string, move: (share: number) => void}) => unknown}
 */
export function divider({ x, top, share, label, noun, color, move }) {
  const at = clamp(Number(share) || 0, 0, 1);
  const y = scaleLinear([0, 1], [top, top - 1]);
  const isEarly = at < 0.5;
  return svg`<path d="M${x(0)} ${top}H${x(1)}" stroke="var(--rule)" stroke-width="4" />
    <path d="M${x(0)} ${top}H${x(at)}" stroke=${color} stroke-width="4" />
    <text class="direct" fill=${color} x=${x(at) + (isEarly ? 16 : -16)} y=${top - 8}
      text-anchor=${isEarly ? "start" : "end"}>${percent(at)} ${noun}</text>
    ${handle({ label, x, y, along: "x", at: [at, 0], color, move })}`;
}
