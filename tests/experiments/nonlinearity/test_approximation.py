from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.experiments.nonlinearity.approximation import EXPERIMENT

SEEDS = range(3)
trained = cache(EXPERIMENT.__call__)


def height(polyline, x):
    return np.interp(x, polyline.x, polyline.y)


def test_a_vee_by_hand():
    # |x| = 1 − max(0, x + 1) + 2 max(0, x) from −1 to 1
    knots = [[-1, 1], [0, 0], [1, 1]]
    copy = EXPERIMENT(curve="drawn", drawn=[1, 0, 1], knots=knots, train=False).by_hand
    hidden, output = copy.network.layers
    assert (hidden.bias, output.weights, output.bias) == ([1, 0], [[-1, 2]], [1])
    assert copy.gap < 1e-12
    assert copy.gap_outside is None


@given(st.lists(st.floats(-2, 2), min_size=2, max_size=41))
def test_hinges_copy_any_drawing_exactly(heights):
    knots = np.column_stack([np.linspace(-1, 1, len(heights)), heights]).tolist()
    copy = EXPERIMENT(curve="drawn", drawn=heights, knots=knots, train=False).by_hand
    assert copy.width == len(heights) - 1
    assert copy.gap < 1e-9


def test_even_knots_meet_the_bound_for_straight_pieces():
    # A piece of length d strays by at most d² max|f″| / 8.
    result = EXPERIMENT(epochs=0)
    for fit, gap in zip(result.fits, result.even_gaps, strict=True):
        assert gap <= (2 / fit.width) ** 2 * (1.5 * np.pi) ** 2 / 8
    assert result.even_gaps == sorted(result.even_gaps, reverse=True)


def test_the_units_add_up_to_the_output():
    result, x = EXPERIMENT(epochs=30, spread=False), np.linspace(-2, 2, 101)
    for copy in [result.by_hand, *result.fits]:
        total = copy.network.layers[1].bias[0] + sum(height(unit, x) for unit in copy.units)
        assert total == pytest.approx(height(copy.output, x), abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_width_helps_inside_the_range_and_not_outside(seed):
    fits = trained(seed=seed).fits
    assert fits[-1].gap < 0.06 < fits[1].gap < fits[0].gap
    assert fits[-1].gap_outside > 2


@pytest.mark.parametrize("seed", SEEDS)
def test_a_jump_leaves_half_of_itself(seed):
    result = EXPERIMENT(curve="step", seed=seed, epochs=400)
    assert min(copy.gap for copy in [result.by_hand, *result.fits]) > 0.8 - 1e-6


@pytest.mark.parametrize("seed", SEEDS)
def test_training_misses_a_ripple_that_its_units_could_copy(seed):
    result = EXPERIMENT(curve="ripple", seed=seed)
    assert result.even_gaps[-1] < 0.05
    assert result.fits[-1].gap > 0.5


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_start_does_worse(seed):
    assert EXPERIMENT(seed=seed, spread=False).fits[-1].gap > 2 * trained(seed=seed).fits[-1].gap


def test_a_blow_up_is_a_result():
    assert EXPERIMENT(learning_rate=1e30).status == "diverged"


def test_knots_out_of_order_are_refused(client):
    response = client.post("/api/v1/approximation", json={"knots": [[1, 0], [0, 0]]})
    assert response.status_code == 422
    assert "knots" in response.json()["detail"]


@pytest.mark.slow
@pytest.mark.parametrize("curve", ["wave", "bump", "ripple", "step", "drawn"])
def test_pytorch_agrees_by_hand(run_script, curve):
    script = run_script("approximation", curve=curve, train=False)
    assert script["by_hand"] == pytest.approx(EXPERIMENT(curve=curve, train=False).by_hand.gap)


@pytest.mark.slow
def test_pytorch_also_fits_better_with_more_units(run_script):
    fitted = run_script("approximation")["fitted"]
    assert fitted[64] < 0.1 < fitted[4] < fitted[2]
