"""The forecast that needs no model: each row gets the target's value at the time before."""

import numpy as np
import pandas as pd

from mlp_lab.engine.arrays import Array

from .cross_validation import Fold
from .problem import TableProblem

MOST_TRIED = 20  # columns


def series_of(problem: TableProblem, times: Array) -> Array:
    """Which series each row is in. With a row for each shop and day, each shop has its own."""
    if problem.subject_codes is not None:
        return problem.subject_codes
    distinct = len(np.unique(times))
    if distinct < len(times):
        for predictor in problem.predictors[:MOST_TRIED]:
            codes = pd.factorize(predictor.values)[0]
            repeated = pd.DataFrame({"series": codes, "time": times}).duplicated().mean()
            # In a full panel, the number of series times the number of dates is that of the rows.
            if repeated < 0.01 and (codes.max() + 1) * distinct <= 2 * len(times):
                return codes
    return np.zeros(len(times), int)


def previous_values(problem: TableProblem, times: Array) -> Array:
    """NaN where a series begins. Rows that share a time give their mean, or their last class."""
    target = problem.target
    moments = pd.Series(target.values).groupby([series_of(problem, times), times])
    values = moments.last() if target.classes else moments.mean()
    return values.groupby(level=0).shift().to_numpy(float)[moments.ngroup()]


def forecast(problem: TableProblem, previous: Array, fold: Fold) -> Array:
    """For the held-out rows. A series with no past gets the mean, or the commonest class."""
    target, values = problem.target, previous[fold.held_out]
    trained = target.values[fold.train]
    if not target.classes:
        return np.nan_to_num(values, nan=trained.mean())
    classes = np.nan_to_num(values, nan=int(np.bincount(trained).argmax())).astype(int)
    return np.eye(len(target.classes))[classes]
