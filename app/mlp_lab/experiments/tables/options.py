"""The request."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from mlp_lab.data import ames
from mlp_lab.data.tables import Corrections
from mlp_lab.data.tables.table import Name

from ..contract import cost
from ..contract.experiment import Request
from ..contract.uploads import Upload
from ..shared import fields
from ..shared.training import TrainingSettings
from .results import ModelName, Task

AMES_FEATURES = 280  # roughly: it differs from fold to fold
READING_SECONDS, BASELINE_SECONDS = 0.3, 0.5  # on that table, and the second for each fold
EPOCHS = 40
MOST_VISITS = 400e6  # of a cell in one fit. A larger table gets fewer epochs.
ROW_OVERHEAD = 100  # what a row costs beyond its features, in cells

Splitting: TypeAlias = Literal["auto", "shuffled", "grouped", "time", "row_order"]


class TableEvaluationRequest(Request, TrainingSettings):
    form_fields = ("target",)

    file: Upload | None = Field(default=None, title="Table")
    """A CSV, TSV or xlsx file. Without one, the Ames house sales."""
    target: Annotated[Name | None, Field(title="Column to predict")] = None
    """The column to predict."""
    predict_file: Upload | None = Field(default=None, title="Second file")
    """More rows with the same columns, to be predicted by a model fitted on all of `file`."""
    corrections: Corrections = Corrections()
    task: Annotated[Literal["auto", Task], Field(title="Predict")] = "auto"
    """`auto` classifies when the target is text, or has just a few whole values."""
    log_target: Annotated[bool | None, Field(title="Log of the target")] = None
    """Fit and score the log. By default, on for the Ames prices and off for all else."""
    standardize: Annotated[bool, Field(title="Standardize")] = True
    """Put each column of numbers in standard deviations from its mean, with soft limits at ±3."""
    center_target: Annotated[bool, Field(title="Center the target")] = True
    """Give the MLP a target with mean 0 and standard deviation 1."""
    folds: Annotated[int, fields.slider("Folds", 2, 10, 1)] = 5
    split: Annotated[Splitting, Field(title="Split")] = "auto"
    """`auto` follows time when the rows form a series, groups them when a column identifies
    repeated subjects, and else shuffles. `row_order` declares that the rows are in time order, and
    so does `time` when there is no date."""
    group_by: Annotated[Name | None, Field(title="Keep together")] = None
    """Rows with the same value in this column stay in one fold. Time folds take it to name the
    series that each row belongs to."""
    hidden: fields.Hidden = [32]
    networks: Annotated[int, fields.slider("Networks averaged", 1, 16, 1)] = 4
    learning_rate: fields.LearningRate = 0.02
    """At first. It falls to zero along a cosine."""
    l1: Annotated[float, fields.slider("L1 penalty", 0, 5, 0.1, limits=(0, 1e6))] = 0.7
    """The loss gains (l1 / training rows) Σ|w|."""
    epochs: Annotated[fields.Epochs | None, Field(title="Epochs")] = None
    """By default 40, and fewer on a very large table."""
    predict_with: Annotated[Literal["best", ModelName], Field(title="Model")] = "best"
    """The model for `predict_file`. `best` is the fitted one with the best mean score."""
    compare: bool = True
    """False only reads the table, and then `target` may be left out."""
    include_data: bool = False
    """Also send back the typed columns and the folds."""

    @property
    def hidden_layers(self) -> int:
        return len(self.hidden)

    def batch_size_for(self, rows: int) -> int:
        """128, but a small table still gets 16 steps an epoch, and a large one no more than 256."""
        return max(min(rows // 16, 128), 16, rows // 256)

    def epochs_for(self, rows: int, features: int) -> int:
        if self.epochs is not None:
            return self.epochs
        return max(2, min(EPOCHS, int(MOST_VISITS / (rows * (features + ROW_OVERHEAD)))))

    def training_cost(self, rows: int, features: int, outputs: int, fits: int) -> cost.Cost:
        """Of fitting the MLP so many times, each with `rows` to train on."""
        architecture = self.mlp(features, self.hidden, outputs)
        batch_size, epochs = self.batch_size_for(rows), self.epochs_for(rows, features)
        lower = "epochs, hidden, networks or folds"
        fit = cost.training(architecture, rows, batch_size, epochs, lower, self.networks)
        scoring = cost.passes(architecture, self.networks * min(rows, 2048), lower)
        # The forward passes are for held-out scores, and for finding which columns matter.
        seconds = fits * (fit.seconds / 2 + 4 * scoring.seconds)
        return cost.Cost(seconds, fit.bytes + scoring.bytes, lower)

    def cost(self) -> cost.Cost:
        """An upload's is known only once it is read, and is checked then."""
        if self.file or not self.compare:
            return cost.Cost(READING_SECONDS)
        baselines = cost.Cost(READING_SECONDS + self.folds * BASELINE_SECONDS)
        rows = ames.ROWS - ames.ROWS // self.folds
        return baselines + self.training_cost(rows, AMES_FEATURES, 1, self.folds)
