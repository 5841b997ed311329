"""Assets by dates. A date's entries hold what was known at the end of that date."""

from dataclasses import dataclass

import numpy as np

from mlp_lab.engine.arrays import Array

WARM_UP = 12  # the returns that an asset needs before its first forecast
OPENING_DATES = 24
"""Whatever has to be guessed about a panel is guessed from these, so never from its future."""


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


def periods_per_year(dates: Array) -> float:
    """12 for months, 252 for trading days and so on, judged by the opening dates."""
    gaps = np.diff(dates[:OPENING_DATES]) / np.timedelta64(1, "D")
    usual = float(np.median(gaps))
    if usual < 0.9:
        _, each_day = np.unique(dates[:1000].astype("datetime64[D]"), return_counts=True)
        return float(np.median(each_day)) * (252 if gaps.max() > 1.5 * usual else 365)
    if usual < 1.5:
        return 252 if gaps.max() > 1.5 else 365
    rate = 365.25 / usual
    return next((known for known in (1, 2, 4, 12, 26, 52) if abs(rate / known - 1) < 0.1), rate)


def month_ends(first: str, count: int) -> Array:
    return (np.datetime64(first, "M") + np.arange(1, count + 1)).astype("datetime64[D]") - 1
