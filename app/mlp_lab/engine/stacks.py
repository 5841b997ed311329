"""Many small networks as one array, so that each NumPy call does the work of all of them."""

from collections.abc import Sequence

import numpy as np

from .arrays import Array
from .network import Architecture, Network


def stack(networks: Sequence[Network]) -> Network:
    """Stack networks of equal depth and activations. Narrower ones are padded with zeros."""
    widths = zip(*(network.architecture.widths for network in networks), strict=True)
    widest = Architecture(tuple(map(max, widths)), networks[0].architecture.activations)
    shape = (len(networks), widest.parameter_count)
    stacked = Network(widest, np.zeros(shape, networks[0].parameters.dtype))
    for index, network in enumerate(networks):
        for padded, layer in zip(stacked.layers, network.layers, strict=True):
            outputs, inputs = layer.weights.shape
            padded.weights[index, :outputs, :inputs] = layer.weights
            padded.bias[index, :outputs] = layer.bias
    return stacked


def unpadded(networks: Sequence[Network]) -> Array:
    """1 at each real parameter of `stack(networks)` and 0 at its padding, which must not learn."""
    ones = [network.like(np.ones_like(network.parameters)) for network in networks]
    return stack(ones).parameters


def member(stacked: Network, index: int, architecture: Architecture | None = None) -> Network:
    """A copy of one network of a stack, cut back to its own `architecture` if it was padded."""
    network = Network.zeros(architecture or stacked.architecture, stacked.parameters.dtype)
    for padded, layer in zip(stacked.layers, network.layers, strict=True):
        outputs, inputs = layer.weights.shape
        layer.weights[:] = padded.weights[index, :outputs, :inputs]
        layer.bias[:] = padded.bias[index, :outputs]
    return network
