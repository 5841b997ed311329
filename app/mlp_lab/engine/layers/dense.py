"""A dense layer: every unit takes a weighted sum of all the inputs, and adds its bias."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..kernels import add_to_each_example, product, sum_over_examples
from .layer import Layer, Parameters

NOTHING = np.empty(0)


@dataclass(frozen=True)
class Dense(Layer):
    """z = Wx + b. A row of W, with its entry of b, is one unit. A row of x is one example."""

    inputs: int
    outputs: int

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {"weights": (self.outputs, self.inputs), "bias": (self.outputs,)}

    def forward(
        self, parameters: Parameters, x: Array, random: Generator | None
    ) -> tuple[Array, Array]:
        z = add_to_each_example(product(x, parameters.weights.mT), parameters.bias)  # z = Wx + b
        return z, x

    def backward(
        self, parameters: Parameters, x: Array, delta: Array, gradient: Parameters
    ) -> Array:
        """`delta` is δ = ∂L/∂z. The first two lines write their results into `gradient`."""
        product(delta.mT, x, gradient.weights)  # ∂L/∂W = δᵀx
        sum_over_examples(delta, gradient.bias)  # ∂L/∂b = Σδ
        if parameters.is_first:  # No layer comes before this one, so nothing needs ∂L/∂x.
            return NOTHING
        return product(delta, parameters.weights)  # ∂L/∂x = δW
