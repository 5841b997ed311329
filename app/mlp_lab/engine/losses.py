"""How wrong the outputs are, beside ∂loss/∂output, where the backward pass starts.

Outputs have shape (..., examples, outputs), and a loss has shape (...). Targets have a row
for each example, except for cross-entropy, where they are class indices, shape (..., examples).
Both cross-entropies take logits, which keeps them finite however confident the network is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from .arrays import Array
from .kernels import HALF, scalar

LossName: TypeAlias = Literal["mse", "binary_cross_entropy", "cross_entropy"]


@dataclass(frozen=True, slots=True)
class Loss:
    value: Callable[[Array, Array], Array]
    gradient: Callable[[Array, Array], Array]


def mse(outputs: Array, targets: Array) -> Array:
    return np.square(outputs - targets).mean(axis=(-2, -1))


def mse_gradient(outputs: Array, targets: Array) -> Array:
    return (outputs - targets) * (2 / (outputs.shape[-2] * outputs.shape[-1]))


def binary_cross_entropy(logits: Array, targets: Array) -> Array:
    # −y log σ(z) − (1 − y) log(1 − σ(z)) = log(1 + eᶻ) − yz
    return (np.logaddexp(0.0, logits) - targets * logits).mean(axis=(-2, -1))


def binary_cross_entropy_gradient(logits: Array, targets: Array) -> Array:
    probabilities = HALF + HALF * np.tanh(HALF * logits)  # σ(z), in the fewest steps
    return (probabilities - targets) / scalar(logits.shape[-2] * logits.shape[-1], logits.dtype)


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=-1, keepdims=True)  # so that no exponent is positive
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def one_hot(classes: Array, count: int) -> Array:
    return classes[..., None] == np.arange(count)


def cross_entropy(logits: Array, classes: Array) -> Array:
    is_true_class = one_hot(classes, logits.shape[-1])
    return -log_softmax(logits).sum(axis=-1, where=is_true_class).mean(axis=-1)


def cross_entropy_gradient(logits: Array, classes: Array) -> Array:
    return (softmax(logits) - one_hot(classes, logits.shape[-1])) / logits.shape[-2]


LOSSES: dict[LossName, Loss] = {
    "mse": Loss(mse, mse_gradient),
    "binary_cross_entropy": Loss(binary_cross_entropy, binary_cross_entropy_gradient),
    "cross_entropy": Loss(cross_entropy, cross_entropy_gradient),
}
