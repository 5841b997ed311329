"""A network is one flat array of parameters, seen through its layers as matrices.

Changing a layer's weights changes the flat array and the other way round, so the forward
pass can think in matrices while an optimizer updates everything in a few operations.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .activations import ActivationName
from .architecture import Architecture
from .arrays import Array
from .layers import Dense, Layer, Parameters


class Network:
    """`parameters` has shape (..., parameter_count). Every other array here is a view of it."""

    def __init__(self, architecture: Architecture, parameters: Array) -> None:
        self.architecture = architecture
        self.parameters = parameters
        self.weights = parameters[..., : architecture.weight_count]
        self.of_every_layer = [Parameters() for _ in architecture.places]
        for own, places in zip(self.of_every_layer, architecture.places, strict=True):
            own.is_first = own is self.of_every_layer[0]
            for name, (part, shape) in places.items():
                setattr(own, name, parameters[..., part].reshape(self.stack_shape + shape))
        self.by_layer = nested(architecture.layers, iter(self.of_every_layer))

    @classmethod
    def zeros(cls, architecture: Architecture, dtype: DTypeLike = np.float64) -> Self:
        return cls(architecture, np.zeros(architecture.parameter_count, dtype))

    @classmethod
    def by_hand(cls, layers: Iterable[tuple[ArrayLike, ArrayLike, ActivationName]]) -> Self:
        """Build a float64 network from each dense layer's (weights, bias, activation)."""
        weights, biases, activations = zip(*layers, strict=True)
        matrices = [np.asarray(matrix, np.float64) for matrix in weights]
        widths = (matrices[0].shape[1], *(len(matrix) for matrix in matrices))
        parameters = np.concatenate([*matrices, *biases], axis=None, dtype=np.float64)
        return cls(Architecture.dense(widths, activations), parameters)

    @property
    def stack_shape(self) -> tuple[int, ...]:
        """() for a single network, (networks,) for a stack."""
        return self.parameters.shape[:-1]

    @cached_property
    def dense(self) -> list[Parameters]:
        """Each dense layer's `weights`, (..., outputs, inputs), and `bias`, (..., outputs)."""
        pairs = zip(self.architecture.every_layer, self.of_every_layer, strict=True)
        return [own for layer, own in pairs if isinstance(layer, Dense)]

    @cached_property
    def gradient(self) -> "Network":
        """A place for ∂L/∂θ, which each step of training writes over."""
        return self.like(np.empty_like(self.parameters))

    def like(self, parameters: Array) -> "Network":
        """The same architecture over other numbers: a copy, a gradient, one of a stack."""
        return Network(self.architecture, parameters)

    def astype(self, dtype: DTypeLike) -> "Network":
        return self.like(self.parameters.astype(dtype))

    def __reduce__(self) -> tuple[Any, ...]:
        # Copied or pickled one by one, the matrices would stop being views of the parameters.
        return Network, (self.architecture, self.parameters)


def nested(layers: Sequence[Layer], in_order: Iterator[Parameters]) -> list[Parameters]:
    """The parameters of each of `layers`. Those of a layer inside another go in its `inner`."""
    outermost = []
    for layer in layers:
        outermost.append(own := next(in_order))
        if layer.inner:
            own.inner = nested(layer.inner, in_order)
    return outermost
