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
        """From the training examples, shape (examples, columns) or (examples,). NaN is a gap."""
        counts = np.maximum(np.count_nonzero(~np.isnan(values), axis=0), 1)
        mean = np.nansum(values, axis=0, dtype=float) / counts
        offsets = np.nan_to_num(values - mean, copy=False)
        # Squares of 1e200 overflow and those of 1e-200 vanish. A power of two divides exactly.
        size = np.ldexp(0.5, np.frexp(np.abs(offsets).max(axis=0, initial=0))[1])
        deviation = np.sqrt(np.square(offsets / size).sum(axis=0) / counts) * size
        return cls(mean, np.where(deviation > ROUNDING * np.abs(mean), deviation, 0))

    @property
    def divisor(self) -> Array:
        """s, or ∞ for a constant column: nothing can be learned from it, so it counts as 0."""
        return np.where(self.deviation > 0, self.deviation, np.inf)

    @property
    def inverse(self) -> "Scaler":
        """Its standardizing is this one's restoring, so folding it in undoes a fold of this one."""
        return Scaler(-self.mean / self.divisor, 1 / self.divisor)

    def __getitem__(self, columns: list[int]) -> "Scaler":
        return Scaler(self.mean[columns], self.deviation[columns])

    def standardized(self, values: Array) -> Array:
        return (values - self.mean) / self.divisor

    def restored(self, standardized: Array) -> Array:
        return standardized * self.deviation + self.mean

    def fold_into_inputs(self, network: Network) -> None:
        """Make it take raw inputs: W(x − μ)/s + b = (W/s)x + b − (W/s)μ."""
        first = network.dense[0]
        first.weights[:] /= self.divisor
        first.bias[:] -= first.weights @ self.mean

    def fold_into_outputs(self, network: Network) -> None:
        """Make it give raw outputs: s(Wh + b) + μ = (sW)h + sb + μ."""
        last = network.dense[-1]
        last.weights[:] *= self.deviation[:, None]
        last.bias[:] = self.restored(last.bias)
