// The three forecasting models, and their trading records at any cost. A cost changes no forecast.
/** @import {TradingRecord} from "../../../../types/api.js" */
import { sum } from "../../../../vendor/draw.js";
import { MODEL_COLORS } from "../../../kit/charts/model-colors.js";

/** The two forecasts that the MLP must beat. */
export const BASELINES = /** @type {const} */ ([
  { key: "mean", name: "Mean", color: MODEL_COLORS.constant },
  { key: "linear", name: "Ridge", color: MODEL_COLORS.linear },
]);

export const MODELS = /** @type {const} */ ([
  ...BASELINES,
  { key: "mlp", name: "MLP", color: MODEL_COLORS.mlp },
]);

/** Everyone who trades: the models, and an investor who needs no forecast. */
export const TRADERS = /** @type {const} */ ([
  ...MODELS,
  { key: "buy_and_hold", name: "Buy and hold", color: "var(--ink)" },
]);

/** @type {(record: TradingRecord, basisPoints: number) => number[]} */
export const netReturns = ({ gross, traded }, basisPoints) =>
  gross.map((value, date) => value - 1e-4 * basisPoints * traded[date]);

/** @type {(returns: number[], periodsPerYear: number) => number} */
export function sharpe(returns, periodsPerYear) {
  const mean = sum(returns) / returns.length;
  const variance = sum(returns.map((value) => (value - mean) ** 2)) / (returns.length - 1);
  return variance > 1e-24 ? mean * Math.sqrt(periodsPerYear / variance) : 0;
}
