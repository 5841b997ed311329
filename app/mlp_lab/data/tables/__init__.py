"""Tables as people really have them. Importing this is cheap: pandas loads at the first read."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from .export import write_csv
from .table import Column, Corrections, Kind, Report, Table, UnreadableError

if TYPE_CHECKING:
    from .reading import Cells

__all__ = [
    "Column",
    "Corrections",
    "Kind",
    "Report",
    "Table",
    "UnreadableError",
    "read_table",
    "split_table",
    "write_csv",
]


def split_table(content: bytes) -> Generator[None, None, "Cells"]:
    """The slow part of `read_table`, with pauses. Its result can stand in for the content."""
    from .reading import split

    return split(content)


def read_table(
    content: "bytes | Cells", corrections: Corrections | None = None, like: Table | None = None
) -> Table:
    """The table in a CSV, TSV or xlsx file. Raises `UnreadableError`.

    A column that `like` has too is read as it was there, and takes its name and its spelling of
    categories. A column that only `like` has stays absent.
    """
    from .reading import read

    return read(content, corrections or Corrections(), like)
