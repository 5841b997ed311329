/** @import {Definition, Scene} from "../kit/types.js" */
import { html, nothing, scaleLinear, svg } from "../../vendor/draw.js";
import { NARROW, panel, xAxis } from "../kit/chart.js";
import { clamp, handle } from "../kit/drag.js";
import { number } from "../kit/format.js";
import { colorOf, plain } from "../kit/hinge.js";
import { variable } from "../kit/network-diagram.js";
import { signColor } from "../kit/plane.js";

const [RULER, FIRST_ROW, ROW] = [44, 116, 58];
const [NUDGE, CHANGE] = [0.15, 4.5];
const BAR = 12;
/** Where each link's slope comes from. @type {Record<string, string>} */
const REASONS = { z: "the input x", h: "the ReLU’s slope", y: "the weight v", error: "2(y − t)" };

/** @param {number} value */
const signed = (value) => `${value > 0 ? "+" : ""}${plain(value, 3)}`;

/** @type {(scene: Scene, width: number) => unknown} */
function chain({ result, shown, state, set }, width) {
  const isNarrow = width < NARROW;
  /** @type {{name: string, value: number, change: number, ratio: number | null, slope: number}[]} */
  const links = result.links;
  const [left, right] = isNarrow ? [52, width - 108] : [80, width - 280];
  const [measured, exact] = isNarrow ? [width - 52, width - 2] : [width - 190, width - 118];
  const ruler = scaleLinear([-NUDGE, NUDGE], [left, right]);
  const x = scaleLinear([-CHANGE, CHANGE], [left, right]).clamp(true);
  const y = scaleLinear([0, 1], [FIRST_ROW, FIRST_ROW + ROW]);
  const [zero, bottom] = [x(0), y(links.length - 1) + 22];
  const nudge = clamp(Number(state.nudge) || 0, -NUDGE, NUDGE);

  const rows = links.map(({ name, value, change, ratio, slope }, index) => {
    const [end, at, before] = [x(change), y(index), links[index - 1]];
    const isFull = Math.abs(end - zero) > (right - left) / 2 - 44;
    const way = change < 0 === isFull ? 1 : -1;
    const halfway = at - ROW / 2 + 4;
    return svg`${
      before
        ? svg`<path class="band" fill=${signColor(change)}
            d="M${zero} ${at - ROW + BAR / 2}H${x(before.change)}L${end} ${at - BAR / 2}H${zero}z" />
          <text class="factor" x=${measured} y=${halfway}>${ratio === null ? "·" : `× ${plain(ratio, 3)}`}</text>
          <text class="factor slope" x=${exact} y=${halfway}>× ${plain(slope, 3)}</text>
          ${isNarrow ? nothing : svg`<text class="note" x=${exact + 14} y=${halfway}>${REASONS[name]}</text>`}`
        : nothing
    }
      <path class="reference" d="M${left} ${at}H${right}" />
      <rect x=${Math.min(zero, end)} y=${at - BAR / 2} width=${Math.abs(end - zero)} height=${BAR}
        fill=${signColor(change)} />
      <text class="direct" x=${(isFull ? zero : end) + (isFull ? way * 6 : way * 7)} y=${at + 4}
        text-anchor=${way > 0 ? "start" : "end"}>${signed(change)}</text>
      <text x="0" y=${at + 4} font-size="13" fill=${colorOf(name)} data-symbol=${name}
        >${variable(name[0])} = ${plain(value, 3)}</text>`;
  });
  return panel(
    width,
    bottom + 44,
    "A nudge passed along the network",
    svg`<text class="axis-label" x=${zero} y="13" text-anchor="middle">Nudge to w, magnified</text>
      <path class="band" fill=${colorOf("w")}
        d="M${zero} ${RULER}H${ruler(clamp(shown.nudge, -NUDGE, NUDGE))}L${x(links[0].change)} ${y(0) - BAR / 2}H${zero}z" />
      <g class="axis"><path d="M${left} ${RULER}H${right}" />${[-NUDGE, 0, NUDGE].map(
        (tick) => svg`<path d="M${ruler(tick)} ${RULER}v-4" />
          <text x=${ruler(tick)} y=${RULER - 14} text-anchor="middle">${number(tick)}</text>`,
      )}</g>
      <path class="reference" d="M${zero} ${RULER}V${bottom}" /> ${rows}
      ${xAxis(x, scaleLinear([0, 1], [bottom, 0]), "Change caused", { ticks: [-4, -2, 0, 2, 4] })}
      <text class="factor note" x=${measured} y=${FIRST_ROW - 4}>measured</text>
      <text class="factor note" x=${exact} y=${FIRST_ROW - 4}>slope</text>
      <path class="reference" d="M${measured - 50} ${bottom - 26}H${exact}" />
      <text class="factor" x=${measured} y=${bottom - 6}
        >${result.ratio === null ? "·" : `× ${plain(result.ratio, 3)}`}</text>
      <text class="factor slope" x=${exact} y=${bottom - 6}>× ${plain(result.gradient, 3)}</text>
      ${isNarrow ? nothing : svg`<text class="note" x=${exact + 14} y=${bottom - 6}>all four, multiplied</text>`}
      ${handle({
        label: "The nudge",
        symbol: "w",
        color: colorOf("w"),
        x: ruler,
        y: scaleLinear([0, 1], [RULER, 0]),
        along: "x",
        at: [nudge, 0],
        step: [0.005, 1],
        move: (to) => set({ nudge: to }),
      })}`,
  );
}

/** @type {Definition} */
export default {
  controls: ["nudge", "x"],
  more: ["target", "w", "b", "v", "c"],
  tries: [
    { label: "A tiny nudge", set: { nudge: 0.001 } },
    { label: "Nudge it down", set: { nudge: -0.1 } },
    { label: "Switch the unit off", set: { x: -1 } },
  ],
  draw: (scene) => html`<div class="panels">${chain(scene, Math.min(scene.width, 900))}</div>`,
  caption({ result, shown }) {
    const change = result.links.at(-1).change;
    const times = result.ratio === null ? "" : `, which is ${plain(result.ratio)} times as much`;
    return `With weights set by hand, a nudge of ${plain(shown.nudge)} to w changes the error e by
      ${plain(change)}${times}. The four slopes multiply to ${plain(result.gradient)}.`;
  },
};
