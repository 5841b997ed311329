"""Where training starts: the six ways to draw a layer's weights."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike

from .architecture import Architecture
from .arrays import Array
from .network import Network

SchemeName: TypeAlias = Literal["normal", "xavier", "he", "pytorch", "orthogonal", "constant"]


@dataclass(frozen=True, slots=True)
class Initialization:
    scheme: SchemeName = "pytorch"
    std: float = 1.0  # for "normal"
    value: float = 0.0  # for "constant"

    def weights(self, outputs: int, inputs: int, random: Generator) -> Array:
        shape = (outputs, inputs)
        match self.scheme:
            case "normal":
                return random.normal(0, self.std, shape)
            case "xavier":
                return random.normal(0, math.sqrt(2 / (inputs + outputs)), shape)
            case "he":
                return random.normal(0, math.sqrt(2 / inputs), shape)
            case "pytorch":
                return random.uniform(-1, 1, shape) / math.sqrt(inputs)
            case "orthogonal":
                return orthogonal(outputs, inputs, random)
            case "constant":
                return np.full(shape, self.value, np.float64)

    def bias(self, outputs: int, inputs: int, random: Generator) -> Array:
        if self.scheme == "pytorch":
            return random.uniform(-1, 1, outputs) / math.sqrt(inputs)
        return np.zeros(outputs)


def orthogonal(outputs: int, inputs: int, random: Generator) -> Array:
    """The Q of a Gaussian matrix's QR factorization. R's signs make every rotation as likely."""
    q, r = np.linalg.qr(random.standard_normal((max(outputs, inputs), min(outputs, inputs))))
    q *= np.sign(np.diag(r))
    return q if outputs >= inputs else q.T


def initialize(
    architecture: Architecture,
    initialization: Initialization,
    random: Generator,
    dtype: DTypeLike = np.float32,
) -> Network:
    network = Network.zeros(architecture, dtype)
    for kind, own in zip(architecture.every_layer, network.of_every_layer, strict=True):
        for name, value in kind.starting_values.items():
            getattr(own, name)[:] = value
    for layer in network.dense:
        outputs, inputs = layer.weights.shape
        layer.weights[:] = initialization.weights(outputs, inputs, random)
        layer.bias[:] = initialization.bias(outputs, inputs, random)
    return network
