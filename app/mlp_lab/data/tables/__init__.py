"""Tables as people really have them. Importing this is cheap: pandas loads at the first read."""

from mlp_lab.progress import Running, finish

from .export import write_csv
from .table import Column, Corrections, Kind, Table, TableReport, UnreadableError

__all__ = [
    "Column",
    "Corrections",
    "Kind",
    "Table",
    "TableReport",
    "UnreadableError",
    "read_table",
    "reading_table",
    "write_csv",
]


def read_table(
    content: bytes, corrections: Corrections | None = None, like: Table | None = None
) -> Table:
    """The table in a CSV, TSV or xlsx file. Raises `UnreadableError`.

    A column that `like` has too is read as it was there, and takes its name and its spelling of
    categories. A column that only `like` has stays absent.
    """
    return finish(reading_table(content, corrections, like))


def reading_table(
    content: bytes, corrections: Corrections | None = None, like: Table | None = None
) -> Running[Table]:
    """`read_table`, with pauses."""
    from .reading import read

    return read(content, corrections or Corrections(), like)
