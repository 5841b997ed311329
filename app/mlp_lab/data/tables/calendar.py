"""The dates in a table, whether one column holds them or several hold their parts."""

import calendar
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mlp_lab.engine.arrays import Array

from .cells import number
from .headings import words_of
from .table import Column

if TYPE_CHECKING:
    import pandas as pd

LEAST_READABLE = 0.9  # the share of a column's cells that must fit a part
FIRST_YEAR, LAST_YEAR = 1700, 2100
MONTHS = {name.lower(): month for month, name in enumerate(calendar.month_abbr) if name}
PARTS = {
    # Each part's headings, and its least and greatest value.
    "year": ("year yr fyear yyyy jahr année annee año ano anno", 0, 2500),
    "quarter": ("quarter qtr quartal trimestre", 1, 4),
    "month": ("month mo mon mnth mm monat mois mes mês mese", 1, 12),
    "week": ("week wk woche semaine semana", 0, 53),
    "day": ("day dd dy tag jour día dia giorno", 1, 366),
    "hour": ("hour hr hh stunde heure hora ora", 0, 24),
    "minute": ("minute minuto", 0, 59),
}
PART_OF_WORD = {word: part for part, (names, _, _) in PARTS.items() for word in names.split()}
UNITS = {"minute": "m", "hour": "m", "day": "D", "week": "D", "month": "M", "quarter": "M"}


@dataclass(frozen=True, slots=True)
class DateSource:
    """Where a date is written."""

    parts: dict[str, str]  # the column of each part, or of the whole under "date"

    @property
    def columns(self) -> list[str]:
        return list(self.parts.values())

    def read(self, frame: "pd.DataFrame") -> Array:
        """Each row's date as a datetime64, with NaT where a part is missing or impossible."""
        found = {
            part: part_values(frame[name], part)
            for part, name in self.parts.items()
            if part != "date"
        }
        if "date" in self.parts:
            whole = frame[self.parts["date"]].to_numpy()
            hours = np.nan_to_num(found.get("hour", 0)).astype(int)
            return whole + hours * np.timedelta64(1, "h")
        year = found["year"]
        year = year + np.select([year < 69, year < 100], [2000, 1900])  # as strptime reads %y
        share = year % 1  # R writes February 1949 as 1949.083, and others as 1949.02.
        is_dotted = np.any(share > 0) and not np.any((share == 0) | (share > 0.125))
        months = 12 * (year // 1 - 1970) + np.round(100 * share - 1 if is_dotted else 12 * share)
        months += found.get("month", 3 * found.get("quarter", 1) - 2) - 1
        days = 7 * (found.get("week", 1) - 1) + found.get("day", 1) - 1
        minutes = 60 * (24 * days + found.get("hour", 0)) + found.get("minute", 0)
        is_known = ~np.isnan(months + minutes)
        start = np.where(is_known, months, 0).astype(int).astype("datetime64[M]")
        dates = start + np.where(is_known, minutes, 0).astype(int).astype("timedelta64[m]")
        if "month" in found:  # There is no 30 February.
            day = start + np.nan_to_num(days).astype(int).astype("timedelta64[D]")
            is_known &= day.astype("datetime64[M]") == start
        dates[~is_known] = np.datetime64("NaT", "m")
        coarsest = "M" if np.any(share > 0) else "Y"
        unit = next((unit for part, unit in UNITS.items() if part in found), coarsest)
        return dates.astype(f"datetime64[{unit}]")


def part_values(cells: "pd.Series", part: str) -> Array:
    """A part as numbers, with NaN for what it cannot be. March is 3, and so is Q3."""
    if cells.dtype == "category":
        labels = [str(each).lower() for each in cells.cat.categories]
        numbers = [MONTHS.get(each[:3], number(each.removeprefix("q"), "point")) for each in labels]
        values = np.array([*numbers, None], float)[cells.cat.codes]
    else:
        values = cells.to_numpy(float)
    _, least, greatest = PARTS[part]
    fits = (values % 1 == 0) | (values > FIRST_YEAR)
    return np.where((least <= values) & (values <= greatest) & fits, values, np.nan)


def part_by_values(cells: "pd.Series") -> list[str]:
    """Under any heading, years that run in order are years, and a count round to 12 is months."""
    values = cells.to_numpy() if cells.dtype == float else np.zeros(1)
    steps = np.diff(values)
    if FIRST_YEAR < values.min() < values.max() < LAST_YEAR:
        return ["year"] if min(np.mean(steps > 0), np.mean(steps < 0)) < 0.1 else []
    is_round = np.isin(steps % 12, (0, 1, 11)).all() and np.any(np.abs(steps) == 11)
    return ["month"] if is_round else []


def date_sources(frame: "pd.DataFrame", columns: list[Column]) -> list[DateSource]:
    """The columns of dates, then the dates in parts. "Yr Sold" goes with "Mo Sold"."""
    families: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for column in columns:
        words = words_of(column.name)
        named = [word for word in words if word in PART_OF_WORD]
        if not named:
            words = named = part_by_values(frame[column.name])
        if len(named) != 1 or column.kind == "date":
            continue
        part, cells = PART_OF_WORD[named[0]], frame[column.name]
        if np.isfinite(part_values(cells, part)).sum() > LEAST_READABLE * cells.count():
            others = tuple(word for word in words if word not in (*named, "fiscal"))
            families[others].setdefault(part, column.name)
    hour = {part: name for part, name in families[()].items() if part == "hour"}
    whole = [
        DateSource({"date": each.name} | ({} if has_hours(frame[each.name]) else hour))
        for each in columns
        if each.kind == "date"
    ]
    # A lone "Year Built" describes the row, while a lone "Year" may say when it was recorded.
    return whole + [
        DateSource(needed(parts))
        for others, parts in families.items()
        if "year" in parts and (len(parts) > 1 or not others)
    ]


def has_hours(dates: "pd.Series") -> bool:
    return bool(np.any(in_days(dates.to_numpy()) % 1 > 0))


def needed(parts: dict[str, str]) -> dict[str, str]:
    """The parts in order, without any that another repeats or that has no day to belong to."""
    period = next((part for part in ("month", "week", "quarter") if part in parts), "")
    finer = ("day", "hour", "minute") if "day" in parts else ()
    return {part: parts[part] for part in ("year", period, *finer) if part in parts}


def in_days(dates: Array) -> Array:
    """Days since 1970, with NaN for a gap."""
    return (dates - np.datetime64(0, "s")) / np.timedelta64(1, "D")
