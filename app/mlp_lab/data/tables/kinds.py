"""Which kind a column is, when nobody has said."""

import numpy as np
from numpy.typing import NDArray

from mlp_lab.engine.arrays import Array

from .headings import has_word, names_an_id
from .raw_column import RawColumn

COUNTER_WORDS = ("order", "index", "row", "no", "nr", "number", "key", "serial", "unnamed", "#")
TEXT_WORDS = ("comment", "comments", "note", "notes", "remark", "remarks", "description", "text")
ENOUGH_ROWS = 20  # With fewer, any column may differ in every row.


def is_mostly_readable(raw: RawColumn, readable: NDArray[np.bool_]) -> bool:
    """Whether the cells that cannot be read are slips, or a few words for "unknown"."""
    good = int(raw.counts[readable].sum())
    bad = raw.filled - good
    if not bad or (bad == 1 and good >= 3):
        return good > 0
    if readable.sum() <= 10:  # 0, 1, 2 and 3+ are categories.
        return bad <= 0.01 * good
    return bad <= 0.1 * good or ((~readable).sum() <= 3 and readable.sum() >= ENOUGH_ROWS)


def numbers_identify(raw: RawColumn, values: Array, has_other_columns: bool) -> str | None:
    """Why these numbers only label the rows, if they do."""
    rows = raw.spread(values, np.nan)
    rows = rows[~np.isnan(rows)]
    if len(rows) < 2 or (rows % 1 != 0).any():
        return None
    if names_an_id(raw.name) and len(raw.cells) > len(rows) / 2:
        return "an identifier"
    is_hinted = has_word(raw.name, *COUNTER_WORDS) or (raw.is_unnamed and has_other_columns)
    starts_a_count = rows.min() in (0, 1)
    is_complete = len(np.unique(rows)) == len(rows) == np.ptp(rows) + 1
    is_in_order = (np.diff(rows) == 1).all()
    if is_complete and is_hinted and (starts_a_count or not raw.is_unnamed):
        return "an identifier: it counts the rows"
    if is_in_order and starts_a_count and has_other_columns and len(rows) >= ENOUGH_ROWS:
        return "an identifier: it counts the rows"
    return None


def is_zero_padded(raw: RawColumn) -> bool:
    """Whether these are codes such as the ZIP code 02134. Months and hours are shorter."""
    digits = list(filter(str.isdecimal, raw.cells))
    is_padded = any(cell[0] == "0" for cell in digits) and 2 * len(digits) > len(raw.cells)
    return is_padded and len(set(map(len, digits))) == 1 and len(digits[0]) > 3


def text_is_no_category(raw: RawColumn) -> str | None:
    """Why this text cannot be learned from as categories, if it cannot."""
    variety = len(raw.cells) / raw.filled
    is_wordy = np.mean([cell.count(" ") for cell in raw.sample]) >= 3
    is_long = raw.filled >= ENOUGH_ROWS
    if is_wordy and (has_word(raw.name, *TEXT_WORDS) or (is_long and variety > 0.5)):
        return "free text"
    if names_an_id(raw.name) and variety > 0.5:
        return "an identifier"
    if is_long and variety > 0.9:
        return "an identifier: nearly every row has its own"
    return None
