/** @import {Changes, Definition, Scale, Scene} from "../kit/types.js" */
import { html, nothing, scaleLinear, svg } from "../../vendor/draw.js";
import { clipped, linePath, panel, xAxis, yAxis } from "../kit/chart.js";
import { clamp, handle } from "../kit/drag.js";
import { percent } from "../kit/format.js";
import { plain } from "../kit/hinge.js";
import { tex } from "../kit/math.js";

const GAP = 36;
const RAW = [-6, 6];
/** Heights in a head's picture: its answer above, and its loss below, over one x axis. */
const [ANSWER, LOSS, HEIGHT] = [[150, 32], [316, 206], 360];
const ANIMALS = ["cat", "dog", "fox"];
const COLORS = ["var(--positive)", "var(--negative)", "var(--green)"];
const ROWS = scaleLinear([2, 0], [140, 84]);

/** A probability, which never reads as a certainty. @param {number} share */
const chance = (share) => (share > 0.999 ? ">99.9%" : share < 0.001 ? "<0.1%" : percent(share, 1));

/** @param {number} raw */
const inView = (raw) => clamp(raw, RAW[0], RAW[1]);

/**
 * A label beside a point, on whichever side has room.
 * @type {(x: Scale, at: number, py: number, text: string, color?: string) => unknown}
 */
const beside = (x, at, py, text, color = "var(--ink)") =>
  svg`<text class="direct" fill=${color} x=${x(at) + (at > 0 ? -15 : 15)} y=${py}
    text-anchor=${at > 0 ? "end" : "start"}>${text}</text>`;

/**
 * @typedef {object} Head
 * @property {string} key Its part of the result.
 * @property {string} title
 * @property {string} formula
 * @property {string} loss
 * @property {number} worst The top of the loss axis.
 * @property {(scene: Scene) => string} axis
 * @property {(scene: Scene) => number} raw
 * @property {(scene: Scene, to: number) => Changes} move
 * @property {(scene: Scene, x: Scale) => unknown} answer
 */

/** @type {(scene: Scene, index: number, to: number) => Changes} */
const withLogit = ({ shown }, index, to) => ({
  logits: Object.assign([...shown.logits], { [index]: to }),
});

/** @type {Head} */
const AFFINE = {
  key: "affine",
  title: "How warm tomorrow?",
  formula: "y = z \\qquad L = (y - t)^2",
  loss: "Squared error",
  worst: 40,
  axis: () => "Raw output z",
  raw: ({ shown }) => shown.value,
  move: (_, to) => ({ value: to }),
  answer({ shown, set }, x) {
    const y = scaleLinear(RAW, ANSWER);
    const [value, target] = [inView(shown.value), inView(shown.target)];
    return svg`${yAxis(x, y, "Prediction y, in °C", { ticks: [-6, 0, 6] })}
      <path class="clean" d="M${x(RAW[0])} ${y(target)}H${x(RAW[1])}" />
      <path class="line" stroke="var(--positive)" d=${linePath(x, y, RAW, RAW)} />
      <path class="line bold" stroke="var(--alarm)" d="M${x(value)} ${y(value)}V${y(target)}" />
      <text class="direct" x=${x(-4.6)} y=${y(target) + (target > 4.5 ? 16 : -7)}
        >truth ${plain(shown.target)}°</text>
      ${handle({
        label: "True number",
        x,
        y,
        along: "y",
        at: [-5.3, target],
        move: (_, to) => set({ target: to }),
      })}
      ${rider("Prediction", x, y, [value, value], (to) => set({ value: to }))}
      <text class="direct" fill="var(--positive)" x=${Math.min(x(value) + 13, x(5.4))} y=${y(value) + (value > 4.5 ? 26 : 17)}
        >${plain(shown.value)}°</text>`;
  },
};

/** @type {Head} */
const SIGMOID = {
  key: "sigmoid",
  title: "Will it rain?",
  formula: "p = \\frac{1}{1 + e^{-z}} \\qquad L = -\\ln p_{\\text{true}}",
  loss: "Binary cross-entropy",
  worst: 8,
  axis: () => "Logit z",
  raw: ({ shown }) => shown.logit,
  move: (_, to) => ({ logit: to }),
  answer({ result, shown, set }, x) {
    const y = scaleLinear([0, 1], ANSWER);
    const [logit, [share]] = [inView(shown.logit), result.sigmoid.prediction];
    return svg`${yAxis(x, y, "Probability p of rain", { ticks: [0, 0.5, 1] })}
      <path class="clean" d="M${x(RAW[0])} ${y(shown.label)}H${x(RAW[1])}" />
      <path class="line" stroke="var(--positive)" d=${linePath(x, y, result.sweep, result.sigmoid_curve)} />
      <path class="line bold" stroke="var(--alarm)" d="M${x(logit)} ${y(share)}V${y(shown.label)}" />
      <text class="direct" x=${shown.label ? x(RAW[0]) + 4 : x(RAW[1])}
        y=${y(shown.label) + 16} text-anchor=${shown.label ? "start" : "end"}
        >truth: ${shown.label ? "rain" : "dry"}</text>
      ${rider("Probability", x, y, [logit, share], (to) => set({ logit: to }))}
      <text class="direct" fill="var(--positive)" x=${clamp(x(logit) + (logit < 0 ? -30 : 32), x(-5), x(5))}
        y=${y(share) + (logit < 0 ? -15 : 24)} text-anchor="middle">${chance(share)}</text>`;
  },
};

