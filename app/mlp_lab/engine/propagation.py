"""The forward pass, and the chain rule run backward over what it kept."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from .activations import IDENTITY
from .arrays import Array
from .dropout import Dropout
from .network import Network


@dataclass(slots=True)
class Seen:
    """What one layer saw on the way forward. The backward pass needs all of it."""

    inputs: Array  # x, (..., examples, inputs)
    preactivations: Array  # z, (..., examples, outputs)
    activations: Array  # h, before dropout
    mask: Array | None = None


def forward(network: Network, inputs: Array, dropout: Dropout | None = None) -> list[Seen]:
    """Pass `inputs`, shape (..., examples, inputs), through every layer in turn."""
    product = matrix_product(network)
    trace = []
    x = inputs
    for layer in network.layers:
        z = product(x, layer.weights.mT)  # z = Wx + b
        z += layer.bias[..., None, :]
        h = layer.activation.value(z)  # h = σ(z)
        if dropout is None or layer is network.layers[-1]:
            trace.append(Seen(x, z, h))
            x = h
        else:
            mask = dropout.mask(h)
            trace.append(Seen(x, z, h, mask))
            x = h * mask
    return trace


def predict(network: Network, inputs: Array) -> Array:
    """The outputs alone, shape (..., examples, outputs), with nothing dropped."""
    return forward(network, inputs)[-1].activations


def backward(
    network: Network, trace: list[Seen], upstream: Array, gradient: Network
) -> list[Array]:
    """Run the chain rule from the output back to the first layer.

    `upstream` is ∂L/∂output, shape (..., examples, outputs). Each parameter's derivative is
    written to the same place in `gradient`. Returns δ = ∂L/∂z for every layer, first to last.
    """
    product = matrix_product(network)
    every_example = ones(upstream.shape[-2], upstream.dtype)
    deltas = []
    for index in reversed(range(len(trace))):
        layer, seen, into = network.layers[index], trace[index], gradient.layers[index]
        delta = upstream
        if seen.mask is not None:  # A dropped unit passes nothing back.
            delta = delta * seen.mask
        if layer.activation is not IDENTITY:  # δ = ∂L/∂h ⊙ σ′(z)
            delta = delta * layer.activation.slope(seen.preactivations, seen.activations)
        product(delta.mT, seen.inputs, into.weights)  # ∂L/∂W = δᵀx
        product(every_example, delta, into.bias)  # ∂L/∂b = Σδ
        if index > 0:
            upstream = product(delta, layer.weights)  # ∂L/∂x = δW
        deltas.append(delta)
    return deltas[::-1]


def matrix_product(network: Network) -> Any:
    """`a @ b`, with an optional place for the result. `dot` is quicker, but cannot stack."""
    return np.ndarray.dot if network.parameters.ndim == 1 else np.matmul


@lru_cache(maxsize=8)
def ones(count: int, dtype: np.dtype[Any]) -> Array:
    """A product with a row of ones sums over examples several times faster than `sum` does."""
    return np.ones(count, dtype)
