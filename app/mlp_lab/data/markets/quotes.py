"""Columns that describe one price, such as its open, high, low, close and change."""

from collections.abc import Mapping

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.progress import Progress, Running

from .shapes import FEWEST_VALUES, opening, persistence, typical_size

NEIGHBORS = 5  # A quote has up to six prices: open, high, low, close, adjusted close and average.


def together(*series: Array) -> Array:
    """The opening rows at which every series has a value, with shape (series, rows)."""
    rows = np.column_stack(series)
    return opening(rows[np.isfinite(rows).all(axis=1)]).T


def logarithm(prices: Array) -> Array:
    return np.log(np.where(prices > 0, prices, np.nan))


def is_same_price(first: Array, second: Array) -> bool:
    """Two assets drift apart. Two prices of one asset keep within a move or so, or move as one."""
    one, other = together(logarithm(first), logarithm(second))
    if len(one) < FEWEST_VALUES:
        return False
    apart, move = one - other, typical_size(np.diff(one))
    if np.median(np.abs(np.diff(apart))) < 0.05 * move:
        return True
    return bool(np.median(np.abs(apart)) < 3 * move and persistence(apart) < 0.4)


def quotes(prices: Mapping[str, Array]) -> Running[list[list[str]]]:
    """The columns in groups, one for each asset.

    Only columns that lie near each other, in the file or in level, are compared.
    """
    group = {name: {name} for name in prices}
    by_level = sorted(prices, key=lambda name: typical_size(together(prices[name])))
    for order in list(prices), by_level:
        for place, name in enumerate(order):
            for other in order[place + 1 : place + 1 + NEIGHBORS]:
                if other not in group[name] and is_same_price(prices[name], prices[other]):
                    joined = group[name] | group[other]
                    group |= dict.fromkeys(joined, joined)
            yield Progress()
    members: dict[int, list[str]] = {}
    for name in prices:
        members.setdefault(id(group[name]), []).append(name)
    return list(members.values())


def closing_price(quote: Mapping[str, Array]) -> str | None:
    """The close is the latest of a date's prices, so it says most about the next date's."""
    logs = together(*map(logarithm, quote.values()))
    if logs.shape[1] < FEWEST_VALUES:
        return None
    surprises = logs[:, 1:].mean(axis=0) - logs[:, :-1]
    errors = np.abs(surprises - np.median(surprises, axis=1, keepdims=True)).mean(axis=1)
    best = np.flatnonzero(errors <= 1.1 * errors.min())
    if len(best) > 1 and len(quote) < 4:
        return None
    # Among equally good columns, the close is the last that is neither the highest nor the lowest.
    by_level = best[logs[best].mean(axis=1).argsort()]
    return list(quote)[int((by_level[1:-1] if len(best) > 2 else best).max())]


def is_change_of(changes: Array, prices: Array) -> bool:
    """Whether a column only restates how a price moved, in whatever unit."""
    stated, moves = together(changes[1:], np.diff(logarithm(prices)))
    return len(moves) >= FEWEST_VALUES and bool(np.mean(stated * moves >= 0) > 0.95)
