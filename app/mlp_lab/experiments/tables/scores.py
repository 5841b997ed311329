"""How predictions are scored. Those for classes are probabilities, of shape (rows, classes)."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from mlp_lab.engine.arrays import Array

from .results import Metric

HIGHER_IS_BETTER = ("accuracy", "auc", "r2")


def rmse(predicted: Array, actual: Array) -> float:
    return float(np.sqrt(np.mean(np.square(predicted - actual))))


def r2(predicted: Array, actual: Array) -> float:
    """The share of these rows' variance that is explained, or NaN if they have none."""
    spread = float(actual.std()) if np.ptp(actual) else 0
    ratio = rmse(predicted, actual) / spread if spread else math.nan
    return 1 - min(ratio, 1e150) ** 2


def accuracy(probabilities: Array, actual: Array) -> float:
    return float(np.mean(probabilities.argmax(axis=1) == actual))


def log_loss(probabilities: Array, actual: Array) -> float:
    """The mean of −log p, where p is the probability that was given to the true class."""
    given = probabilities[np.arange(len(actual)), actual]
    return float(-np.log(given.clip(np.finfo(float).eps)).mean())


def auc(probabilities: Array, actual: Array) -> float:
    """The chance that a row of a class gets more of its probability than a row of another class.

    It is averaged over the classes among these rows, and is NaN if they are all of one class.
    """
    present, counts = np.unique(actual, return_counts=True)
    if len(present) < 2:
        return math.nan
    ranks = pd.DataFrame(probabilities[:, present]).rank().to_numpy()
    rank_sums = (ranks * (actual[:, None] == present)).sum(axis=0)
    pairs_won = rank_sums - counts * (counts + 1) / 2  # Mann and Whitney's U
    return float(np.mean(pairs_won / (counts * (len(actual) - counts))))


SCORERS: dict[Metric, Callable[[Array, Array], float]] = {
    "rmse": rmse,
    "log_rmse": rmse,  # The target is a log already.
    "r2": r2,
    "accuracy": accuracy,
    "log_loss": log_loss,
    "auc": auc,
}


def gain(metric: Metric, score: float | Array, over: float | Array) -> Array:
    """By how much `score` is the better one."""
    return np.subtract(score, over) if metric in HIGHER_IS_BETTER else np.subtract(over, score)
