"""How good forecasts were, and how much of a lead could be luck."""

import math

import numpy as np

from mlp_lab.engine.arrays import Array

from ..contract.experiment import Model

TINY = 1e-100  # keeps a ratio finite when every return is zero


def r_squared(actual: Array, forecast: Array) -> float:
    """1 − Σ(r − r̂)² / Σr²: the share of squared error saved over always forecasting zero."""
    return float(1 - np.sum((actual - forecast) ** 2) / max(np.sum(actual**2), TINY))


def percent(share: float, decimals: int = 2) -> str:
    return f"{share:z.{decimals}%}".replace("-", "−")


class Advantage(Model):
    """The MLP's R² minus a baseline's, with a 95% interval."""

    estimate: float
    low: float
    high: float


def advantage(date: Array, actual: Array, forecast: Array, baseline: Array) -> Advantage:
    """Diebold and Mariano's test: is the squared error that is saved at a date above 0 on average?

    Assets move together, so a date counts as one observation however many it holds. The scale
    that turns errors into R² is held fixed. Were its own error subtracted, a date that dominates
    both sums would cancel its own variance, and look like certainty.
    """
    _, group = np.unique(date, return_inverse=True)
    saved = np.bincount(group, (actual - baseline) ** 2 - (actual - forecast) ** 2)
    scale = max(np.sum(actual**2) / len(saved), TINY)
    estimate, reach = saved.mean() / scale, margin(saved / scale)
    return Advantage(estimate=estimate, low=estimate - reach, high=estimate + reach)


def margin(series: Array) -> float:
    """Half the width of a 95% interval for the mean of a series whose neighbors are correlated.

    The variance is Newey and West's, over 1.3√T lags. That estimate is itself noisy, so 1.96
    gives way to the larger "fixed-b" critical value, where b is the lags' share of T.
    """
    count, centered = len(series), series - series.mean()
    lags = min(math.ceil(1.3 * math.sqrt(count)), count)
    variance = centered @ centered + 2 * sum(
        (1 - lag / lags) * (centered[lag:] @ centered[:-lag]) for lag in range(1, lags)
    )
    b = lags / count
    critical = 1.96 + 2.9694 * b + 0.416 * b**2 - 0.5324 * b**3
    return critical * math.sqrt(max(variance, 0)) / count
