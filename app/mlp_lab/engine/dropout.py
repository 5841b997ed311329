"""Inverted dropout: silence units at random, and scale up the ones that survive."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from .arrays import Array, PerNetwork

LOTS = 2**16  # Each unit draws one of this many lots, so p is honored to within 1/131072.


@dataclass(frozen=True, slots=True)
class Dropout:
    drop: PerNetwork  # p, the probability that a unit is dropped
    random: Generator
    rescale: bool = True

    def mask(self, activations: Array) -> Array:
        """0 with probability p and 1/(1 − p) otherwise, afresh for each example and unit."""
        drop = np.asarray(self.drop)[..., None]
        # Four 16-bit lots from each raw 64-bit draw are far cheaper than four random floats.
        raw = self.random.bit_generator.random_raw(activations.size // 4 + 1)
        lots = raw.view(np.uint16)[: activations.size].reshape(activations.shape)
        survives = lots >= np.minimum(np.rint(drop * LOTS), LOTS - 1).astype(np.uint16)
        scale = 1 / np.maximum(1 - drop, 1 / LOTS) if self.rescale else 1.0
        return survives * np.where(drop < 1, scale, 0).astype(activations.dtype)
