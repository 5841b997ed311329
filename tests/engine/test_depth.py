"""Sizes at depth 200, against mpmath, whose exponents have no limit."""

import mpmath as mp
import numpy as np
import pytest

from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.engine.analysis.depth import flow


def sigmoid(z):
    return 1 / (1 + mp.exp(-z))


EXACT = {
    "identity": (lambda z: z, lambda z: 1),
    "relu": (lambda z: max(z, 0), lambda z: int(z > 0)),
    "leaky_relu": (lambda z: max(z, z / 100), lambda z: 1 if z > 0 else 0.01),
    "elu": (lambda z: z if z > 0 else mp.expm1(z), lambda z: mp.exp(min(z, 0))),
    "silu": (lambda z: z * sigmoid(z), lambda z: sigmoid(z) * (1 + z * sigmoid(-z))),
    "sigmoid": (sigmoid, lambda z: sigmoid(z) * sigmoid(-z)),
    "tanh": (mp.tanh, lambda z: mp.sech(z) ** 2),
}


def exact_log10_sizes(weights, name, inputs, top):
    value, slope = (np.vectorize(each, otypes=[object]) for each in EXACT[name])
    h, slopes = np.vectorize(mp.mpf)(inputs), []
    for matrix in weights:
        z = h @ matrix.T
        h = value(z)
        slopes.append(slope(z))
    gradient = np.vectorize(mp.mpf)(top)
    for matrix, each in zip(weights[::-1], slopes[::-1], strict=True):
        gradient = (gradient * each) @ matrix
    return [float(mp.log10(mp.norm(list(each.flat)))) for each in (h, gradient)]


@pytest.mark.parametrize(
    ("name", "std"),
    [(name, 1e-3) for name in EXACT] + [(name, 100) for name in ("identity", "relu", "leaky_relu")],
)
def test_beyond_float64(name, std):
    random = np.random.default_rng(3)
    weights = list(std * (random.normal(size=(200, 6, 6)) + 0.5))
    inputs, top = random.normal(size=(2, 1, 6))
    inputs = np.abs(inputs)
    seen = flow(weights, ACTIVATIONS[name], inputs, top)
    signal, gradient = exact_log10_sizes(weights, name, inputs, top)
    assert 308 < abs(gradient) < 1000
    assert (seen.log10_signal[-1], seen.log10_gradient[0]) == pytest.approx(
        (signal, gradient), abs=1e-6
    )


@pytest.mark.parametrize("name", ["sigmoid", "tanh"])
def test_a_saturated_unit_has_a_tiny_slope_and_not_a_zero_one(name):
    weights, ends = [np.full((2, 2), 500.0)] * 20, np.ones((1, 2))
    seen = flow(weights, ACTIVATIONS[name], ends, ends)
    assert seen.log10_gradient[0] == pytest.approx(exact_log10_sizes(weights, name, ends, ends)[1])
