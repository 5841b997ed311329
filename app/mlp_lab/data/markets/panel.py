"""Assets by dates. A date's entries hold what was known at the end of that date."""

from dataclasses import dataclass

import numpy as np

from mlp_lab.engine.arrays import Array

WARM_UP = 12  # the returns that an asset needs before its first forecast
DAY = np.timedelta64(1, "D")
LONGEST_HOLIDAY = 11  # days from one close to the next, as at the Lunar New Year
USUAL_PERIODS = (1, 2, 4, 12, 26, 52, 252, 365)  # in a year


@dataclass(frozen=True, slots=True)
class Panel:
    dates: Array  # datetime64, rising
    assets: list[str]
    returns: Array  # (dates, assets), as fractions, NaN where there is none
    characteristics: Array  # (dates, assets, names), NaN where unknown
    names: list[str]
    expected: Array | None = None  # The true expected returns, where we made them up.

    def iso_dates(self) -> list[str]:
        has_times = (self.dates != self.dates.astype("datetime64[D]")).any()
        return np.datetime_as_string(self.dates, "s" if has_times else "D").tolist()


def previous_close(dates: Array, values: Array) -> Array:
    """For each date and asset, the row of the asset's last value before that date.

    Assets may keep different calendars, so that can be several rows back. It is −1 if the asset
    has been silent for longer than a holiday or its own usual step explains: then data is missing.
    """
    is_known, days = np.isfinite(values), (dates - dates[0]) / DAY
    rows = np.arange(len(dates))[:, None]
    latest = np.maximum.accumulate(np.where(is_known, rows, -1))
    before = np.vstack([np.full(values.shape[1], -1), latest[:-1]])
    steps = (np.diff(days[own][:WARM_UP]) for own in is_known.T)
    longest = [max(1.5 * np.median(own) if own.size else 0, LONGEST_HOLIDAY) for own in steps]
    is_recent = (before == rows - 1) | (days[:, None] - days[before] <= longest)
    return np.where(is_recent, before, -1)


def jumps(returns: Array) -> Array:
    """Which returns outweigh all of an asset's earlier ones together, and at least 100 of them.

    Such a return, as from a split, would shift the asset's mean by more than its standard error.
    The first 12 are judged against each other, since all are known by the first forecast.
    """
    squares, counts = np.nan_to_num(returns) ** 2, np.isfinite(returns).cumsum(axis=0)
    first = np.where(counts <= WARM_UP, squares, 0).sum(axis=0)
    others = np.where(counts <= WARM_UP, first, squares.cumsum(axis=0)) - squares
    limit = others * np.maximum(100 / (np.maximum(counts, WARM_UP) - 1), 1)
    return (squares > limit) & (counts[-1] >= WARM_UP)


def periods_per_year(dates: Array) -> float:
    """12 for months, 252 for trading days and so on."""
    steps = np.diff(dates) / DAY
    if np.median(steps) < 0.9:
        days, each_day = np.unique(dates.astype("datetime64[D]"), return_counts=True)
        never_closes = steps.max() <= 1.5 * np.median(steps)
        by_day = periods_per_year(days) if len(days) > 7 else 365 if never_closes else 252
        return float(np.median(each_day)) * by_day
    longest = max(1.5 * np.quantile(steps, 0.9), 5)  # A longer step is a hole in the history.
    rate = float(365.25 / steps[steps <= longest].mean())
    return next((usual for usual in USUAL_PERIODS if abs(rate / usual - 1) < 0.1), rate)


def month_ends(first: str, count: int) -> Array:
    following = np.datetime64(first, "M") + np.arange(1, count + 1).astype("timedelta64[M]")
    return following.astype("datetime64[D]") - DAY
