import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.experiments.dropout.thinned_network import EXPERIMENT as THINNED

SEEDS = range(5)


def masks(result):
    """Shape (steps, examples, layers, units)."""
    return np.array([[each.masks for each in step] for step in result.training])


@pytest.mark.parametrize("seed", SEEDS)
def test_masks_are_fresh_for_each_example_and_step(seed):
    result = THINNED(seed=seed)
    assert len(np.unique(masks(result).reshape(12, -1), axis=0)) >= 11
    assert len({step[0].output for step in result.training}) > 2


@pytest.mark.parametrize(("drop", "factor"), [(0.2, 1.25), (0.5, 2), (0.75, 4), (0.9, 10)])
def test_survivors_are_scaled_and_test_time_is_untouched(drop, factor):
    results = [THINNED(drop=drop, seed=seed) for seed in SEEDS]
    assert np.mean([each.dropped_share for each in results]) == pytest.approx(drop, abs=0.06)
    for seed, result in enumerate(results):
        assert np.unique(masks(result)) == pytest.approx([0, factor])
        assert result.test == THINNED(drop=0, seed=seed).training[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_dropping_nearly_all_often_cuts_every_path(seed):
    has_path = masks(THINNED(drop=0.9, seed=seed)).any(axis=-1).all(axis=-1)
    assert has_path.mean() < 0.5


@given(st.floats(0, 0.6), st.integers(0, 99))
def test_the_gradient_reaches_only_weights_between_survivors(drop, seed):
    for step in THINNED(drop=drop, seed=seed).training:
        for each in step:
            first, second = np.count_nonzero(each.masks, axis=1)
            between = 2 * first + first * second + second
            assert each.weights_reached == (between if first and second else 0)


@given(st.integers(0, 3), st.integers(0, 2), st.integers(0, 1), st.integers(0, 4))
def test_a_flip_changes_one_unit_of_one_pass(step, example, layer, unit):
    flip = {"step": step, "example": example, "layer": layer, "unit": unit}
    expected = masks(THINNED())
    expected[step, example, layer, unit] = 2 - expected[step, example, layer, unit]
    assert (masks(THINNED(flips=[flip])) == expected).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [{}, {"drop": 0.2, "flips": [{"step": 1, "example": 0, "layer": 1, "unit": 2}]}]
)
def test_script_matches(run_script, settings):
    script, result = run_script("thinned-network", **settings), THINNED(**settings)
    outputs = np.array([[each.output for each in step] for step in result.training])
    assert np.array(script["outputs"]) == pytest.approx(outputs, abs=1e-6)
    assert script["test_outputs"] == pytest.approx([each.output for each in result.test], abs=1e-6)
