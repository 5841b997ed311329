"""Ways to run the training loop: to the end, epoch by epoch, or with pauses within an epoch."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .checks import checked
from .divergence import guarded_steps
from .training import Recipe, Run


def train(run: Run, recipe: Recipe, inputs: ArrayLike, targets: ArrayLike, epochs: int = 1) -> None:
    """Train for `epochs` more, or until every network has diverged."""
    for _ in each_epoch(run, recipe, inputs, targets, epochs):
        pass


def each_epoch(
    run: Run, recipe: Recipe, inputs: ArrayLike, targets: ArrayLike, epochs: int
) -> Iterator[int]:
    """`train`, for use in a `for` loop. It yields each epoch's number when that epoch ends."""
    x, y = checked(run, recipe, inputs, targets)
    for _ in range(epochs):
        with np.errstate(all="ignore"):
            for _ in guarded_steps(run, recipe, x, y):
                pass
        if run.diverged:
            return
        yield run.epoch


def train_epoch_in_parts(
    run: Run, recipe: Recipe, inputs: Array, targets: Array, steps_per_part: int
) -> Iterator[None]:
    """Train for one long epoch, with pauses. The weights are only sure to be finite at its end."""
    remaining = guarded_steps(run, recipe, inputs, targets)
    while True:
        with np.errstate(all="ignore"):
            if not list(islice(remaining, steps_per_part)):
                return
        yield
