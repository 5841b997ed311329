"""Columns from which alone a tree, fitted on some rows, all but gets the others right."""

from collections.abc import Iterator

import numpy as np

from . import scikit
from .problem import TableProblem

PROBED_ROWS, LEAST_ROWS = 1000, 3
LEFT_OVER = 0.02  # A give-away leaves no more than this share of the constant's error.


def probes(problem: TableProblem) -> Iterator[tuple[str, bool]]:
    """For each predictor, its column and whether it gives the target away."""
    from scipy.stats import rankdata
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    random, classify = np.random.default_rng(0), bool(problem.target.classes)
    rows = problem.target.sample(random.permutation(len(problem.kept)), PROBED_ROWS)
    # Rows that belong together stay together, or any column that tells them apart would seem to.
    fitting = random.permutation(len(problem.kept))[problem.split.groups[rows]] % 3 > 0
    if min(fitting.sum(), (~fitting).sum()) < LEAST_ROWS:
        return
    y = problem.target.values[rows] if classify else rankdata(problem.target.values[rows])
    judged = y[~fitting]
    constant = 1 - np.bincount(judged).max() / len(judged) if classify else judged.var()

    tree = (DecisionTreeClassifier if classify else DecisionTreeRegressor)(max_leaf_nodes=64)
    for predictor in problem.predictors:
        if predictor.column in problem.split.date_columns:
            continue  # Among shuffled rows, the date of any smooth series would seem to.
        x = rankdata(np.nan_to_num(predictor.values[rows], nan=-np.inf))[:, None]
        with scikit.quietly():
            guess = tree.fit(x[fitting], y[fitting]).predict(x[~fitting])
        error = np.mean(guess != judged if classify else np.square(guess - judged))
        yield predictor.column, bool(error < LEFT_OVER * constant)
