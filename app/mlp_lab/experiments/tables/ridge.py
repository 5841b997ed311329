"""The linear model for numbers. It is NumPy alone, so its score comes before scikit-learn loads."""

from collections.abc import Callable

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.scaling import Scaler
from mlp_lab.progress import Progress, Running

from ..shared.ridge import blocks, ridge_weights
from .baselines import Predict, tuning_rows

RIDGE_PENALTIES = np.logspace(-3, 4, 15)
LARGEST_SPECTRUM = 1200  # The time to find eigenvalues grows with the cube of their number.


def ridge(
    x: Array, y: Array, without_limits: Callable[[Array], Array], seed: int
) -> Running[Predict]:
    """Leave-one-out among the training rows chooses the penalty, and whether to keep the limits."""
    scaler = Scaler.of(y)
    z, sample = scaler.standardized(y), tuning_rows(len(x), seed)
    if x.shape[1] > LARGEST_SPECTRUM:
        sample = sample[:LARGEST_SPECTRUM]
    views: list[Callable[[Array], Array]] = [np.asarray, without_limits]
    errors = []
    for view in views:
        errors.append(leave_one_out(view(x[sample]), z[sample]))
        yield Progress()
    best_view, best_penalty = divmod(int(np.argmin(errors)), len(RIDGE_PENALTIES))
    view, penalties = views[best_view], RIDGE_PENALTIES[[best_penalty]]
    center = sum(view(x[rows]).sum(axis=0, dtype=float) for rows in blocks(x)) / len(x)
    (weights,) = yield from ridge_weights(x, z, penalties, lambda x: view(x) - center)
    return lambda x: scaler.restored((view(x) - center) @ weights)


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
