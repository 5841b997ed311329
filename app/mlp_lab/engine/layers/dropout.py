"""Inverted dropout: silence units at random, and scale up the ones that survive."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from ..arrays import Array, PerNetwork
from ..kernels import LOTS, ONE, losing_lots, survivors
from .layer import Layer, Parameters


@dataclass(frozen=True)
class Dropout(Layer):
    """Outside training it passes everything on as it is."""

    drop: PerNetwork  # p, the probability that a unit is dropped
    rescale: bool = True

    is_random = True

    def forward(
        self, parameters: Parameters, h: Array, random: Generator | None
    ) -> tuple[Array, Array]:
        if random is None:
            return h, ONE
        mask = self.mask(h, random)
        return h * mask, mask

    def backward(
        self, parameters: Parameters, mask: Array, upstream: Array, gradient: Parameters
    ) -> Array:
        return upstream * mask  # A dropped unit passes nothing back.

    def mask(self, h: Array, random: Generator) -> Array:
        """0 with probability p and 1/(1 − p) otherwise, afresh for each example and unit."""
        return survivors(h, self.chance, random) * self.scale.astype(h.dtype)

    @cached_property
    def chance(self) -> Array:
        return losing_lots(self.drop)

    @cached_property
    def scale(self) -> Array:
        """1/(1 − p), or 0 if every unit is dropped."""
        scale = 1 / np.maximum(1 - self.drop, 1 / LOTS) if self.rescale else 1.0
        return np.where(self.drop < 1, scale, 0)[..., None]
