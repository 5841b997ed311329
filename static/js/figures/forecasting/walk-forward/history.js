// The two charts of a walk forward that run along its dates: the windows, and the money.
/** @import {Scale} from "../../../kit/core/types.js" */
/** @import {Scene} from "../walk-forward.js" */

import { nothing, range, scaleLinear, svg } from "../../../../vendor/draw.js";
import {
  leftMargin,
  linePath,
  panel,
  probe,
  readout,
  xAxis,
  yAxis,
} from "../../../kit/charts/chart.js";
import { endLabels } from "../../../kit/charts/end-labels.js";
import { clamp, handle } from "../../../kit/controls/drag.js";
import { holding, PARTS, partsKey, share } from "../shared/common.js";
import { MODELS, netReturns } from "./models.js";

const FEWEST_PERIODS = 24;
const TOP = 46;

/** @type {(dates: string[], width: number, left?: number) => Scale} */
const dateScale = (dates, width, left = 46) => scaleLinear([0, dates.length], [left, width - 52]);

/** @type {(x: Scale, y: Scale, dates: string[]) => unknown} */
function dateAxis(x, y, dates) {
  const years = dates.map((date) => Number.parseInt(date, 10));
  const [first, last] = [years[0], years[years.length - 1]];
  if (last - first < 3) {
    const ticks = [0.12, 0.5, 0.88].map((part) => Math.round(part * dates.length));
    return xAxis(x, y, "Date", { ticks, format: (place) => dates[place].slice(0, 10) });
  }
  const round = scaleLinear([first, last], [0, 1]).ticks(x.range()[1] / 80);
  const ticks = round.map((year) => years.indexOf(year)).filter((place) => place >= 0);
  return xAxis(x, y, "Year", { ticks, format: (place) => String(years[place]) });
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
export function timeline(scene, width, height) {
  const { result, state, shown, local, set } = scene;
  const { dates, windows } = result;
  const places = new Map(dates.map((date, place) => [date, place]));
  const edges = windows.map((each) => [
    ...[each.train_start, each.validation_start, each.test_start].map(
      (date) => places.get(date) ?? 0,
    ),
    (places.get(each.test_end) ?? 0) + 1,
  ]);
  const x = dateScale(dates, width);
  const y = scaleLinear([windows.length, 0], [height - 46, TOP + 12]);
  const pitch = y(1) - y(0);
  const thick = Math.min(pitch * (pitch > 4 ? 0.8 : 1), 18);
  const pointed = local.window && clamp(Math.floor(local.window[1]), 0, windows.length - 1);
  const first = (state.train_periods !== shown.train_periods && state.train_periods) || edges[0][2];
  const card = () => {
    const { r2, test_start, test_end } = windows[pointed];
    return readout(x(local.window[0]), y(pointed), width, [
      { text: `${test_start.slice(0, 10)} to ${test_end.slice(0, 10)}` },
      ...MODELS.flatMap(({ key, name, color }) =>
        r2 ? { text: `${name} R² ${share(r2[key])}`, color } : [],
      ),
    ]);
  };
  return panel(
    width,
    height,
    "The windows",
    svg`<text class="axis-label" x="2" y="16">Each row is one fit</text>
      ${partsKey(width - 196, 7)}
      ${edges.map(
        (edge, row) => svg`<g opacity=${windows[row].r2 && (pointed ?? row) === row ? 1 : 0.35}>
          ${PARTS.map(
            (part, index) => svg`<rect class=${part} x=${x(edge[index])} height=${thick}
              y=${y(row + 0.5) - thick / 2} width=${x(edge[index + 1]) - x(edge[index])} />`,
          )}</g>`,
      )}
      ${[...new Set([0, windows.length - 1])].map(
        (row) => svg`<text class="note" x="2" y=${y(row + 0.5)} dy="0.34em">fit ${row + 1}</text>`,
      )}
      ${dateAxis(x, y.copy().range([height - 44, TOP]), dates)}
      ${probe(scene, "window", x, y)}
      <path class="clean" pointer-events="none" d="M${x(first)} ${TOP - 4}V${height - 44}" />
      <text class="note" x=${x(first) + (x(first) < width / 2 ? 16 : -16)} y=${TOP - 4}
        text-anchor=${x(first) < width / 2 ? "start" : "end"}>first forecast</text>
      ${handle({
        label: "First forecast",
        x,
        y,
        at: [first, y.invert(TOP - 8)],
        along: "x",
        step: [dates.length > 200 ? 12 : 1, 1],
        move: (place) =>
          set({ train_periods: clamp(place, FEWEST_PERIODS, dates.length - FEWEST_PERIODS) }),
      })}
      ${pointed === undefined ? nothing : card()}`,
  );
}

/** @param {number[]} values */
function running(values) {
  let total = 0;
  return [0, ...values].map((value) => {
    total += value;
    return total;
  });
}

/** @type {(scene: Scene, width: number, height: number) => unknown} */
export function money(scene, width, height) {
  const { result, state, local } = scene;
  const first = result.dates.indexOf(result.windows[0].test_start);
  const lines = MODELS.map((model) => ({
    ...model,
    before: running(result.trading[model.key].gross),
    after: running(netReturns(result.trading[model.key], state.cost_bps)),
  }));
  const steps = lines[0].after.length;
  const stride = Math.ceil(steps / width);
  const drawn = [...range(0, steps - 1, stride), steps - 1];
  const y = holding(
    lines.flatMap(({ before, after }) => [...before, ...after]),
    [height - 44, 34],
  );
  const x = dateScale(result.dates, width, leftMargin(y, 46, { isShare: true }));
  /** @param {number[]} values */
  const path = (values) =>
    linePath(
      x,
      y,
      drawn.map((step) => first + step),
      drawn.map((step) => values[step]),
    );
  const at = local.money && clamp(Math.round(local.money[0]) - first, 1, steps - 1);
  const card =
    () => svg`<path class="clean" pointer-events="none" d="M${x(first + at)} 34V${height - 44}" />
    ${readout(x(first + at), y(local.money[1]), width, [
      { text: result.dates[first + at - 1] },
      ...lines.map(({ name, color, before, after }) => ({
        text: `${name} ${share(before[at], 0)}, after costs ${share(after[at], 0)}`,
        color,
      })),
    ])}`;
  return panel(
    width,
    height,
    "Cumulative return",
    svg`${yAxis(x, y, svg`Summed return <tspan class="note">thin before costs, thick after</tspan>`, { isShare: true })}
      ${dateAxis(x, y, result.dates)}
      ${lines.map(({ color, before }) => svg`<path class="line faint" stroke=${color} d=${path(before)} />`)}
      ${lines.map(({ color, after }) => svg`<path class="line" stroke=${color} d=${path(after)} />`)}
      ${endLabels(
        x,
        y,
        lines.map((line) => ({ ...line, value: line.after[steps - 1] })),
      )}
      ${probe(scene, "money", x, y)} ${at ? card() : nothing}`,
  );
}
