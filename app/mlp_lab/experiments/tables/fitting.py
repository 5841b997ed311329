"""One fold's whole procedure: learn the preparation, then fit each model on what it makes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.progress import Running

from . import baselines
from .features import Predictor, Preparation
from .mlp import mlp
from .options import TableEvaluationRequest
from .problem import TableProblem
from .results import ModelName
from .ridge import ridge

MODELS: tuple[ModelName, ...] = ("constant", "linear", "boosting", "mlp")
ROWS_AT_ONCE = 4096


@dataclass(slots=True)
class FittedModels:
    problem: TableProblem
    train: Array
    options: TableEvaluationRequest
    models: dict[ModelName, baselines.Predict] = field(default_factory=dict)
    diverged_at: Array = field(default_factory=lambda: np.zeros(1, int))
    preparation: Preparation = field(init=False)

    def __post_init__(self) -> None:
        standardize = self.options.standardize
        self.preparation = Preparation(self.problem.predictors, self.train, standardize)

    def features(self, rows: Array) -> Array:
        return self.preparation.features(self.problem.predictors, rows)

    def fit(self, name: ModelName, x: Array) -> Running[None]:
        """Add a model, given the training rows' features."""
        target, seed = self.problem.target, self.options.seed
        y, classes = target.values[self.train], len(target.classes)
        if name == "constant" or np.ptp(y) == 0:
            self.models[name] = baselines.constant(y, classes)
        elif name == "linear" and classes:
            self.models[name] = yield from baselines.logistic(x, y, classes, seed)
        elif name == "linear":
            self.models[name] = yield from ridge(x, y, self.preparation.without_limits, seed)
        elif name == "boosting":
            one_hot = self.preparation.one_hot_places
            self.models[name] = yield from baselines.boosting(x, y, classes, one_hot, seed)
        else:
            self.models[name], run = yield from mlp(self.options, x, y, classes)
            self.diverged_at = run.diverged_at

    def answers(self, name: ModelName, predictors: list[Predictor], rows: Array) -> Iterator[Array]:
        """A model's predictions, for some of the rows at a time."""
        for start in range(0, len(rows), ROWS_AT_ONCE):
            x = self.preparation.features(predictors, rows[start : start + ROWS_AT_ONCE])
            yield self.models[name](x)
