// The loss after each epoch, and where more training would take it.
/** @import {Scene} from "../fitting.js" */
import { nothing, range, scaleLinear, scaleLog, svg } from "../../../../vendor/draw.js";
import { leftMargin, linePath, panel, spread, xAxis, yAxis } from "../../../kit/charts/chart.js";
import { number, tenToThe } from "../../../kit/core/format.js";
import { steadyHandle } from "../../../kit/networks/hinge.js";
import { EPOCHS, TEST, TRAIN } from "./shared.js";

/** @type {(scene: Scene, width: number, height: number) => unknown} */
export function historyPanel(scene, width, height) {
  const { result, instant, state, shown } = scene;
  const ahead = shown.epochs < EPOCHS ? instant.result.train.history : [];
  const sets = [
    { name: "training", color: TRAIN, ...result.train },
    ...(state.test ? [{ name: "test", color: TEST, ...result.test }] : []),
  ];
  const powers = [...sets.flatMap((set) => set.history), ...ahead].map((loss) =>
    Math.log10(Math.max(loss, 1e-12)),
  );
  const ends = [Math.floor(Math.min(-1.5, ...powers)), Math.ceil(Math.max(1, ...powers))];
  const y = scaleLog([10 ** ends[0], 10 ** ends[1]], [height - 46, 34]).clamp(true);
  const ticks = range(ends[0], ends[1] + 1, Math.ceil((ends[1] - ends[0]) / 6)).map((n) => 10 ** n);
  /** @param {number} tick */
  const format = (tick) =>
    tick > 0.005 && tick < 5000 ? number(tick) : tenToThe(Math.round(Math.log10(tick)));
  const x = scaleLinear(
    [0, Math.max(EPOCHS, shown.epochs)],
    [leftMargin(y, 40, { ticks, format }), width - 14],
  );
  const floor = y.domain()[0];
  /** @param {number[]} losses */
  const pathOf = (losses) =>
    linePath(
      x,
      y,
      range(losses.length),
      losses.map((loss) => Math.max(loss, floor)),
    );
  const now = result.epochs_run;
  const isLate = x(now) > width - 150;
  const levels = sets.map((set) => y(Math.max(set.history[now], floor)));
  // Labels go above the epochs still to come, or else on either side of the lines drawn so far.
  const heights = spread(
    levels.map((level) => level + (isLate && level > Math.min(...levels) ? 22 : -14)),
    44,
    height - 56,
  );
  return panel(
    width,
    height,
    "The loss over time",
    svg`${yAxis(x, y, "Loss (mean squared error)", { ticks, format })} ${xAxis(x, y, "Epoch")}
      ${
        ahead.length > 1 && !shown.epochs
          ? svg`<text class="note" x=${width - 14} y=${height - 54} text-anchor="end"
              >dashed: where gradient descent would lead</text>`
          : nothing
      }
      <path class="line dashed" stroke=${TRAIN} d=${pathOf(ahead)} />
      ${sets.map(
        ({ name, color, history: losses, loss }, index) =>
          svg`<path class="line" stroke=${color} d=${pathOf(losses)} />
          <text class="direct" fill=${color} x=${x(now) + (isLate ? -16 : 16)} y=${heights[index]}
            text-anchor=${isLate ? "end" : "start"}>${name} ${number(loss)}</text>`,
      )}
      ${steadyHandle(
        scene,
        {
          label: "Epochs",
          x,
          y,
          along: "x",
          step: [1, 1],
          color: TRAIN,
          at: [now, result.train.history[now]],
        },
        (to) => ({ epochs: to }),
      )}`,
  );
}
