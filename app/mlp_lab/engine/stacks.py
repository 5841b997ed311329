"""Many small networks as one array, so that each NumPy call does the work of all of them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .architecture import Architecture
from .arrays import Array
from .layers import Dense, Dropout, Layer, LayerNorm, Residual
from .network import Network


def stack(networks: Sequence[Network]) -> Network:
    """Stack networks with the same kinds of layers. Narrower ones are padded with zeros."""
    widest = Architecture(covering([network.architecture.layers for network in networks]))
    shape = (len(networks), widest.parameter_count)
    stacked = Network(widest, np.zeros(shape, networks[0].parameters.dtype))
    for index, network in enumerate(networks):
        for own, in_stack in counterparts(network, stacked, index):
            in_stack[:] = own
    return stacked


def unpadded(networks: Sequence[Network]) -> Array:
    """1 at each real parameter of `stack(networks)` and 0 at its padding, which must not learn."""
    ones = [network.like(np.ones_like(network.parameters)) for network in networks]
    return stack(ones).parameters


def member(stacked: Network, index: int, architecture: Architecture | None = None) -> Network:
    """A copy of one network of a stack, cut back to its own `architecture` if it was padded."""
    network = Network.zeros(architecture or stacked.architecture, stacked.parameters.dtype)
    for own, in_stack in counterparts(network, stacked, index):
        own[:] = in_stack
    return network


def counterparts(network: Network, stacked: Network, index: int) -> Iterator[tuple[Array, Array]]:
    """Each array of `network`, with the part of the stack that holds it."""
    layers = network.architecture.places, network.of_every_layer, stacked.of_every_layer
    for places, own, padded in zip(*layers, strict=True):
        for name, (_, shape) in places.items():
            yield getattr(own, name), getattr(padded, name)[index, *map(slice, shape)]


def covering(rows: Sequence[Sequence[Layer]]) -> tuple[Layer, ...]:
    """The row of layers that can stand for all of these rows at once."""
    return tuple(cover(peers) for peers in zip(*rows, strict=True))


def cover(peers: Sequence[Any]) -> Layer:
    """The layer that can stand for the same layer of every network."""
    first = peers[0]
    if any(type(each) is not type(first) for each in peers):
        raise ValueError("These networks cannot be stacked: their layers are of different kinds.")
    if all(each is first or vars(each) == vars(first) for each in peers):
        return first
    match first:
        case Dense():
            return Dense(max(each.inputs for each in peers), max(each.outputs for each in peers))
        case Dropout():
            return Dropout(np.array([[each.drop] for each in peers]), first.rescale)
        case LayerNorm():
            widths = np.array([each.width for each in peers])
            return LayerNorm(int(widths.max()), np.arange(widths.max()) < widths[:, None, None])
        case Residual():
            return Residual(covering([each.layers for each in peers]))
    raise ValueError(
        f"These networks cannot be stacked: their {type(first).__name__} layers differ."
    )
