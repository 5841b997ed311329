"""Turning a caller's data into the arrays that training needs, or saying why that cannot be."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .optimizers import OPTIMIZERS
from .training import Recipe, Run


def checked(run: Run, recipe: Recipe, inputs: ArrayLike, targets: ArrayLike) -> tuple[Array, Array]:
    """In the network's dtype. Arrays that are right already are not copied."""
    if len(run.moments) != OPTIMIZERS[recipe.optimizer].moment_count:
        raise ValueError(f"The run was not started for {recipe.optimizer}, which the recipe uses.")
    dtype, widths = run.network.parameters.dtype, run.network.architecture.widths
    x, y = np.asarray(inputs, None if recipe.prepare else dtype), np.asarray(targets)
    if x.ndim < 2 or x.shape[-1] != widths[0] or not x.size:
        raise ValueError(f"The inputs must have shape (examples, {widths[0]}), not {x.shape}.")
    wanted = x.shape[-2], widths[-1]
    if recipe.loss == "cross_entropy":
        if y.shape[-1:] != wanted[:1] or y.dtype.kind not in "iub":
            raise ValueError(
                f"cross_entropy takes {wanted[0]} whole numbers: each example's class."
            )
        if not 0 <= y.min() <= y.max() < widths[-1]:
            raise ValueError(f"Classes must be from 0 to {widths[-1] - 1}: one for each output.")
        return x, y
    y = y[:, None] if y.ndim == 1 else y
    if y.shape[-2:] != wanted:
        raise ValueError(f"The targets must have shape {wanted}, not {np.shape(targets)}.")
    return x, y.astype(dtype, copy=False)
