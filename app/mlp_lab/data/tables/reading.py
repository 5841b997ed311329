"""From a file's bytes to a typed table."""

import io

import pandas as pd

from .table import Column, Corrections, Kind, Report, Table, UnreadableError


def read(content: bytes, corrections: Corrections, like: Table | None) -> Table:
    try:
        text = pd.read_csv(
            io.BytesIO(content), sep=None, engine="python", dtype=str, na_filter=False
        )
    except ValueError:
        raise UnreadableError("This is not a table. Save it as CSV in UTF-8.") from None
    kinds = {column.name: column.kind for column in like.report.columns} if like else {}
    kinds |= corrections.kinds
    frame: dict[object, object] = {}
    columns = []
    for name in text:
        cells = text[name].mask(text[name].isin(["", "NA"]))
        numbers = pd.to_numeric(cells, errors="coerce").astype(float)
        found: Kind = "number" if numbers.count() == cells.count() else "category"
        if cells.dropna().str.fullmatch(r"\d{4}-\d\d-\d\d").all():
            found = "date"
        kind = kinds.get(str(name), found)
        if kind == "date":
            frame[name] = pd.to_datetime(cells, errors="coerce", format="ISO8601")
        else:
            frame[name] = numbers if kind == "number" else cells.astype("category")
        gaps, distinct = int(cells.isna().sum()), cells.nunique()
        columns.append(Column(name=str(name), kind=kind, why=kind, gaps=gaps, distinct=distinct))
    report = Report(rows=len(text), columns=columns, layout="Text", notes=[])
    return Table(pd.DataFrame(frame), text, pd.RangeIndex(2, len(text) + 2), report)
