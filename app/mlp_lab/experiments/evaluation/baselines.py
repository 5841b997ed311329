"""The models to beat. Each takes training features and targets, and returns its predictor."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from scipy.linalg import LinAlgWarning
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from mlp_lab.engine.arrays import Array

# These imports load OpenMP and a second BLAS, which the process's own limit came too early for.
threadpool_limits(1)

Predict: TypeAlias = Callable[[Array], Array]

RIDGE_PENALTIES = np.logspace(-3, 4, 15)
LOGISTIC_FREEDOMS = (0.01, 0.1, 1, 10, 100)  # scikit-learn's C, the inverse of the penalty
TUNING_ROWS = 5000
ROUNDS, MOST_TREES = 150, 1200  # With more than two classes, a round grows a tree for each.


@contextmanager
def quietly() -> Iterator[None]:
    """A rough fit or an odd class shows in the held-out score, which is what the reader sees."""
    with warnings.catch_warnings():
        for category in (ConvergenceWarning, LinAlgWarning, UserWarning):
            warnings.simplefilter("ignore", category)
        yield


def constant(y: Array, classify: bool) -> Predict:
    """The mean, or the commonest class."""
    answer = np.bincount(y).argmax() if classify else y.mean()
    return lambda x: np.full(len(x), answer)


def tuning_rows(count: int, seed: int) -> Array:
    return np.random.default_rng(seed).permutation(count)[:TUNING_ROWS]


@quietly()
def ridge(x: Array, y: Array, without_limits: Callable[[Array], Array], seed: int) -> Predict:
    """Leave-one-out among the training rows chooses the penalty, and whether to keep the limits."""
    mean, deviation = y.mean(), y.std()
    z, sample = (y - mean) / deviation, tuning_rows(len(x), seed)
    views: list[Callable[[Array], Array]] = [np.asarray, without_limits]
    errors = np.array([leave_one_out(view(x[sample]), z[sample]) for view in views])
    best_view, best_penalty = divmod(int(errors.argmin()), len(RIDGE_PENALTIES))
    view = views[best_view]
    model = Ridge(RIDGE_PENALTIES[best_penalty], copy_X=False).fit(view(x).astype(float), z)
    return lambda x: mean + deviation * model.predict(view(x)).astype(float)


@np.errstate(all="ignore")
def leave_one_out(x: Array, y: Array) -> Array:
    """Each penalty's mean squared error. It is `RidgeCV`'s, several times faster."""
    x, y = x - x.mean(axis=0, dtype=float), y - y.mean()
    if len(x) > x.shape[1]:
        variances, directions = np.linalg.eigh(x.T @ x)
        rotated = x @ directions
    else:  # The same, from the smaller of the two products.
        variances, directions = np.linalg.eigh(x @ x.T)
        rotated = directions * np.sqrt(variances.clip(0))
    shrink = 1 / (variances.clip(0)[:, None] + RIDGE_PENALTIES)  # (features, penalties)
    fitted = rotated @ (shrink * (y @ rotated)[:, None])
    leverage = np.square(rotated) @ shrink + 1 / len(x)
    errors = np.square((y[:, None] - fitted) / (1 - leverage)).mean(axis=0)
    return np.nan_to_num(errors, nan=np.inf)


@quietly()
def logistic(x: Array, y: Array, seed: int) -> Predict:
    sample = tuning_rows(len(x), seed)
    return LogisticRegression(C=best_freedom(x[sample], y[sample])).fit(x, y).predict


def best_freedom(x: Array, y: Array) -> float:
    """Fit on three quarters of these shuffled rows, and judge on the rest."""
    fitting = np.arange(len(x)) % 4 > 0
    judging = ~fitting & np.isin(y, y[fitting])
    if np.ptp(y[fitting]) == 0 or not judging.any():
        return 1
    model = LogisticRegression(warm_start=True, tol=1e-3)

    def loss(freedom: float) -> float:
        model.set_params(C=freedom).fit(x[fitting], y[fitting])
        return log_loss(y[judging], model.predict_proba(x[judging]), labels=model.classes_)

    return min(LOGISTIC_FREEDOMS, key=loss)


@quietly()
def boosting(x: Array, y: Array, classify: bool, one_hot: list[slice], seed: int) -> Predict:
    """Gradient-boosted trees. A column of categories becomes one number: its mean target."""
    mean, deviation = y.mean(), y.std()
    z = (y - mean) / deviation
    is_number = np.ones(x.shape[1], bool)
    for place in one_hot:
        is_number[place] = False
    effects = (z.astype(x.dtype) @ x) / np.maximum(x.sum(axis=0), 1)

    def compact(x: Array) -> Array:
        return np.column_stack([x[:, is_number], *(x[:, at] @ effects[at] for at in one_hot)])

    settings: dict[str, Any] = {
        "max_leaf_nodes": 10,
        "min_samples_leaf": int(np.clip(len(x) // 20, 1, 10)),
        "max_features": 0.3 if is_number.sum() + len(one_hot) > 10 else 1.0,
        "max_bins": 63 if len(x) < TUNING_ROWS else 255,
        "early_stopping": False,
        "random_state": seed % 2**32,
    }
    if classify:
        rounds = min(ROUNDS, MOST_TREES // len(np.unique(y)))
        settings["learning_rate"] = min(0.25, 0.1 * ROUNDS / rounds)
        model = HistGradientBoostingClassifier(max_iter=rounds, l2_regularization=1, **settings)
        model.fit(compact(x), y)
        return lambda x: model.predict(compact(x))
    model = HistGradientBoostingRegressor(max_iter=ROUNDS, **settings).fit(compact(x), z)
    return lambda x: mean + deviation * model.predict(compact(x))
