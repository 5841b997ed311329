"""A panel as examples: what was known of an asset at one date, and its return at the next."""

from dataclasses import dataclass

import numpy as np

from mlp_lab.data.markets.panel import WARM_UP, Panel, jumps, previous_close
from mlp_lab.engine.arrays import Array

FEATURES = [
    "mean return to date",
    "last return",
    "mean of the last 3",
    "mean of the last 12",
    "volatility of the last 12",
    "all assets’ last return",
]


@dataclass(frozen=True, slots=True)
class ForecastExamples:
    """A row for each forecast that could have been made, in order of date and then of asset."""

    date: Array  # the index of the date whose return is forecast
    asset: Array
    inputs: Array  # (rows, features), as they stood at the asset's previous close
    actual: Array  # NaN where no return came, which nobody knew beforehand
    is_jump: Array  # whether `actual` is too far out to learn from
    is_held: Array  # whether the asset was closed at the date before, so could not be traded then

    @classmethod
    def of(cls, panel: Panel, memory: int | None = None) -> "ForecastExamples":
        """`memory` limits the historical mean to that many dates, as a rolling window does."""
        returns = panel.returns
        is_known = np.isfinite(returns)
        counts, last = is_known.cumsum(axis=0), previous_close(panel.dates, returns)
        date, asset = np.nonzero((last >= 0) & (counts - is_known >= WARM_UP))
        before = last[date, asset]

        is_jump = jumps(returns)
        usual = np.where(is_jump, np.nan, returns)
        # Each asset's returns with its gaps closed up, so that "the last 3" are its own last 3.
        own = np.take_along_axis(usual, (~is_known).argsort(axis=0, kind="stable"), axis=0)
        year = trailing_mean(own, 12)
        volatility = np.sqrt(np.maximum(trailing_mean(own**2, 12) - year**2, 0))
        recent = (own, trailing_mean(own, 3), year, volatility)
        # Summed in order, so that an asset which has yet to appear cannot change the rounding.
        everyone = np.nancumsum(returns, axis=1)[:, -1] / np.maximum(is_known.sum(axis=1), 1)
        inputs = [
            trailing_mean(usual, memory or len(returns))[before, asset],
            *(each[counts[before, asset] - 1, asset] for each in recent),
            everyone[before],
            panel.characteristics[before, asset],
        ]
        outcomes = returns[date, asset], is_jump[date, asset]
        return cls(date, asset, np.column_stack(inputs), *outcomes, is_held=before < date - 1)

    @property
    def historical_mean(self) -> Array:
        return self.inputs[:, 0]

    def between(self, start: int, stop: int) -> Array:
        """The rows whose date is from `start` up to, but not including, `stop`."""
        return np.arange(*np.searchsorted(self.date, [start, stop]))

    def scored(self, rows: Array) -> Array:
        return rows[np.isfinite(self.actual[rows])]

    def instructive(self, rows: Array) -> Array:
        """Those that a model may learn from: they have a return, and it is no jump."""
        return self.scored(rows[~self.is_jump[rows]])


def trailing_mean(values: Array, length: int) -> Array:
    """At each date, the mean of what is known of it and the `length` − 1 dates before."""
    totals, counts = np.nancumsum(values, axis=0), np.isfinite(values).cumsum(axis=0)
    for running in (totals, counts):
        running[length:] = running[length:] - running[:-length]
    return totals / np.maximum(counts, 1)
