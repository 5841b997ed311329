"""From forecasts to positions, and from positions to money."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mlp_lab.data.markets.panel import WARM_UP
from mlp_lab.engine.arrays import Array

from .examples import ForecastExamples

Rule: TypeAlias = Literal["long_short", "directional"]

BASIS_POINT = 1e-4


def positions(forecasts: Array, rule: Rule) -> Array:
    """Weights of shape (dates, assets) whose sizes add up to 1, or to 0 with nothing to bet on.

    They follow each forecast, or for `long_short` its distance from that date's average.
    """
    is_known = np.isfinite(forecasts)
    bets = np.nan_to_num(forecasts)
    rounding = 1e-9 * np.abs(bets).sum(axis=1, keepdims=True)
    if rule == "long_short":
        average = bets.sum(axis=1) / np.maximum(is_known.sum(axis=1), 1)
        bets = (bets - average[:, None]) * is_known
    size = np.abs(bets).sum(axis=1, keepdims=True)
    return bets / np.where(size > rounding, size, np.inf)


@dataclass(frozen=True, slots=True)
class Ledger:
    """For each date, as shares of capital."""

    gross: Array  # the return before costs
    turnover: Array  # all that was bought and sold to take up the date's positions

    @classmethod
    def of(cls, weights: Array, returns: Array) -> "Ledger":
        """Start in cash. An asset whose return is missing earns nothing."""
        returns = np.nan_to_num(returns)
        gross = (weights * returns).sum(axis=1)
        # Prices move the weights between trades. A book that has lost everything holds nothing.
        drifted = weights * (1 + returns) / np.where(gross > -1, 1 + gross, np.inf)[:, None]
        held = np.vstack([np.zeros(weights.shape[1]), drifted[:-1]])
        return cls(gross, np.abs(weights - held).sum(axis=1))

    def net(self, cost_bps: float) -> Array:
        return self.gross - cost_bps * BASIS_POINT * self.turnover

    def sharpe(self, cost_bps: float, periods_per_year: float) -> float:
        net = self.net(cost_bps)
        spread = net.std(ddof=1)
        return float(net.mean() / spread * math.sqrt(periods_per_year)) if spread > 1e-12 else 0

    @property
    def break_even_bps(self) -> float | None:
        """The cost that takes all the profit, if there is a profit."""
        profit = self.gross.sum()
        return float(profit / self.turnover.sum() / BASIS_POINT) if profit > 0 else None


def trade(
    examples: ForecastExamples, forecast: Array, returns: Array, first: int, rule: Rule
) -> Ledger:
    """Trade on a forecast for each row of `examples`, from the date `first` until `returns` end."""
    table, rows = np.full(returns.shape, np.nan), examples.between(first, len(returns))
    is_held = np.zeros(returns.shape, bool)
    places = examples.date[rows], examples.asset[rows]
    table[places], is_held[places] = forecast[rows], examples.is_held[rows]
    weights = held_while_closed(positions(table[first:], rule), is_held[first:])
    return Ledger.of(weights, returns[first:])


def held_while_closed(weights: Array, is_held: Array) -> Array:
    """An asset keeps its weight while its market is closed. The others share what is left."""
    weights = weights.copy()
    for date in np.flatnonzero(is_held.any(axis=1)):
        now, held = weights[date], is_held[date]
        now[held] = weights[date - 1, held] if date else 0
        left, wanted = max(1 - np.abs(now[held]).sum(), 0), np.abs(now[~held]).sum()
        now[~held] *= left / wanted if wanted > left else 1
    return weights


def buy_and_hold(returns: Array, first: int) -> Ledger:
    """Buy equal amounts of the assets that are listed before the date `first`, and keep them."""
    is_listed = np.isfinite(returns[first - WARM_UP : first]).any(axis=0)
    later = returns[first:, is_listed]
    # Logarithms keep a long history from overflowing. A stake that is lost stays next to nothing.
    growth = np.log(np.maximum(1 + np.nan_to_num(later), 1e-300))
    stakes = growth.cumsum(axis=0) - growth
    weights = np.exp(stakes - stakes.max(axis=1, keepdims=True, initial=-np.inf))
    return Ledger.of(weights / weights.sum(axis=1, keepdims=True), later)
