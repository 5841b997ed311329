"""L1 and L2: a price on large weights, added to the loss. Biases go free."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array, PerNetwork
from .network import Network


@dataclass(frozen=True)
class Penalty:
    l1: PerNetwork = 0.0
    l2: PerNetwork = 0.0

    @cached_property
    def has_l1(self) -> bool:
        return bool(np.count_nonzero(self.l1))

    @cached_property
    def has_l2(self) -> bool:
        return bool(np.count_nonzero(self.l2))

    @cached_property
    def is_used(self) -> bool:
        return self.has_l1 or self.has_l2

    def value(self, network: Network) -> Array:
        """λ₁ Σ|w| + (λ₂ / 2) Σw²"""
        w = network.weights
        return (self.l1 * np.abs(w) + self.l2 / 2 * w * w).sum(axis=-1)

    def add_gradient(self, network: Network, gradient: Network) -> None:
        """λ₁ sign(w) + λ₂ w"""
        if self.has_l1:
            gradient.weights += self.l1 * np.sign(network.weights)
        if self.has_l2:
            gradient.weights += self.l2 * network.weights
