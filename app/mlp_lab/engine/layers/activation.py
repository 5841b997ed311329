"""An activation layer: one function, applied to each number by itself."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from ..arrays import Array
from .layer import Layer, Parameters


@dataclass(frozen=True)
class Activation(Layer):
    """h = σ(z). `slope` is given both z and h, because σ′(z) is often cheapest to read off h."""

    name: str
    value: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]

    def forward(
        self, parameters: Parameters, z: Array, random: Generator | None
    ) -> tuple[Array, tuple[Array, Array]]:
        h = self.value(z)  # h = σ(z)
        return h, (z, h)

    def backward(
        self,
        parameters: Parameters,
        seen: tuple[Array, Array],
        upstream: Array,
        gradient: Parameters,
    ) -> Array:
        z, h = seen
        return self.slope(z, h) * upstream  # ∂L/∂z = σ′(z) ⊙ ∂L/∂h
