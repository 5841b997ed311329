"""What is to be predicted, and which scores suit it."""

from dataclasses import dataclass

import numpy as np

from mlp_lab.engine.arrays import Array

from .cross_validation import Fold
from .results import Metric
from .scores import rmse

LARGEST_LOG = 230.0  # e²³⁰ is about 10¹⁰⁰, whose square is still finite.
UNEVEN = 2  # Classes are uneven when one has over this many times the rows of another.


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    values: Array  # what the models fit: numbers, their logs, or indices into `classes`
    classes: tuple[str, ...] = ()
    is_log: bool = False

    @property
    def metric(self) -> Metric:
        return "accuracy" if self.classes else "log_rmse" if self.is_log else "rmse"

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return (self.metric, "log_loss", "auc") if self.classes else (self.metric, "r2")

    def deciding_metric(self, folds: list[Fold]) -> Metric:
        """Accuracy rewards ignoring a rare class, so uneven classes are judged by their AUC."""
        if not self.classes:
            return self.metric
        counts = np.bincount(self.values)
        if counts.max() <= UNEVEN * counts.min():
            return "accuracy"
        folds_with_auc = sum(np.ptp(self.values[fold.held_out]) > 0 for fold in folds)
        return "auc" if folds_with_auc >= 2 else "log_loss"

    def decided(self, predicted: Array) -> Array:
        """One value for each row: of probabilities, the likeliest class."""
        return predicted.argmax(axis=1) if self.classes else predicted

    def in_own_units(self, values: Array) -> Array:
        return np.exp(values.clip(-LARGEST_LOG, LARGEST_LOG)) if self.is_log else values

    def shown(self, value: float) -> float | str:
        if self.classes:
            return self.classes[int(value)]
        return float(f"{self.in_own_units(np.array(value)):.10g}")

    def log_score(self, predicted: Array, fold: Fold) -> float:
        """The log RMSE, whether or not the log was fitted. Needs positive values."""
        actual = self.values[fold.held_out]
        if self.is_log:
            return rmse(predicted, actual)
        floor = self.values[fold.train].min()  # A prediction of zero or less would have no log.
        return rmse(np.log(predicted.clip(floor)), np.log(actual))

    def sample(self, rows: Array, count: int) -> Array:
        """Up to `count` of these shuffled rows, taken from each class in turn."""
        if not self.classes:
            return rows[:count]
        by_class = rows[np.argsort(self.values[rows], kind="stable")]
        labels = self.values[by_class]
        place_in_class = np.arange(len(rows)) - np.searchsorted(labels, labels)
        return by_class[np.argsort(place_in_class, kind="stable")[:count]]
