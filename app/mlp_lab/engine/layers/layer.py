"""What every layer has in common, and the chain rule over a row of layers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from numpy.random import Generator

from ..arrays import Array

Computed: TypeAlias = tuple[Array, Any]
"""A layer's output, and whatever it saw that its backward pass needs."""


class Parameters:
    """One layer's arrays, under the names in its `shapes`: `parameters.weights`, and so on."""

    inner: list["Parameters"]  # those of each layer inside it
    is_first: bool  # whether its layer is the first of the network

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Array: ...


class Layer(ABC):
    """A layer holds no numbers that change. Its parameters are handed to it at each call.

    Inputs and outputs have shape (..., examples, units).
    """

    starting_values: ClassVar[Mapping[str, float]] = {}
    """Where a parameter starts, if not at zero. An `Initialization` draws those of `Dense`."""
    is_random: ClassVar[bool] = False
    """Whether `forward` draws from `random`."""

    @property
    def shapes(self) -> Mapping[str, tuple[int, ...]]:
        """The name and shape of each of its parameters."""
        return {}

    @property
    def inner(self) -> Sequence["Layer"]:
        """The layers inside it."""
        return ()

    @abstractmethod
    def forward(self, parameters: Parameters, x: Array, random: Generator | None, /) -> Computed:
        """Returns its output, and what `backward` gets as `seen`. Only training gives `random`."""

    @abstractmethod
    def backward(
        self, parameters: Parameters, seen: Any, upstream: Array, gradient: Parameters, /
    ) -> Array:
        """From ∂L/∂output, write ∂L/∂parameter into `gradient`, and return ∂L/∂input."""


def forward_through(
    layers: Sequence[Layer], parameters: Sequence[Parameters], x: Array, random: Generator | None
) -> list[Computed]:
    """Feed each layer's output to the next."""
    computed = []
    for at, layer in enumerate(layers):
        x, seen = layer.forward(parameters[at], x, random)
        computed.append((x, seen))
    return computed


def backward_through(
    layers: Sequence[Layer],
    parameters: Sequence[Parameters],
    computed: Sequence[Computed],
    upstream: Array,
    gradients: Sequence[Parameters],
) -> Array:
    """The chain rule: one layer's ∂L/∂input is ∂L/∂output for the layer before it."""
    for at in reversed(range(len(layers))):
        _, seen = computed[at]
        upstream = layers[at].backward(parameters[at], seen, upstream, gradients[at])
    return upstream
