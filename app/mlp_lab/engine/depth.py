"""How large the signal and the gradient are at every layer of a very deep network.

Over 200 layers either can leave the range of float64, which ends near 10^±308. So each is
carried in scientific notation: an array of ordinary size, and a power of ten beside it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .activations import Activation
from .arrays import Array

EXTREME = 60
"""Past 10^±60 every activation either scales with its input or ignores the input's size."""


@dataclass(frozen=True, slots=True)
class Flow:
    """Entry 0 of each list is the input, and entry k is layer k's activation."""

    log10_signal: list[Array]  # log₁₀‖h‖, (...)
    log10_gradient: list[Array]  # log₁₀‖∂L/∂h‖, (...), and −∞ where it is exactly zero
    log10_slopes: list[Array]  # log₁₀|σ′(z)| from layer 1 on, (..., examples, width)
    signal: list[Array]  # h over its norm, (..., examples, width)


@np.errstate(divide="ignore", under="ignore")
def flow(weights: Sequence[Array], activation: Activation, inputs: Array, top: Array) -> Flow:
    """Pass `inputs` up through layers without biases, then the gradient `top` back down."""
    h, power = scientific(inputs, 0.0)
    signal, signal_powers, signs, log_slopes = [h], [power], [], []
    for matrix in weights:
        z, power = scientific(h @ matrix.mT, power)
        within = power.clip(-EXTREME, EXTREME)
        z *= 10**within
        activated = activation.value(z)
        sign, log_slope = slope_in_logs(activation, z, activated)
        h, activated_power = scientific(activated, 0.0)
        scales_with_input = np.abs(activated_power - within) < EXTREME / 2
        power = activated_power + np.where(scales_with_input, power - within, 0)
        signal.append(h)
        signal_powers.append(power)
        signs.append(sign)
        log_slopes.append(log_slope)

    upstream, power = scientific(top, 0.0)
    gradient_powers = [power]
    for matrix, sign, log_slope in zip(weights[::-1], signs[::-1], log_slopes[::-1], strict=True):
        steepest = log_slope.max(axis=(-2, -1), keepdims=True)
        steepest[steepest == -np.inf] = 0
        delta = upstream * sign * np.exp(math.log(10) * (log_slope - steepest))  # δ = g ⊙ σ′(z)
        upstream, power = scientific(delta @ matrix, power + steepest)  # g ← δW
        gradient_powers.append(power)

    return Flow(
        log10_signal=[power[..., 0, 0] for power in signal_powers],
        log10_gradient=[power[..., 0, 0] for power in reversed(gradient_powers)],
        log10_slopes=log_slopes,
        signal=signal,
    )


def scientific(values: Array, power: Array | float) -> tuple[Array, Array]:
    """Rewrite values × 10^power so that the values have norm 1 (or are all zero)."""
    peak = np.abs(values).max(axis=(-2, -1), keepdims=True)
    values = values / np.where(peak > 0, peak, 1)  # First, so that no square can underflow.
    norm = np.sqrt(np.vecdot(values, values).sum(axis=-1))[..., None, None]
    values *= 1 / np.maximum(norm, 1)
    return values, power + np.log10(peak) + np.log10(norm)


def slope_in_logs(activation: Activation, z: Array, h: Array) -> tuple[Array | float, Array]:
    """The sign of σ′(z) and log₁₀ of its size.

    Far out, sigmoid and tanh round to exactly 1, and a slope read off h would be a false zero.
    """
    if activation.name in ("sigmoid", "tanh"):
        # sigmoid′(z) = e^−|z| / (1 + e^−|z|)², and tanh′(z) = 4 sigmoid′(2z)
        stretch = 2 if activation.name == "tanh" else 1
        far = stretch * np.abs(z)
        return 1.0, (-far - 2 * np.log((1 + np.exp(-far)) / stretch)) / math.log(10)
    slope = activation.slope(z, h)
    return np.sign(slope), np.log10(np.abs(slope))
