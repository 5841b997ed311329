"""The activation functions h = σ(z), each beside its slope σ′(z)."""

import math
from typing import Literal, TypeAlias, cast

import numpy as np

from .arrays import Array
from .kernels import HALF, ONE, ZERO, maximum_with_zero, minimum_with_zero
from .layers import Activation

ActivationName: TypeAlias = Literal[
    "identity", "relu", "leaky_relu", "elu", "gelu", "silu", "sigmoid", "tanh"
]

LEAK = 0.01
GELU_SCALE = math.sqrt(2 / math.pi)
GELU_CUBIC = 0.044715
GELU_FLAT = 30.0  # Past this the gate is 0 or 1 in float64, and z² is only a risk of overflow.


def identity(z: Array) -> Array:
    return z


def identity_slope(z: Array, h: Array) -> Array:
    return np.ones_like(z)


def relu(z: Array) -> Array:
    return maximum_with_zero(z)  # max(0, z)


def relu_slope(z: Array, h: Array) -> Array:
    return (z > ZERO).astype(z.dtype)


def leaky_relu(z: Array) -> Array:
    return np.maximum(z, LEAK * z)


def leaky_relu_slope(z: Array, h: Array) -> Array:
    return relu_slope(z, h).clip(LEAK, 1)


def elu(z: Array) -> Array:
    # z above zero and eᶻ − 1 below, which is 2t / (1 − t): as exact as `expm1`, and much faster.
    t = np.tanh(HALF * minimum_with_zero(z))
    return np.maximum(z, (t + t) / (ONE - t))


def elu_slope(z: Array, h: Array) -> Array:
    return np.exp(minimum_with_zero(z))


@np.errstate(over="ignore")  # Far below zero e⁻ᶻ is infinite, which gives the right answer: 0.
def sigmoid(z: Array) -> Array:
    return ONE / (ONE + np.exp(-z))


def sigmoid_slope(z: Array, h: Array) -> Array:
    return h * (ONE - h)


def tanh_slope(z: Array, h: Array) -> Array:
    return ONE - h * h  # h = np.tanh(z)


def silu(z: Array) -> Array:
    return z * sigmoid(z)


def silu_slope(z: Array, h: Array) -> Array:
    gate = sigmoid(z)
    return gate + h * (ONE - gate)


@np.errstate(over="ignore")
def gelu(z: Array) -> Array:
    return z * gelu_gate(z, z * z)


@np.errstate(over="ignore")
def gelu_slope(z: Array, h: Array) -> Array:
    square = np.minimum(z * z, GELU_FLAT**2)
    gate = gelu_gate(z, square)
    return gate + h * (ONE - gate) * (2 * GELU_SCALE + 6 * GELU_SCALE * GELU_CUBIC * square)


def gelu_gate(z: Array, square: Array) -> Array:
    """½(1 + tanh u) with u = √(2/π)(z + 0.044715 z³), which equals 1 / (1 + e⁻²ᵘ)."""
    return ONE / (ONE + np.exp(z * (-2 * GELU_SCALE - 2 * GELU_SCALE * GELU_CUBIC * square)))


ACTIVATIONS: dict[ActivationName, Activation] = {
    cast(ActivationName, activation.name): activation
    for activation in (
        Activation("identity", identity, identity_slope),
        Activation("relu", relu, relu_slope),
        Activation("leaky_relu", leaky_relu, leaky_relu_slope),
        Activation("elu", elu, elu_slope),
        Activation("gelu", gelu, gelu_slope),
        Activation("silu", silu, silu_slope),
        Activation("sigmoid", sigmoid, sigmoid_slope),
        Activation("tanh", np.tanh, tanh_slope),
    )
}
IDENTITY = ACTIVATIONS["identity"]
