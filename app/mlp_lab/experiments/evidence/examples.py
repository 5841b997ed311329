"""A panel as examples: what was known of an asset at one date, and its return at the next."""

from dataclasses import dataclass

import numpy as np

from mlp_lab.data.markets.panel import WARM_UP, Panel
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
class Examples:
    """A row for each forecast that could have been made, in order of date and then of asset."""

    date: Array  # the index of the date whose return is forecast
    asset: Array
    inputs: Array  # (rows, features), all known before that date
    actual: Array  # NaN where no return came, which nobody knew beforehand

    @classmethod
    def of(cls, panel: Panel, memory: int | None = None) -> "Examples":
        """`memory` limits the historical mean to that many dates, as a rolling window does."""
        returns = panel.returns
        is_known = np.isfinite(returns)
        year = trailing_mean(returns, 12)
        volatility = np.sqrt(np.maximum(trailing_mean(returns**2, 12) - year**2, 0))
        # Summed in order, so that an asset which has yet to appear cannot change the rounding.
        everyone = np.nancumsum(returns, axis=1)[:, -1] / np.maximum(is_known.sum(axis=1), 1)
        features = [
            trailing_mean(returns, memory or len(returns)),
            returns,
            trailing_mean(returns, 3),
            year,
            volatility,
            np.broadcast_to(everyone[:, None], returns.shape),
        ]
        before, asset = np.nonzero((is_known & (is_known.cumsum(axis=0) >= WARM_UP))[:-1])
        known = [each[before, asset] for each in (*features, panel.characteristics)]
        return cls(before + 1, asset, np.column_stack(known), returns[before + 1, asset])

    @property
    def historical_mean(self) -> Array:
        return self.inputs[:, 0]

    def between(self, start: int, stop: int) -> Array:
        """The rows whose date is from `start` up to, but not including, `stop`."""
        return np.arange(*np.searchsorted(self.date, [start, stop]))

    def scored(self, rows: Array) -> Array:
        return rows[np.isfinite(self.actual[rows])]


def trailing_mean(values: Array, length: int) -> Array:
    """At each date, the mean of what is known of it and the `length` − 1 dates before."""
    totals, counts = np.nancumsum(values, axis=0), np.isfinite(values).cumsum(axis=0)
    for running in (totals, counts):
        running[length:] = running[length:] - running[:-length]
    return totals / np.maximum(counts, 1)
