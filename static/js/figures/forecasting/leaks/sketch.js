// A sketch of a backtest, firms by months, that shows where a mistake lets the answer in.
import { nothing, range, svg } from "../../../../vendor/draw.js";
import { panel } from "../../../kit/charts/chart.js";
import { PARTS, partsKey } from "../shared/common.js";

const [MONTHS, FIRMS, TOP, ROW] = [24, 4, 62, 20];
/** The parts of one shuffled stretch of cells. Its length shares no factor with `FIRMS`. */
const DEALT = "20210220021202012";

/** What is wrong, and the months that a bracket spans. @type {Record<string, [string, number, number]>} */
const STORIES = {
  none: ["Fitting and choosing see only these months", 0, 12],
  future_feature: ["An average that includes the forecast month", 7, 19],
  scaled_on_all: ["Means and spreads come from every month", 0, 24],
  shuffled_folds: ["This month’s shock is in the training rows", 18, 19],
  best_of_many: ["These months pick the model, then score it", 12, 24],
  no_costs: ["Every trade in these months is free", 12, 24],
};

/** @type {(mistake: string, width: number) => unknown} */
export function sketch(mistake, width) {
  const cell = width / MONTHS;
  const [story, from, to] = STORIES[mistake];
  /** @type {(month: number, firm: number) => string} */
  const partOf = (month, firm) =>
    PARTS[
      mistake === "shuffled_folds"
        ? Number(DEALT[(month * FIRMS + firm) % DEALT.length])
        : Number(month >= 9) + Number(month >= 12)
    ];
  const color = mistake === "none" ? "var(--ink)" : "var(--alarm)";
  const bottom = TOP + FIRMS * ROW;
  const isLeft = from + to <= MONTHS;
  return panel(
    width,
    bottom + 26,
    story,
    svg`<text class="axis-label" y="16">A sketch of the test
        <tspan class="note">with a row for each firm</tspan></text>
      <text class="story" x=${isLeft ? 0 : Math.min(width, (to + 5) * cell)} y=${TOP - 19} fill=${color}
        text-anchor=${isLeft ? "start" : "end"}>${story}</text>
      <path class="line" stroke=${color} d="M${from * cell + 1} ${TOP - 4}v-6H${to * cell - 3}v6" />
      ${range(MONTHS).map((month) =>
        range(FIRMS).map(
          (firm) => svg`<rect class=${partOf(month, firm)} x=${month * cell} y=${TOP + firm * ROW}
            width=${cell - 2} height=${ROW - 2} rx="2" />`,
        ),
      )}
      ${
        mistake === "future_feature"
          ? svg`<rect x=${18 * cell} y=${TOP} width=${cell - 2} height=${ROW - 2} rx="2" fill=${color} />`
          : nothing
      }
      <text class="note" x=${width} y=${bottom + 16} text-anchor="end">months →</text>
      ${partsKey(0, bottom + 7)}`,
  );
}
