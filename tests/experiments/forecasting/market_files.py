"""Making files of prices and returns, and reading them as `walk-forward` does."""

import numpy as np

from mlp_lab.data.markets.roles import Roles
from mlp_lab.data.tables import read_table
from mlp_lab.experiments.forecasting.uploads import read_panel
from mlp_lab.experiments.forecasting.walk_forward import EXPERIMENT
from mlp_lab.progress import finish


def panel_in(content, **settings):
    return finish(read_panel(EXPERIMENT.request(**settings), Roles(read_table(content))))


def file_of(columns):
    cells = [np.char.replace(np.asarray(each).astype(str), "nan", "") for each in columns.values()]
    return "\n".join(map(",".join, [columns, *zip(*cells, strict=True)])).encode()
