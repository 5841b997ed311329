import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.experiments.backprop.chain_rule import EXPERIMENT as CHAIN_RULE

NUMBERS = st.floats(-4, 4)


def test_the_example_matches_the_hand_calculation():
    result = CHAIN_RULE()
    assert [link.value for link in result.links] == [2, 5, 5, 11, 4]
    assert [link.change for link in result.links] == pytest.approx([0.1, 0.3, 0.3, 0.6, 2.76])
    assert [link.slope for link in result.links] == [None, 3, 1, 2, 4]
    assert (result.ratio, result.gradient) == pytest.approx((27.6, 24))
    assert CHAIN_RULE(nudge=-0.1).links[-1].change == pytest.approx(1.4**2 - 4)


def test_a_tiny_nudge_measures_the_slopes():
    ratios = [link.ratio for link in CHAIN_RULE(nudge=0.001).links[1:]]
    assert ratios == pytest.approx([3, 1, 2, 4], abs=0.01)


def test_a_unit_that_is_off_stops_the_nudge():
    result = CHAIN_RULE(x=-1)
    assert [link.change for link in result.links] == pytest.approx([0.1, -0.1, 0, 0, 0])
    assert result.gradient == 0


@pytest.mark.parametrize("settings", [{}, {"nudge": 0.001}, {"nudge": -0.15}, {"x": -1}, {"v": -9}])
def test_each_curve_holds_its_link_before_and_after_the_nudge(settings):
    result = CHAIN_RULE(**settings)
    assert result.reach / 6 < max(abs(link.change) for link in result.links) < 2 * result.reach
    for cause, link in pairwise(result.links):
        ends = np.interp([cause.value, cause.value + cause.change], *np.transpose(link.curve))
        expected = [link.value, link.value + link.change]
        assert ends == pytest.approx(expected, abs=1e-9)


def test_no_nudge_gives_no_ratio():
    result = CHAIN_RULE(nudge=0)
    assert {result.ratio, *(link.ratio for link in result.links)} == {None}


@given(x=NUMBERS, target=NUMBERS, w=NUMBERS, b=NUMBERS, v=NUMBERS, c=NUMBERS)
def test_slopes_multiply_to_the_gradient(**settings):
    result = CHAIN_RULE(**settings)
    assert math.prod(link.slope for link in result.links[1:]) == pytest.approx(result.gradient)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"x": -1}, {"x": -2, "w": -1.5, "nudge": -0.03}])
def test_pytorch_agrees(run_script, settings):
    result, script = CHAIN_RULE(**settings), run_script("chain-rule", **settings)
    assert script["gradient"] == pytest.approx(result.gradient, abs=1e-9)
    assert script["change"] == pytest.approx(result.links[-1].change, abs=1e-9)
