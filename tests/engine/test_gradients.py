"""Gradients against a step worked by hand, and against finite differences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.epochs import train
from mlp_lab.engine.losses import LOSSES
from mlp_lab.engine.network import Network
from mlp_lab.engine.penalties import Penalty
from mlp_lab.engine.propagation import backward, forward, predict
from mlp_lab.engine.training import Recipe, Run


def test_a_step_worked_by_hand():
    # x = 3: z = 2·3 − 1 = 5, h = 5, y = 2·5 + 1 = 11. With target 10, L = 1 and ∂L/∂y = 2.
    # ∂L/∂v = 2·5 = 10, ∂L/∂c = 2, ∂L/∂z = 2·2 = 4, ∂L/∂w = 4·3 = 12, ∂L/∂b = 4.
    network = Network.by_hand([([[2]], [-1], "relu"), ([[2]], [1], "identity")])
    run = Run.start(network, "sgd")
    train(run, Recipe("mse", learning_rate=0.01), np.array([[3.0]]), np.array([[10.0]]))
    w, v, b, c = run.network.parameters
    assert (w, b, v, c) == pytest.approx((2 - 0.12, -1 - 0.04, 2 - 0.1, 1 - 0.02), abs=1e-15)
    assert network.parameters.tolist() == [2, 2, -1, 1]


@given(
    layers=st.lists(
        st.tuples(st.integers(1, 4), st.sampled_from(list(ACTIVATIONS))), min_size=1, max_size=4
    ),
    loss=st.sampled_from(list(LOSSES)),
    examples=st.integers(1, 5),
    seed=st.integers(0, 1000),
)
def test_finite_differences(layers, loss, examples, seed):
    widths, activations = zip(*layers, strict=True)
    architecture, random = (
        Architecture.dense((2, *widths), activations),
        np.random.default_rng(seed),
    )
    network = Network(architecture, random.normal(size=architecture.parameter_count))
    inputs, targets = random.normal(size=(examples, 2)), random.random((examples, widths[-1]))
    if loss == "cross_entropy":
        targets = targets.argmax(axis=1)
    penalty, gradient = Penalty(l1=0.01, l2=0.1), network.astype(np.float64)
    trace = forward(network, inputs)
    backward(network, trace, LOSSES[loss].gradient(trace.outputs, targets), gradient)
    penalty.add_gradient(network, gradient)

    def total(nudges):
        nudged = network.like(network.parameters + nudges)  # a stack, one for each parameter
        return LOSSES[loss].value(predict(nudged, inputs), targets) + penalty.value(nudged)

    nudges = 1e-6 * np.eye(architecture.parameter_count)
    estimate = (total(nudges) - total(-nudges)) / 2e-6
    np.testing.assert_allclose(gradient.parameters, estimate, rtol=1e-5, atol=1e-7)
