import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.experiments.depth.symmetry import EXPERIMENT as SYMMETRY

SEEDS = range(4)
PILE = [0.5, 0.5]


@pytest.mark.parametrize("seed", SEEDS)
def test_equal_units_move_but_stay_equal_and_draw_a_line(seed):
    result = SYMMETRY(seed=seed)
    assert result.groups == [[0, 1, 2, 3]]
    assert result.largest_gap == 0
    assert np.linalg.norm(np.subtract(result.paths[0][-1], PILE)) > 1
    assert result.test_accuracy < 0.75


@pytest.mark.parametrize("seed", SEEDS)
def test_each_unit_pulled_away_adds_a_kind(seed):
    two = SYMMETRY(seed=seed, incoming=[PILE, PILE, PILE, [-1, 0.5]])
    three = SYMMETRY(seed=seed, incoming=[PILE, PILE, [0.5, -1], [-1, 0.5]])
    assert (two.groups, three.groups) == ([[0, 1, 2], [3]], [[0, 1], [2], [3]])
    assert two.test_accuracy < 0.9 < three.test_accuracy


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("settings", [{"jitter": 0.01}, {"drop": 0.1}])
def test_randomness_parts_them(seed, settings):
    result = SYMMETRY(seed=seed, **settings)
    assert len(result.groups) == 4
    assert result.test_accuracy > 0.9


@pytest.mark.parametrize("seed", SEEDS)
def test_from_zero_no_weight_moves(seed):
    result = SYMMETRY(seed=seed, incoming=[[0, 0]] * 4, outgoing=0)
    assert not result.network.build().weights.any()


@given(st.sampled_from(list(ACTIVATIONS)), st.lists(st.floats(-2, 2), min_size=3, max_size=3))
def test_copies_stay_copies_whatever_their_weights(activation, weights):
    result = SYMMETRY(
        activation=activation, incoming=[weights[:2]] * 4, outgoing=weights[2], epochs=10
    )
    assert len(result.groups) == 1


def test_a_blow_up_is_a_result():
    result = SYMMETRY(learning_rate=1e30)
    assert (result.status, result.step, result.network) == ("diverged", 1, result.start)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"jitter": 0.5, "seed": 2, "dataset": "xor"}])
def test_script_matches(run_script, settings):
    script, result = run_script("symmetry", **settings), SYMMETRY(**settings)
    weights = np.array(result.network.layers[0].weights)
    assert script["hidden"].weight.detach().numpy() == pytest.approx(weights, abs=1e-6)
    assert script["accuracy"] == pytest.approx(result.test_accuracy)


@pytest.mark.slow
def test_dropout_parts_them_in_pytorch_too(run_script):
    script = run_script("symmetry", drop=0.1)
    assert len(script["hidden"].weight.unique(dim=0)) == 4
    assert script["accuracy"] > 0.9
