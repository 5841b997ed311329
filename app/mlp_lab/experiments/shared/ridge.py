"""Ridge regression, for more rows than could be held in float64 at once."""

from collections.abc import Callable

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.progress import Progress, Running

CELLS_AT_ONCE = 2_000_000


def blocks(x: Array) -> list[slice]:
    size = max(1, CELLS_AT_ONCE // x.shape[1])
    return [slice(start, start + size) for start in range(0, len(x), size)]


def ridge_weights(
    x: Array, y: Array, penalties: Array, prepare: Callable[[Array], Array] = np.asarray
) -> Running[Array]:
    """w = (XᵀX + λI)⁻¹Xᵀy for each penalty λ, shape (penalties, features).

    X is what `prepare` makes of the rows of `x`. There is no intercept.
    """
    gram, moment = np.zeros((x.shape[1], x.shape[1])), np.zeros(x.shape[1])
    for rows in blocks(x):
        block = np.asarray(prepare(x[rows]), float)
        gram += block.T @ block
        moment += y[rows] @ block
        yield Progress(rows.start / len(x))
    # Beside huge values a penalty is lost in rounding, and two equal columns then leave no inverse.
    diagonal, weights = gram.diagonal() * (1 + 1e-12), []
    for penalty in penalties:
        np.fill_diagonal(gram, diagonal + penalty)
        weights.append(np.linalg.solve(gram, moment))
        yield Progress(1)
    return np.array(weights)
