"""Setting examples aside, so that a model can be scored on points it never saw."""

import numpy as np
from numpy.random import Generator

from mlp_lab.engine.arrays import Array


def hold_out(labels: Array, share: float, random: Generator) -> Array:
    """True for `share` of each class, chosen at random. Every class keeps a point to train on."""
    held = np.zeros(len(labels), bool)
    for label in np.flatnonzero(np.bincount(labels)):
        members = random.permutation(np.flatnonzero(labels == label))
        held[members[: min(round(share * len(members)), len(members) - 1)]] = True
    return held
