"""What is to be predicted, and how a prediction is scored."""

from dataclasses import dataclass

import numpy as np

from mlp_lab.engine.arrays import Array

from .results import Metric

LARGEST_LOG = 230.0  # e²³⁰ is about 10¹⁰⁰, whose square is still finite.


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    values: Array  # what the models fit: numbers, their logs, or indices into `classes`
    classes: tuple[str, ...] = ()
    is_log: bool = False

    @property
    def metric(self) -> Metric:
        return "accuracy" if self.classes else "log_rmse" if self.is_log else "rmse"

    def in_own_units(self, values: Array) -> Array:
        return np.exp(values.clip(-LARGEST_LOG, LARGEST_LOG)) if self.is_log else values

    def shown(self, value: float) -> float | str:
        if self.classes:
            return self.classes[int(value)]
        return float(f"{self.in_own_units(np.array(value)):.10g}")

    def score(self, predicted: Array, rows: Array) -> float:
        if self.classes:
            return float(np.mean(predicted == self.values[rows]))
        return rmse(predicted, self.values[rows])

    def log_score(self, predicted: Array, rows: Array, train: Array) -> float:
        """The log RMSE, whether or not the log was fitted. Needs positive values."""
        if self.is_log:
            return self.score(predicted, rows)
        floor = self.values[train].min()  # A prediction of zero or less would have no log.
        return rmse(np.log(predicted.clip(floor)), np.log(self.values[rows]))

    def gain(self, score: float | Array, over: float | Array) -> Array:
        """By how much `score` is the better one."""
        return np.subtract(score, over) if self.classes else np.subtract(over, score)


def rmse(predicted: Array, actual: Array) -> float:
    return float(np.sqrt(np.mean(np.square(predicted - actual))))
