import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.engine.analysis.affine import multiply_out
from mlp_lab.engine.network import Network
from mlp_lab.experiments.nonlinearity.collapse import EXPERIMENT

SEEDS = range(7)


def test_multiplying_out_by_hand():
    # 3(x + 2y + 1) − 4 = 3x + 6y − 1
    network = Network.by_hand([([[1, 2]], [1], "identity"), ([[3]], [-4], "identity")])
    assert multiply_out(network).parameters.tolist() == [3, 6, -1]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.integers(0, 1000))
def test_any_affine_stack_is_its_product_and_no_wider_than_its_narrowest_layer(hidden, seed):
    result = EXPERIMENT(hidden=hidden, seed=seed, train=False)
    assert result.largest_difference < 1e-12
    assert result.stack.point == pytest.approx(result.single.point, abs=1e-12)
    assert result.rank <= min(2, *hidden)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_relu_bends_the_lines(seed):
    result = EXPERIMENT(activation="relu", seed=seed, train=False)
    assert result.largest_difference > 0.1
    assert np.abs(np.diff(result.stack.grid, 2, axis=1)).max() > 0.005
    assert np.abs(np.diff(result.single.grid, 2, axis=1)).max() < 0.0003


@pytest.mark.parametrize("seed", SEEDS)
def test_one_unit_crushes_the_plane_to_a_line_and_training_cannot_undo_it(seed):
    result = EXPERIMENT(hidden=[4, 1, 4], seed=seed)
    assert result.rank == 1
    assert min(result.race.stack) >= 1 - 1e-9  # One of two outputs of variance 2 is lost.
    assert result.race.single[-1] < 0.01


@pytest.mark.parametrize("seed", SEEDS)
def test_from_the_same_start_the_stack_gets_ahead_or_blows_up(seed):
    race = EXPERIMENT(seed=seed).race
    assert race.stack[0] == pytest.approx(race.single[0])
    assert race.stack[-1] < race.single[-1] / 100
    bigger = EXPERIMENT(seed=seed, learning_rate=0.7)
    assert bigger.status == "diverged"
    assert len(bigger.race.stack) == bigger.step
    assert bigger.race.single[-1] < 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [{}, {"activation": "tanh", "hidden": [4, 1], "point": [-1, 2]}]
)
def test_pytorch_agrees(run_script, settings):
    script, result = run_script("collapse", steps=20, **settings), EXPERIMENT(steps=20, **settings)
    assert np.allclose(script["weights"].tolist(), result.product.layers[0].weights, atol=1e-9)
    assert np.allclose(script["bias"].tolist(), result.product.layers[0].bias, atol=1e-9)
    assert script["difference"] == pytest.approx(result.largest_difference, abs=1e-9)
    assert script["rank"] == result.rank
    expected = {"stack": result.race.stack[-1], "single": result.race.single[-1]}
    assert script["losses"] == pytest.approx(expected, rel=1e-6)
