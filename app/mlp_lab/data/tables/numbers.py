"""A column of numbers: its values and its unit."""

import re
from collections import Counter
from contextlib import suppress
from itertools import compress

import numpy as np

from mlp_lab.engine.arrays import Array

from .cells import LARGEST_NUMBER, OTHER_MARK, SIGN_OF_LETTER, UNIT, number
from .raw_column import RawColumn
from .table import DecimalMark

UNUSUAL = {"point": re.compile(r"[^0-9.eE+-]"), "comma": re.compile(r"[^0-9,eE+-]")}


def values_of(cells: list[str], mark: DecimalMark) -> Array:
    """NaN where a cell is no number. One that only the other mark can read is read with that."""
    if not UNUSUAL[mark].search("".join(cells)):  # Five times as fast, and nearly always so.
        plain = cells if mark == "point" else [cell.replace(",", ".") for cell in cells]
        with suppress(ValueError):
            values = np.fromiter(map(float, plain), float, len(cells))
            return np.where(np.abs(values) <= LARGEST_NUMBER, values, np.nan)
    values = np.array([number(cell, mark) for cell in cells], dtype=float)
    for at in np.flatnonzero(np.isnan(values)):
        values[at] = np.nan if (value := number(cells[at], OTHER_MARK[mark])) is None else value
    return values


def units_of(raw: RawColumn, values: Array) -> list[str]:
    """The signs that its numbers carry, commonest first."""
    text = " ".join(compress(raw.cells, (~np.isnan(values)).tolist()))
    if ":" in text:
        return ["seconds"]
    signs = UNIT.findall(text.translate(str.maketrans("", "", "0123456789,- ")))
    return [SIGN_OF_LETTER.get(unit, unit) for unit, _ in Counter(signs).most_common()]


def percent_scale(bare: Array, percents: Array) -> float:
    """100 if numbers without a sign look like fractions beside the percents, and otherwise 1."""
    sizes = [np.abs(values[np.abs(values) > 0]) for values in (bare, percents)]
    if not all(map(len, sizes)):
        return 1
    return 100 if 10 * np.median(sizes[0]) < np.median(sizes[1]) else 1
