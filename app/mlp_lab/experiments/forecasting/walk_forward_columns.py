"""How `walk-forward` would use a file's columns, which helps to answer its questions."""

import numpy as np

from mlp_lab.data.markets.panel import month_ends
from mlp_lab.data.markets.roles import ColumnRole, Roles
from mlp_lab.data.markets.shapes import shape_of
from mlp_lab.data.tables import TableReport, write_csv
from mlp_lab.progress import Running

from ..contract.cost import Cost
from ..contract.experiment import Arrays, DataFile, Experiment, InputError, Model
from ..contract.uploads import Upload, read_upload
from ..shared.data_files import named_by
from .uploads import FileRequest, read_panel


class ColumnsRequest(FileRequest):
    """Without a file, it reads a made-up stock's prices and volumes."""

    def cost(self) -> Cost:
        return Cost(seconds=1)


class ColumnsResult(Model):
    table: TableReport
    columns: dict[str, ColumnRole]
    """The role of each column. While there is a `question`, some may have none."""
    question: str | None
    """What `walk-forward` would ask or object about these columns, if anything."""


def run(request: ColumnsRequest) -> Running[ColumnsResult]:
    """Say which of a file's columns are dates, assets and predictors, without forecasting."""
    table = yield from read_upload("file", request.file or example(), request.corrections)
    roles, question = Roles(table), None
    try:
        yield from read_panel(request, roles)
    except InputError as error:
        question = str(error)
    return ColumnsResult(table=table.report, columns=roles.in_order(), question=question)


def script_arrays(request: ColumnsRequest) -> Running[Arrays]:
    result = yield from run(request)
    columns = [[name, column.role, column.why] for name, column in result.columns.items()]
    return {"columns": columns, "question": result.question or ""}


def example() -> Upload:
    random, months = np.random.default_rng(0), 60
    columns = {
        "Date": month_ends("2020-01", months).astype(str),
        "ACME": (50 * random.lognormal(0, 0.05, months).cumprod()).round(2),
        "Trades": random.integers(1000, 5000, months),
    }
    return Upload.of(write_csv(columns).encode())


EXPERIMENT = Experiment(
    "walk-forward-columns",
    ColumnsRequest,
    ColumnsResult,
    run,
    engine=[shape_of],
    data_file=DataFile(named_by("columns", ColumnsRequest.model_fields.keys()), script_arrays),
)