/** @type {Head} */
const SOFTMAX = {
  key: "softmax",
  title: "Which animal?",
  formula: "p_i = \\frac{e^{z_i}}{\\sum_j e^{z_j}} \\qquad L = -\\ln p_{\\text{true}}",
  loss: "Cross-entropy",
  worst: 8,
  axis: ({ shown }) => `Logit for the truth, ${ANIMALS[shown.true_class]}`,
  raw: ({ shown }) => shown.logits[shown.true_class],
  move: (scene, to) => withLogit(scene, scene.shown.true_class, to),
  answer(scene, x) {
    const [left, right] = x.range();
    /** @type {number[]} */
    const shares = scene.result.softmax.prediction;
    let from = left;
    const classes = shares.map((share, index) => {
      const [at, color] = [inView(scene.shown.logits[index]), COLORS[index]];
      const wide = share * (right - left);
      from += wide;
      return svg`<rect x=${from - wide} y="32" width=${Math.max(0, wide - 1)} height="26" fill=${color} />
        ${
          wide > 34
            ? svg`<text x=${from - wide / 2} y="49" text-anchor="middle" fill="var(--paper)"
                font-weight="600">${ANIMALS[index]}</text>`
            : nothing
        }
        <path class="reference" d="M${left} ${ROWS(index)}H${right}" />
        ${handle({
          label: `Logit for ${ANIMALS[index]}`,
          x,
          y: ROWS,
          along: "x",
          at: [at, index],
          color,
          move: (to) => scene.set(withLogit(scene, index, to)),
        })}
        ${beside(x, at, ROWS(index) - 5, `${ANIMALS[index]} ${plain(scene.shown.logits[index])} → ${chance(share)}`, color)}`;
    });
    return svg`<text class="axis-label" y="16">Probabilities, which share 100%</text>${classes}`;
  },
};

/**
 * A handle that rides along a curve.
 * @type {(label: string, x: Scale, y: Scale, at: number[], move: (to: number) => void, color?: string) => unknown}
 */
const rider = (label, x, y, at, move, color = "var(--positive)") =>
  handle({ label, x, y, at, along: "x", color, move });

/** @type {(scene: Scene, head: Head, width: number) => unknown} */
function drawHead(scene, head, width) {
  const { loss, losses } = scene.result[head.key];
  const x = scaleLinear(RAW, [32, width - 12]);
  const y = scaleLinear([0, head.worst], LOSS);
  const at = [inView(head.raw(scene)), Math.min(loss, head.worst)];
  const curve = linePath(x, y, scene.result.sweep, losses);
  return html`<div>
    <p class="question">${head.title} <small>${head.key}</small></p>
    <div class="formula">${tex(`\\displaystyle ${head.formula}`)}</div>
    ${panel(
      width,
      HEIGHT,
      head.title,
      svg`<path class="reference" d="M${x(at[0])} ${ANSWER[1]}V${ANSWER[0] + 20}M${x(at[0])} ${LOSS[1]}V${LOSS[0]}" />
        ${head.answer(scene, x)}
        ${yAxis(x, y, `Loss: ${head.loss.toLowerCase()}`, { ticks: [0, head.worst / 2, head.worst] })}
        ${xAxis(x, y, head.axis(scene), { ticks: [-6, -3, 0, 3, 6] })}
        ${clipped(x, y, svg`<path class="line" stroke="var(--alarm)" d=${curve} />`)}
        ${rider(head.loss, x, y, at, (to) => scene.set(head.move(scene, to)), "var(--alarm)")}
        <text class="direct" fill="var(--alarm)" x=${x(at[0])} text-anchor="middle"
          y=${y(at[1]) + (at[1] > 0.8 * head.worst ? 28 : -17)}>${plain(loss, 3)}</text>`,
    )}
  </div>`;
}

/** @type {Definition} */
export default {
  controls: [],
  tries: [
    {
      label: "Sure, and wrong",
      set: { logit: 5, label: 0, logits: [5, 0.5, -1], true_class: 1 },
    },
    { label: "No idea", set: { logit: 0, logits: [0, 0, 0] } },
    { label: "Triple the logits", set: { logit: 3, logits: [4.5, 1.5, -3] } },
  ],
  draw(scene) {
    const columns = scene.width >= 860 ? 3 : 1;
    const width = Math.min(480, Math.floor((scene.width - GAP * (columns - 1)) / columns));
    const truths = [
      scene.control("target", { title: "True temperature" }),
      scene.control("label", { labels: ["dry", "rain"], title: "True weather" }),
      scene.control("true_class", { labels: ANIMALS }),
    ];
    return html`<div class="panels" style="gap: 28px ${GAP}px">
      ${[AFFINE, SIGMOID, SOFTMAX].map(
        (head, index) =>
          html`<div class="head">${drawHead(scene, head, width)}${truths[index]}</div>`,
      )}
    </div>`;
  },
  caption({ result: { affine, sigmoid, softmax }, shown }) {
    return `Raw outputs set by hand. Saying ${plain(shown.value)}° when it is ${plain(shown.target)}°
      costs ${plain(affine.loss, 3)}. Giving rain ${chance(sigmoid.prediction[0])} on a
      ${shown.label ? "wet" : "dry"} day costs ${plain(sigmoid.loss, 3)}. Giving the true animal
      ${chance(softmax.prediction[shown.true_class])} costs ${plain(softmax.loss, 3)}.`;
  },
};
