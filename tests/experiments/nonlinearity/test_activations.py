import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.experiments.nonlinearity.activations import EXPERIMENT


@given(st.floats(-1000, 1000))
def test_the_sigmoid_passes_on_a_quarter_at_most(z):
    result = EXPERIMENT(z=z)
    assert 0 <= result.slope <= 0.25 == result.steepest
    assert 0 <= result.nudged[1] - result.nudged[0] <= 0.25


@pytest.mark.parametrize(
    ("activation", "z", "slope"),
    [
        ("sigmoid", 0, 0.25),
        ("tanh", 0, 1),
        ("tanh", 4, 1 / math.cosh(4) ** 2),
        ("relu", 5, 1),
        ("relu", -2, 0),
        ("leaky_relu", -2, 0.01),
    ],
)
def test_the_slopes_in_the_chapter(activation, z, slope):
    assert EXPERIMENT(activation=activation, z=z).slope == pytest.approx(slope)


def test_flat_stretches():
    # 1 / cosh²z falls below 0.02 at |z| = 2.644.
    assert EXPERIMENT(activation="tanh").flat == [[-6, -2.65], [2.65, 6]]
    assert EXPERIMENT(activation="relu").flat == [[-6, 0]]
    assert EXPERIMENT(activation="identity").flat == []


@pytest.mark.slow
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_pytorch_agrees(run_script, activation):
    script = run_script("activations", activation=activation, z=-0.7)
    result = EXPERIMENT(activation=activation, z=-0.7)
    assert [script["value"].item(), script["slope"].item()] == pytest.approx(
        [result.value, result.slope], abs=1e-9
    )
    curve, regular = result.curves[activation], np.abs(result.samples) != 1e-9
    assert script["values"].numpy() == pytest.approx(np.array(curve.values)[regular], abs=1e-6)
    assert script["slopes"].numpy() == pytest.approx(np.array(curve.slopes)[regular], abs=1e-6)
