"""A residual block: a shortcut carries the input around some layers, and adds it back."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.random import Generator

from ..arrays import Array
from .layer import Computed, Layer, Parameters, backward_through, forward_through


@dataclass(frozen=True)
class Residual(Layer):
    """y = x + f(x), where f is `layers`. They must give as many units as they take."""

    layers: Sequence[Layer]

    @property
    def inner(self) -> Sequence[Layer]:
        return self.layers

    def forward(
        self, parameters: Parameters, x: Array, random: Generator | None
    ) -> tuple[Array, list[Computed]]:
        computed = forward_through(self.layers, parameters.inner, x, random)
        f, _ = computed[-1]
        return x + f, computed

    def backward(
        self, parameters: Parameters, seen: list[Computed], upstream: Array, gradient: Parameters
    ) -> Array:
        through_f = backward_through(self.layers, parameters.inner, seen, upstream, gradient.inner)
        return upstream + through_f  # The shortcut hands the gradient back untouched.
