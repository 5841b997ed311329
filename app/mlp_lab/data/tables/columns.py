"""Reading one column as numbers, dates or categories, with a note for every change."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_lab.engine.arrays import Array

from .cells import OTHER_MARK, date_parts, is_number, number
from .dates import NO_DATE, Dates, numbered_dates, written_dates
from .kinds import mostly, numbers_identify, text_is_no_category
from .numbers import missing_code, proven_mark, units_of, values_of
from .table import (
    Column,
    Corrections,
    DecimalMark,
    Kind,
    UnreadableError,
    counted,
    folded,
    quoted,
    shortened,
)
from .written import Written


@dataclass(frozen=True)
class Context:
    """What the rest of the file, and its reader, say about a column."""

    corrections: Corrections
    mark: DecimalMark
    """For numbers that could be read with either."""
    mark_is_known: bool
    has_company: bool
    """Whether the table has two other columns at least."""


@dataclass
class ColumnReader:
    written: Written
    context: Context
    earlier: "tuple[Column, pd.Series[Any]] | None"
    """The same column in the file that this one is read like."""
    notes: list[str] = field(default_factory=list)

    def read(self, kind: Kind | None) -> tuple[Column, Any]:
        """How it was read, and its values."""
        found, why = self.detect() if kind is None else (kind, "")
        cells = self.written.cells
        column = Column(name=self.written.name, kind=found, why="")
        column.examples = [shortened(cell) for cell in cells[:3]]
        values = {
            "number": self.as_numbers,
            "date": self.as_dates,
            "category": self.as_categories,
            "ignored": self.as_text,
        }[found](column)
        if kind:
            why = "as in the first file" if self.earlier else "your choice"
        column.why = why or column.why
        series = pd.Series(values)
        column.gaps, column.distinct = int(series.isna().sum()), series.nunique()
        return column, values

    def detect(self) -> tuple[Kind, str]:
        written = self.written
        if not written.cells:
            return "ignored", "empty"
        is_uniform = len(written.cells) < 10 and len(set(map(category_key, written.cells))) == 1
        is_whole = 1 < written.filled == len(written.codes)
        if is_uniform and is_whole and not date_parts(written.cells[0]):
            return "ignored", "the same in every row"
        if any(map(is_number, written.sample)):
            readable = ~np.isnan(self.numbers)
            if mostly(written, readable | self.nones) and readable.any():
                if self.numbered_dates and not written.is_called("id"):
                    return "date", ""
                why = numbers_identify(written, self.numbers, self.context.has_company)
                return ("ignored", why) if why else ("number", "")
        if any(map(date_parts, written.sample)):
            readable = ~np.isnat(self.written_dates.values)
            if mostly(written, readable | self.nones) or self.written_dates.ambiguous:
                return "date", ""
        why = text_is_no_category(written)
        return ("ignored", why) if why else ("category", "")

    @cached_property
    def nones(self) -> NDArray[np.bool_]:
        """None is a category among words, and a gap among numbers or dates."""
        return np.array([cell in ("None", "none", "NONE") for cell in self.written.cells], bool)

    @cached_property
    def proven_mark(self) -> DecimalMark | None:
        return proven_mark(self.written.cells)

    @cached_property
    def mark(self) -> DecimalMark:
        return self.proven_mark or self.context.mark

    @cached_property
    def numbers(self) -> Array:
        return values_of(self.written.cells, self.mark)

    @cached_property
    def numbered_dates(self) -> Dates | None:
        return numbered_dates(self.written, self.numbers, insist=False)

    @cached_property
    def written_dates(self) -> Dates:
        return written_dates(self.written, self.earlier[0].date_order if self.earlier else None)

    def say(self, note: str) -> None:
        self.notes.append(f"In {quoted(self.written.name)}, {note}")

    def account_for(self, unread: NDArray[np.bool_], noun: str) -> None:
        unread = unread & ~self.nones
        if not unread.any():
            return
        problem = f"{self.written.some(unread)} cannot be read as a {noun}"
        if unread.all() and (self.written.filled > 1 or not self.earlier):
            name = quoted(self.written.name)
            raise UnreadableError(f"In {name}, {problem}. Correct the column, or its kind.")
        self.say(f"{problem}, and was taken for a gap.")

    def as_numbers(self, column: Column) -> Array:
        written = self.written
        self.account_for(np.isnan(self.numbers), "number")
        units = units_of(written, self.numbers)
        if len(units) > 1:
            self.say(f"numbers carry different signs ({', '.join(units)}). None was converted.")
        column.unit = units[0] if units else None
        self.account_for_mark(column)
        column.why = "numbers" + (f" in {column.unit}" if column.unit else "")
        column.why += ", with a decimal comma" * (column.decimal_mark == "comma")

        values = written.spread(self.numbers, np.nan)
        if self.earlier:
            first, known = self.earlier
            code = first.missing_code or missing_code(np.append(known, values))
            is_kept = first.missing_code is not None and not first.coded
        else:
            code, is_kept = missing_code(values), False
        column.missing_code = code
        if (
            code is not None
            and not is_kept
            and written.name not in self.context.corrections.keep_codes
        ):
            column.coded = int((values == code).sum())
            values[values == code] = np.nan
        return values

    def account_for_mark(self, column: Column) -> None:
        if self.proven_mark:
            column.decimal_mark = self.proven_mark
            return
        for cell, value in zip(self.written.cells, self.numbers.tolist(), strict=True):
            other = number(cell, OTHER_MARK[self.mark]) if "." in cell or "," in cell else None
            if other is not None and other != value:
                column.decimal_mark = self.mark
                is_plain = self.mark == "point" and "," not in cell
                # Beside 955, 1,360 may be a thousand and more, whatever the other columns say.
                is_odd = bool(abs(value) < 10 and 100 <= np.nanmax(self.numbers) < 1000)
                is_odd &= self.context.corrections.decimal_mark == "auto"
                column.ambiguous = is_odd or not (self.context.mark_is_known or is_plain)
                if column.ambiguous:
                    self.say(
                        f"{quoted(cell)} was read as {value:.12g}. "
                        f"If it means {other:.12g}, change the decimal mark."
                    )
                return

    def as_dates(self, column: Column) -> NDArray[Any]:
        written, dates = self.written, self.written_dates
        if np.isnat(dates.values).all():
            dates = numbered_dates(written, self.numbers, insist=True) or dates
        wanted = self.context.corrections.date_order
        if wanted != "auto" and dates.order:
            dates = written_dates(written, wanted, insist=True)
        self.account_for(np.isnat(dates.values), "date")
        column.why, column.date_order, column.ambiguous = dates.why, dates.order, dates.ambiguous
        if dates.ambiguous and dates.order:
            self.say(
                f"dates such as {quoted(written.cells[0])} could have the day or the month first. "
                f"They were read {dates.order.replace('_', ' ')}: change that if it is wrong."
            )
        return written.spread(dates.values, NO_DATE)

    def as_categories(self, column: Column) -> "pd.Categorical[str]":
        """Spellings that differ only in case, spaces or a last period are one: the commonest."""
        written = self.written
        keys = list(map(category_key, written.cells))
        known: Iterable[str] = (
            self.earlier[1].cat.categories
            if self.earlier and self.earlier[0].kind == "category"
            else []
        )
        spelling = {category_key(label): label for label in known}
        for at in np.argsort(-written.counts, kind="stable"):
            spelling.setdefault(keys[at], written.cells[at])
        labels = np.array([spelling[key] for key in keys], dtype=object)
        changed = labels != np.array(written.cells, dtype=object)
        if changed.any():
            usual = quoted(labels[changed.argmax()])
            self.say(f"{written.some(changed)} was read as {usual}, its usual spelling.")
        column.why = counted(len(set(keys)), "different value")
        numeric = next(filter(is_number, written.sample), None)
        word = next((cell for cell in written.sample if not is_number(cell)), None)
        if numeric and word:
            column.why += f", mixing numbers with text such as {quoted(word)}"
        return self.categorical(labels)

    def as_text(self, _: Column) -> "pd.Categorical[str]":
        return self.categorical(np.array(self.written.cells, dtype=object))

    def categorical(self, labels: NDArray[Any]) -> "pd.Categorical[str]":
        codes, categories = pd.factorize(labels, sort=True)
        return pd.Categorical.from_codes(
            self.written.spread(codes, -1), pd.Index(categories, dtype=str)
        )


def category_key(cell: str) -> str:
    return re.sub(r"(?<=\d)\.0$|(?<=\w\w)\.$", "", folded(cell))
