"""The three things to keep, in the states that the closing page links to."""

import pytest

from mlp_lab.experiments.depth.gradient_norms import EXPERIMENT as GRADIENT_NORMS
from mlp_lab.experiments.nonlinearity.collapse import EXPERIMENT as COLLAPSE


@pytest.mark.parametrize("seed", range(4))
def test_five_layers_multiply_out_to_one_until_a_relu_parts_them(seed):
    assert COLLAPSE(hidden=[3, 3, 3, 3], train=False, seed=seed).largest_difference < 1e-9
    assert COLLAPSE(activation="relu", train=False, seed=seed).largest_difference > 0.1


@pytest.mark.parametrize("seed", range(3))
def test_the_starting_scale_decides_what_reaches_the_first_layer(seed):
    starts = [{"scheme": "normal", "std": 0.01}, {"scheme": "he"}, {"scheme": "normal", "std": 1}]
    small, he, large = (
        GRADIENT_NORMS(activation="relu", init=init, seed=seed).log10_ratio for init in starts
    )
    assert small < -20
    assert abs(he) < 1
    assert large > 15
