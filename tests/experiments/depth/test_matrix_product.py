import math
from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.experiments.depth.matrix_product import EXPERIMENT as PRODUCT

SEEDS = range(5)


def final(**settings):
    return PRODUCT(**settings).log10_median[-1]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_scale_tips_the_product_from_exploding_to_vanishing(seed):
    assert 22 < final(seed=seed) < 27
    assert final(seed=seed, scale=0.3) < -20
    assert abs(final(seed=seed, scale=0.57)) < 3
    assert final(seed=seed, scale=0.63) - final(seed=seed, scale=0.57) > 4
    assert final(seed=seed, scale=0.5) < -3
    assert final(seed=seed) - final(seed=seed, scale=0.5) == pytest.approx(30.103, abs=1e-3)


@pytest.mark.parametrize("seed", SEEDS)
def test_wider_layers_balance_at_a_smaller_scale(seed):
    assert final(seed=seed, scale=0.57, size=16) > 20
    assert abs(final(seed=seed, scale=0.25, size=16)) < 3
    wide = PRODUCT(seed=seed, size=64, depth=400, trials=1)
    assert wide.balanced_scale == pytest.approx(1 / 8, rel=0.03)


def test_growth_is_the_lyapunov_exponent():
    """For n × n standard normal matrices that is (ln 2 + ψ(n/2))/2, and ψ(2) = 1 − γ."""
    exact = math.exp((math.log(2) + 1 - np.euler_gamma) / 2)
    assert PRODUCT(depth=500, trials=25).growth == pytest.approx(exact, rel=0.015)


@given(st.integers(1, 4), st.integers(1, 30), st.floats(0.01, 100), st.integers(0, 99))
def test_the_matrices_shown_multiply_to_the_product_shown(size, depth, scale, seed):
    result = PRODUCT(size=size, depth=depth, scale=scale, seed=seed, trials=2)
    product = reduce(np.matmul, np.array(result.matrices))
    assert product / 10.0 ** result.exponents[-1] == pytest.approx(
        np.array(result.products[-1]), abs=1e-4
    )
    assert np.log10(np.linalg.norm(product)) == pytest.approx(result.log10_norms[0][-1], abs=1e-6)


def test_sizes_beyond_float64_are_still_measured():
    assert final(depth=500, scale=1e6) - final(depth=500, scale=1e-6) == pytest.approx(6000)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"scale": 1e-6, "size": 7, "trials": 4, "seed": 3}])
def test_script_matches(run_script, settings):
    script = run_script("matrix-product", **settings)
    assert script["log10_median"] == pytest.approx(final(**settings), abs=1e-6)
