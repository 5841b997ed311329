"""The request fields that say how to use a user's file, and reading it by them."""

from typing import Annotated, Literal

from pydantic import Field

from mlp_lab.data.markets.from_table import PanelReading, Unit, panel_of
from mlp_lab.data.markets.panel import Panel
from mlp_lab.data.markets.roles import Role, Roles, Values
from mlp_lab.data.tables import Corrections, UnreadableError
from mlp_lab.data.tables.table import MOST_COLUMNS, Name
from mlp_lab.progress import Running

from ..contract.experiment import InputError, Request
from ..contract.uploads import Upload


class FileRequest(Request):
    file: Upload | None = None
    """A table with the columns date, asset, return and any predictors, or with a date and a
    column of prices or returns for each asset. A row holds what was known by its date."""
    corrections: Corrections = Corrections()
    roles: Annotated[dict[Name, Role], Field(title="Roles", max_length=MOST_COLUMNS)] = {}
    """The role of any column, by its name. The others' are decided by values and headings."""
    values: Annotated[Literal["auto", Values], Field(title="The values are")] = "auto"
    unit: Annotated[Literal["auto", Unit], Field(title="Returns are in")] = "auto"


def read_panel(request: FileRequest, roles: Roles) -> Running[tuple[Panel, PanelReading]]:
    """`roles` takes each decision as it is made, so it holds some even after an `InputError`."""
    try:
        roles.choose(request.roles)
    except UnreadableError as error:
        raise InputError("roles", str(error)) from None
    values = None if request.values == "auto" else request.values
    unit = None if request.unit == "auto" else request.unit
    try:
        return (yield from panel_of(roles, values, unit))
    except UnreadableError as error:
        raise InputError("file", str(error)) from None
