"""L1 and L2: a price on large weights, added to the loss. Biases go free."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array, PerNetwork
from .network import Network


@dataclass(frozen=True, slots=True)
class Penalty:
    l1: PerNetwork = 0.0
    l2: PerNetwork = 0.0

    def __bool__(self) -> bool:
        return bool(np.any(self.l1) or np.any(self.l2))

    def value(self, network: Network) -> Array:
        """λ₁ Σ|w| + (λ₂ / 2) Σw²"""
        w = network.weights
        return (self.l1 * np.abs(w) + self.l2 / 2 * w * w).sum(axis=-1)

    def add_gradient(self, network: Network, gradient: Network) -> None:
        """λ₁ sign(w) + λ₂ w"""
        w = network.weights
        gradient.weights += self.l1 * np.sign(w) + self.l2 * w
