// The loss as one parameter varies and the rest stay, with its slope where that parameter is now.
/** @import {HingeParameters} from "../../../../types/api.js" */
/** @import {Scene} from "../fitting.js" */
import { nothing, scaleLinear, svg } from "../../../../vendor/draw.js";
import { clipped, linePath, panel, xAxis, yAxis } from "../../../kit/charts/chart.js";
import { snap } from "../../../kit/controls/drag.js";
import { number } from "../../../kit/core/format.js";
import { colorOf, plain, steadyHandle } from "../../../kit/networks/hinge.js";
import { variable } from "../../../kit/networks/network-diagram.js";
import { byHand, TRAIN } from "./shared.js";

const SLICE = { height: 160, worst: 12, reach: 4 };

/** @type {(scene: Scene, key: keyof HingeParameters, width: number) => unknown} */
export function slicePanel(scene, key, width) {
  const { sweep, slices, parameters, gradient, train } = scene.result;
  const x = scaleLinear([-SLICE.reach, SLICE.reach], [30, width - 14]);
  const y = scaleLinear([0, SLICE.worst], [SLICE.height - 42, 30]);
  const [at, slope] = [parameters[key], gradient[key]];
  const angle = Math.atan2(y(slope) - y(0), x(1) - x(0));
  const [dx, dy] = [34 * Math.cos(angle), 34 * Math.sin(angle)];
  const losses = slices[key].map((loss) => Math.min(loss, 1000));
  return panel(
    width,
    SLICE.height,
    `The loss against ${key}`,
    svg`${yAxis(x, y, "Loss", { ticks: [0, 5, 10] })}
      ${xAxis(x, y, svg`<tspan fill=${colorOf(key)}>${variable(key)} = ${plain(at, 3)}</tspan>`, { ticks: [-4, 0, 4] })}
      <text class="direct" fill="var(--gradient)" x=${width - 14} y="14" text-anchor="end"
        >slope ${number(snap(slope, 0.01))}</text>
      ${clipped(x, y, svg`<path class="line" stroke=${TRAIN} d=${linePath(x, y, sweep, losses)} />`)}
      ${
        Math.abs(at) <= SLICE.reach && train.loss <= SLICE.worst
          ? svg`<path class="line bold" stroke="var(--gradient)"
              d="M${x(at) - dx} ${y(train.loss) - dy}l${2 * dx} ${2 * dy}" />`
          : nothing
      }
      ${steadyHandle(
        scene,
        {
          label: `Slide ${key}`,
          symbol: key,
          color: colorOf(key),
          x,
          y,
          along: "x",
          at: [at, train.loss],
        },
        (to) => ({ ...byHand(scene), [key]: to }),
      )}`,
  );
}
