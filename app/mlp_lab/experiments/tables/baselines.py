"""The models to beat. Each is fitted with pauses, and returns its predictor."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.scaling import Scaler
from mlp_lab.progress import Progress, Running

from . import scikit

if TYPE_CHECKING:
    from sklearn.linear_model import LogisticRegression

Predict: TypeAlias = Callable[[Array], Array]  # It gives numbers, or each class's probability.

LOGISTIC_FREEDOMS = (0.01, 0.1, 1, 10, 100)  # scikit-learn's C, the inverse of the penalty
ITERATIONS = 100
TUNING_ROWS = 5000
ROUNDS, MOST_TREES = 150, 1200  # With more than two classes, a round grows a tree for each.
SECONDS_AT_ONCE = 1.0  # estimated seconds without a pause


def constant(y: Array, classes: int) -> Predict:
    """The mean, or each class's share of the rows. `classes` is 0 for regression."""
    if classes:
        shares = np.bincount(y, minlength=classes) / len(y)
        return lambda x: np.tile(shares, (len(x), 1))
    mean = y.mean()
    return lambda x: np.full(len(x), mean)


def probabilities(model: Any, x: Array, classes: int) -> Array:
    """A scikit-learn classifier's, with 0 for any class that its training rows lacked."""
    every = np.zeros((len(x), classes))
    every[:, model.classes_] = model.predict_proba(x)
    return every


def tuning_rows(count: int, seed: int) -> Array:
    return np.random.default_rng(seed).permutation(count)[:TUNING_ROWS]


def logistic(x: Array, y: Array, classes: int, seed: int) -> Running[Predict]:
    yield from scikit.load()
    from sklearn.linear_model import LogisticRegression

    sample = tuning_rows(len(x), seed)
    freedom = yield from best_freedom(x[sample], y[sample])
    model = penalize(LogisticRegression(), freedom)
    yield from descend(model, x, y)
    return lambda x: probabilities(model, x, classes)


def best_freedom(x: Array, y: Array) -> Running[float]:
    """Fit on three quarters of these shuffled rows, and judge on the rest."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    fitting = np.arange(len(x)) % 4 > 0
    judging = ~fitting & np.isin(y, y[fitting])
    if np.ptp(y[fitting]) == 0 or not judging.any():
        return 1
    model, losses = LogisticRegression(tol=1e-3), []
    for freedom in LOGISTIC_FREEDOMS:
        yield from descend(penalize(model, freedom), x[fitting], y[fitting])
        with scikit.quietly():
            guess = model.predict_proba(x[judging])
            losses.append(log_loss(y[judging], guess, labels=model.classes_))
    return LOGISTIC_FREEDOMS[int(np.argmin(losses))]


def penalize(model: "LogisticRegression", freedom: float) -> "LogisticRegression":
    """scikit-learn 1.10 replaces `C` by its inverse, `alpha`."""
    setting = {"alpha": 1 / freedom} if "alpha" in model.get_params() else {"C": freedom}
    return model.set_params(**setting)


def descend(model: "LogisticRegression", x: Array, y: Array) -> Running[None]:
    """Go on from the model's last fit. On a large table, that is some iterations at a time."""
    each = iteration_seconds(len(x), x.shape[1], y.max() + 1)
    at_once = int(np.clip(SECONDS_AT_ONCE / each, 5, ITERATIONS))
    model.set_params(warm_start=True, max_iter=at_once)
    for _ in range(0, ITERATIONS, at_once):
        with scikit.quietly():
            model.fit(x, y)
        yield Progress()
        if model.n_iter_.max() < at_once:
            return


def iteration_seconds(rows: int, features: int, classes: int) -> float:
    outputs = classes if classes > 2 else 1
    return 1e-4 + rows * (features * (1e-9 + 1e-10 * outputs) + 2e-8 * outputs + 2e-8)


def rounds_for(classes: int) -> int:
    return min(ROUNDS, MOST_TREES // max(classes, 1))


def boosting_seconds(rows: int, columns: int, classes: int) -> float:
    """`classes` is 0 for regression."""
    trees = rounds_for(classes) * (classes if classes > 2 else 1)
    per_column = 3.5e-9 * rows + (4e-6 if rows < TUNING_ROWS else 2e-5)
    return 1e-7 * rows * columns + trees * (1.2e-3 + 3e-8 * rows + columns * per_column)


def boosting(x: Array, y: Array, classes: int, one_hot: list[slice], seed: int) -> Running[Predict]:
    """Gradient-boosted trees. A column of categories becomes one number: its mean target."""
    yield from scikit.load()
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    scaler = Scaler.of(y)
    z = scaler.standardized(y)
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
    settings["max_iter"] = rounds = rounds_for(classes)
    if classes:
        rate = min(0.25, 0.1 * ROUNDS / rounds)
        model = HistGradientBoostingClassifier(learning_rate=rate, l2_regularization=1, **settings)
    else:
        model = HistGradientBoostingRegressor(**settings)
    with scikit.quietly():
        model.fit(compact(x), y if classes else z)
    if classes:
        return lambda x: probabilities(model, compact(x), classes)
    return lambda x: scaler.restored(model.predict(compact(x)))
