"""From a typed table to a problem: a target, predictors and folds. Nothing is fitted here."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlp_lab.data.tables import Column, Table, UnreadableError
from mlp_lab.data.tables.table import quoted
from mlp_lab.engine.arrays import Array

from ..common import words
from ..common.experiment import InputError
from . import folds
from .features import GAP, MOST_CATEGORIES, Predictor
from .options import Options
from .target import Target

LEAST_ROWS, LEAST_ROWS_PER_FOLD = 10, 2
FEW_VALUES, MOST_CLASSES = 10, 50
MOST_LISTED = 8
LARGEST = 1e100
DAY = pd.Timedelta(days=1)
CYCLES = {"year": 365.2425, "week": 7, "day": 1}  # in days


@dataclass(frozen=True, slots=True)
class Problem:
    table: Table
    kept: Array  # the table's rows that have a target. All other row numbers index these.
    target: Target
    predictors: list[Predictor]
    folds: list[folds.Fold]
    clock: Predictor | None  # the dates that the folds follow, if they do
    columns: list[Column]
    notes: list[str]

    def line(self, row: int) -> int:
        return int(self.table.lines[self.kept[row]])


def pose(table: Table, name: str, log: bool, options: Options) -> Problem:
    try:
        column = table.column(name)
    except UnreadableError as error:
        raise InputError("target", str(error)) from None
    notes: list[str] = []
    kept = rows_with_target(table, column, options.folds, notes)
    target = target_of(table, column, kept, log, options, notes)
    columns = [usable(table, each, kept, target) for each in table.report.columns]
    used = [each for each in columns if each.kind != "ignored" and each.name != target.name]
    if not used:
        why = "Every other column is empty, constant, an identifier or free text."
        raise InputError("file", f"has nothing to predict {quoted(target.name)} from. {why}")
    if ignored := [each for each in columns if each.kind == "ignored"]:
        reasons = listed([each.name for each in ignored], [each.why for each in ignored])
        notes.append(f"Left out of the models: {reasons}.")
    if many := [c.name for c in used if c.kind == "category" and c.distinct > MOST_CATEGORIES]:
        notes.append(f"Only the commonest categories of {listed(many)} get a feature each.")
    predictors = [part for each in used for part in predictors_of(table, each, kept)]

    dates = [each for each in predictors if each.part == "days"]
    if clock := clock_of(dates, options):
        chosen = folds.in_time_order(clock.values, options.folds)
        notes.append(f"The folds follow {quoted(clock.column)}: each trains on the past alone.")
        if undated := int(table.frame[clock.column].iloc[kept].isna().sum()):
            notes.append(f"Without a date, and placed beside a neighbor: {rows(undated)}.")
    else:
        strata = target.values if target.classes else np.zeros(len(kept))
        chosen = folds.shuffled(strata, options.folds, np.random.default_rng(options.seed))
    return Problem(table, kept, target, predictors, chosen, clock, columns, notes)


def rows(count: int) -> str:
    return words.count(count, "row")


def listed(names: list[str], asides: list[str] | None = None) -> str:
    shown = [
        quoted(name) + (f" ({asides[at]})" if asides else "")
        for at, name in enumerate(names[:MOST_LISTED])
    ]
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return ", ".join(shown) + more


def rows_with_target(table: Table, column: Column, fold_count: int, notes: list[str]) -> Array:
    name = quoted(column.name)
    if column.kind in ("date", "ignored"):
        advice = "Pick another column, or correct its kind to number or category."
        raise InputError("target", f"{name} is read as {column.kind} ({column.why}). {advice}")
    has_value = table.frame[column.name].notna().to_numpy()
    kept, needed = np.flatnonzero(has_value), max(LEAST_ROWS, LEAST_ROWS_PER_FOLD * fold_count)
    if len(kept) < needed:
        need = f"too few rows for {fold_count} folds. Give at least {needed}"
        raise InputError("target", f"{name} has a value in {rows(len(kept))}: {need}.")
    if len(lines := table.lines[~has_value]):
        where = ", ".join(map(str, lines[:5])) + (", …" if len(lines) > 5 else "")
        where = f"line{'s' * (len(lines) > 1)} {where}"
        notes.append(f"Dropped for a gap in {name}: {rows(len(lines))} ({where}).")
    return kept


def target_of(
    table: Table, column: Column, kept: Array, log: bool, options: Options, notes: list[str]
) -> Target:
    name, cells = quoted(column.name), table.frame[column.name].iloc[kept]
    distinct = cells.nunique()
    if distinct < 2:
        raise InputError("target", f"{name} is the same in every row. Pick a column that varies.")
    if column.kind == "category":
        if options.task == "regression" or log:
            field = "log_target" if log else "task"
            raise InputError(field, f"needs numbers, and {name} holds categories. Leave it out.")
        return classes_of(column.name, cells.astype(str), options.folds, notes)

    values = cells.to_numpy(float)
    is_few = distinct <= min(FEW_VALUES, max(2, len(kept) // 10)) and not np.any(values % 1)
    if options.task == "auto" and is_few and not log:
        notes.append(f"{name} has only {distinct} whole values, so they are taken as classes.")
    elif options.task != "classification":
        return numbers_of(column.name, values, log)
    elif log:
        raise InputError("log_target", "does not apply to classification. Leave it out.")
    return classes_of(column.name, cells, options.folds, notes)


def numbers_of(name: str, values: Array, log: bool) -> Target:
    if not 1 / LARGEST < np.abs(values).max() < LARGEST:
        raise InputError("target", f"{quoted(name)} is too large or small to square. Rescale it.")
    if log and (count := int(np.sum(values <= 0))):
        cause = f"{quoted(name)} is zero or negative in {rows(count)}, which has no log"
        raise InputError("log_target", f"{cause}. Switch the log off.")
    return Target(name, np.log(values) if log else values, is_log=log)


def classes_of(name: str, cells: pd.Series, fold_count: int, notes: list[str]) -> Target:
    indices, labels = pd.factorize(cells, sort=True)
    if len(labels) > MOST_CLASSES:
        cause = f"{quoted(name)} has {len(labels):,} classes, and the limit is {MOST_CLASSES}"
        raise InputError("target", f"{cause}. Merge some, or read it as a number.")
    classes = tuple(each if isinstance(each, str) else f"{each:.15g}" for each in labels)
    if rare := [classes[at] for at in np.flatnonzero(np.bincount(indices) < fold_count)]:
        notes.append(
            f"Rare classes of {quoted(name)}, with fewer rows than there are folds: {listed(rare)}."
            " They are kept, but will seldom be predicted."
        )
    return Target(name, indices, classes)


def usable(table: Table, column: Column, kept: Array, target: Target) -> Column:
    """The column as the reader saw it, or ignored if it is all the same where there is a target."""
    if column.kind == "ignored" or column.name == target.name:
        return column
    cells = table.frame[column.name]
    if cells.iloc[kept].nunique(dropna=False) > 1:
        return column
    why = "empty" if pd.isna(cells.iloc[kept[0]]) else "the same"
    return column.model_copy(update={"kind": "ignored", "why": f"{why} in every row used"})


def predictors_of(table: Table, column: Column, kept: Array) -> list[Predictor]:
    name, cells = column.name, table.frame[column.name].iloc[kept]
    if column.kind == "number":
        return [Predictor(name, cells.to_numpy(float).clip(-LARGEST, LARGEST))]
    if column.kind == "category":
        categories = (GAP, *map(str, cells.cat.categories))
        return [Predictor(name, cells.cat.codes.to_numpy(np.int32) + 1, categories)]
    days = ((cells - pd.Timestamp(0).as_unit("s")) / DAY).to_numpy(float)
    parts = [Predictor(name, days, part="days")]
    for cycle, length in CYCLES.items():
        angle = 2 * np.pi * (days % length) / length
        parts.append(Predictor(name, np.sin(angle), part=f"sine of the {cycle}"))
        parts.append(Predictor(name, np.cos(angle), part=f"cosine of the {cycle}"))
    return parts


def clock_of(dates: list[Predictor], options: Options) -> Predictor | None:
    series = [each for each in dates if folds.is_series(each.values)]
    if options.split == "shuffled" or (options.split == "auto" and not series):
        return None
    if not dates:
        raise InputError("split", "cannot follow time: no column is read as a date. Shuffle them.")
    date = (series or dates)[0]
    days = pd.Series(date.values).ffill().bfill().to_numpy()
    if len(np.unique(days)) <= options.folds:
        cause = f"{quoted(date.column)} has too few dates for {options.folds} folds in time order"
        raise InputError("split", f"{cause}. Use fewer folds, or shuffle them.")
    return Predictor(date.column, days)
