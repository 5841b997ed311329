"""The key that ties a prediction to its row: the row's id, else its date, else its line."""

import numpy as np
import pandas as pd

from mlp_lab.data.tables import Column, Table
from mlp_lab.data.tables.calendar import date_sources
from mlp_lab.data.tables.headings import names_an_id, words_of

from .problem import TableProblem

INDEX_HEADINGS = (["unnamed"], ["index"], ["level"])  # as pandas leaves them


def key_of(problem: TableProblem, second: Table) -> tuple[str, list[str]]:
    """The key's heading, and its text for each row."""
    ids = identifiers(problem, second)
    named = [name for name in ids if not is_index(second.column(name))]
    if not named and (date := date_of(problem, second)):
        return date
    if names := named or ids:
        return names[0], second.text[names[0]].tolist()
    return "line", list(map(str, second.lines))


def is_index(column: Column) -> bool:
    return column.unnamed or words_of(column.name) in INDEX_HEADINGS


def identifiers(problem: TableProblem, second: Table) -> list[str]:
    """The columns that can serve as an id, the best first. An id may repeat."""
    first = {each.name: each for each in problem.columns}
    used = {each.column for each in problem.predictors}

    def identifies(column: Column) -> bool:
        name, known = column.name, first.get(column.name, column)
        if name == problem.target.name or (second.text[name] == "").all():
            return False
        if name in used:
            return name == problem.subject or (names_an_id(name) and known.distinct > rows / 2)
        if name == problem.subject or names_an_id(name) or known.why.startswith("an identifier"):
            return True
        # A column that the user left out may be an id, as may a first one that is new here.
        is_spare = known.why == "your choice" if name in first else name == second.text.columns[0]
        return is_spare and column.kind != "date" and second.text[name].is_unique

    rows = len(problem.kept)
    names = [each.name for each in second.report.columns if identifies(each)]
    return sorted(names, key=lambda name: (name == problem.subject, not names_an_id(name)))


def date_of(problem: TableProblem, second: Table) -> tuple[str, list[str]] | None:
    columns = [each for each in second.report.columns if each.name != problem.target.name]
    sources = date_sources(second.frame, columns)
    shared = [each for each in problem.columns if each.name in {c.name for c in columns}]
    known = date_sources(problem.table.frame, shared)
    followed = [each for each in known if each.columns == problem.split.date_columns]
    # A lone year that the folds do not follow is a fact about the row, such as a car's age.
    if not (sources := followed or [each for each in sources if [*each.parts] != ["year"]]):
        return None
    values, name = sources[0].read(second.frame), sources[0].columns[0]
    is_whole = "date" in sources[0].parts or sources[0].columns == [name]
    if is_whole and second.text[name].nunique() >= pd.Series(values).nunique():
        return name, second.text[name].tolist()
    # The date was put together from several columns.
    text = np.where(np.isnat(values), "", np.datetime_as_string(values)).tolist()
    return name if is_whole else "date", text
