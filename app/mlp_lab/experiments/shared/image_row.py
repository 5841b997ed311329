"""A few images that stand for many, in figures where a change is made to the first so many."""

import numpy as np

from mlp_lab.engine.arrays import Array

LENGTH = 10


def spaced(count: int) -> Array:
    """One place in each tenth of `count` images, each with another class where possible."""
    starts = -(-np.arange(LENGTH) * count // LENGTH)
    return starts + np.minimum((np.arange(LENGTH) - starts) % LENGTH, count // LENGTH - 1)
