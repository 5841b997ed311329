"""Standardizing: each column is brought to mean 0 and standard deviation 1.

A network then trains alike whatever units its data came in.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Array
from .network import Network

ROUNDING = 1e-13  # A column whose spread is this small a share of its size is constant.


@dataclass(frozen=True)
class Scaler:
    mean: Array  # μ, one for each column
    deviation: Array  # s, likewise, and 0 for a constant column

    @classmethod
    def of(cls, values: Array) -> Self:
        """From the training examples, shape (examples, columns) or (examples,)."""
        # Squares of 1e200 overflow and those of 1e-200 vanish. A power of two divides exactly.
        size = np.ldexp(0.5, np.frexp(np.abs(values).max(axis=0, initial=0).astype(float))[1])
        mean, deviation = values.mean(axis=0, dtype=float), (values / size).std(axis=0) * size
        return cls(mean, np.where(deviation > ROUNDING * np.abs(mean), deviation, 0))

    @property
    def factor(self) -> Array:
        """1/s. Nothing can be learned from a constant column, so all its values count as 0."""
        return 1 / np.where(self.deviation > 0, self.deviation, np.inf)

    @property
    def inverse(self) -> "Scaler":
        """Its standardizing is this one's restoring, so folding it in undoes a fold of this one."""
        return Scaler(-self.mean * self.factor, self.factor)

    def __getitem__(self, columns: list[int]) -> "Scaler":
        return Scaler(self.mean[columns], self.deviation[columns])

    def standardized(self, values: Array) -> Array:
        return (values - self.mean) * self.factor

    def restored(self, standardized: Array) -> Array:
        return standardized * self.deviation + self.mean

    def fold_into_inputs(self, network: Network) -> None:
        """Make it take raw inputs: W(x − μ)/s + b = (W/s)x + b − (W/s)μ."""
        first = network.dense[0]
        first.weights[:] *= self.factor
        first.bias[:] -= first.weights @ self.mean

    def fold_into_outputs(self, network: Network) -> None:
        """Make it give raw outputs: s(Wh + b) + μ = (sW)h + sb + μ."""
        last = network.dense[-1]
        last.weights[:] *= self.deviation[:, None]
        last.bias[:] = self.restored(last.bias)
