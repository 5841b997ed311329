"""A network before it has numbers: its layers, and where each one's parameters will lie."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self, TypeAlias

import numpy as np

from .activations import ACTIVATIONS, IDENTITY, ActivationName
from .arrays import PerNetwork
from .layers import Activation, Dense, Dropout, Layer

Drop: TypeAlias = PerNetwork | Sequence[PerNetwork]
"""A drop probability for all hidden layers, or a list with one for each."""

Place: TypeAlias = tuple[slice, tuple[int, ...]]
"""Where a parameter lies in the flat array, and its shape."""


@dataclass(frozen=True)
class Architecture:
    layers: Sequence[Layer]

    @classmethod
    def dense(
        cls, widths: Sequence[int], activations: Sequence[ActivationName | Activation]
    ) -> Self:
        """Dense layers, each with its activation. 2-4-1 has three widths and two activations."""
        layers: list[Layer] = []
        for (inputs, outputs), chosen in zip(pairwise(widths), activations, strict=True):
            activation = ACTIVATIONS[chosen] if isinstance(chosen, str) else chosen
            layers += [Dense(inputs, outputs), activation]
        return cls(tuple(layer for layer in layers if layer is not IDENTITY))

    @classmethod
    def mlp(
        cls,
        inputs: int,
        hidden: Sequence[int],
        outputs: int,
        activation: ActivationName | Activation,
        drop: Drop = 0.0,
    ) -> "Architecture":
        """The usual case: one activation for every hidden layer, and none on the output."""
        plain = cls.dense((inputs, *hidden, outputs), (*[activation] * len(hidden), "identity"))
        return plain.with_dropout(drop)

    def with_dropout(self, drop: Drop) -> "Architecture":
        """Dropout after each hidden layer, except where nothing would be dropped."""
        drops = drop if isinstance(drop, Sequence) else [drop] * (len(self.dense_at) - 1)
        return self.with_layers([Dropout(p) if np.count_nonzero(p) else None for p in drops])

    def with_layers(self, added: Sequence[Layer | None]) -> "Architecture":
        """One more layer after each hidden layer's activation."""
        layers = list(self.layers)
        for at, layer in reversed(list(zip(self.dense_at[1:], added, strict=True))):
            if layer is not None:
                layers.insert(at, layer)
        return Architecture(tuple(layers))

    @cached_property
    def every_layer(self) -> list[Layer]:
        """With those inside other layers, in the order in which the forward pass enters them."""
        return list(with_inner_layers(self.layers))

    @cached_property
    def places(self) -> list[dict[str, Place]]:
        """For each of `every_layer`. All weights come first, then all biases, then the rest."""
        places: list[dict[str, Place]] = [{} for _ in self.every_layer]
        declared = [
            (own, name, shape)
            for own, layer in zip(places, self.every_layer, strict=True)
            for name, shape in layer.shapes.items()
        ]
        declared.sort(key=lambda each: (each[1] != "weights", each[1] != "bias"))
        end = 0
        for own, name, shape in declared:
            start, end = end, end + math.prod(shape)
            own[name] = slice(start, end), shape
        return places

    @cached_property
    def parameter_count(self) -> int:
        return sum(math.prod(shape) for own in self.places for _, shape in own.values())

    @cached_property
    def weight_count(self) -> int:
        return sum(math.prod(own["weights"][1]) for own in self.places if "weights" in own)

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """The number of inputs, then the units of each dense layer."""
        dense = [layer for layer in self.every_layer if isinstance(layer, Dense)]
        return dense[0].inputs, *(layer.outputs for layer in dense)

    @property
    def unit_count(self) -> int:
        return sum(self.widths[1:])

    @cached_property
    def activations(self) -> tuple[str, ...]:
        """The name of the activation that directly follows each dense layer."""
        return tuple(
            after.name if isinstance(after, Activation) else "identity"
            for layer, after in pairwise([*self.every_layer, IDENTITY])
            if isinstance(layer, Dense)
        )

    @cached_property
    def dense_at(self) -> list[int]:
        """The index in `layers` of each dense layer."""
        return [at for at, layer in enumerate(self.layers) if isinstance(layer, Dense)]

    @cached_property
    def is_random(self) -> bool:
        """Whether training has to give it random numbers."""
        return any(layer.is_random for layer in self.every_layer)

    def __reduce__(self) -> tuple[type, tuple[Sequence[Layer]]]:
        # What is cached above is quicker to work out again than to pickle.
        return Architecture, (self.layers,)


def with_inner_layers(layers: Sequence[Layer]) -> Iterator[Layer]:
    for layer in layers:
        yield layer
        yield from with_inner_layers(layer.inner)
