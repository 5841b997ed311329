"""Affine layers in a row are one affine layer."""

import numpy as np

from ..network import Network


def multiply_out(network: Network) -> Network:
    """The one layer that `network` would equal if it had no activations."""
    inputs = network.architecture.widths[0]
    weights, bias = np.eye(inputs), np.zeros(inputs)
    for layer in network.dense:  # W′(Wx + b) + b′ = (W′W)x + (W′b + b′)
        weights, bias = layer.weights @ weights, layer.weights @ bias + layer.bias
    return Network.by_hand([(weights, bias, "identity")])
