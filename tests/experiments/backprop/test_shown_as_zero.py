"""Where wx + b is zero by hand, the unit is off, whatever binary rounding makes of the sum."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mlp_lab.experiments.backprop.backprop_steps import EXPERIMENT as BACKPROP
from mlp_lab.experiments.backprop.chain_rule import EXPERIMENT as CHAIN_RULE
from mlp_lab.experiments.basics.one_unit import EXPERIMENT as ONE_UNIT

TENTHS = st.integers(-40, 40)


@given(TENTHS, TENTHS)
@example(11, 30)
def test_the_unit_is_off_on_its_threshold(w, x):
    settings = {"w": w / 10, "x": x / 10, "b": -w * x / 100}
    assert ONE_UNIT(**settings).activation == 0
    assert CHAIN_RULE(**settings).gradient == 0
    result = BACKPROP(**settings)
    assert (result.values.z, result.values.b, result.activation_slope) == (0, settings["b"], 0)
    assert result.gradients.w == pytest.approx(0.1 * settings["w"])  # the penalty's alone


@pytest.mark.slow
@pytest.mark.parametrize(("w", "x", "b"), [(1.1, 3, -3.3), (0.1, 0.7, -0.07), (-2.3, 1.7, 3.91)])
def test_the_scripts_agree(run_script, w, x, b):
    assert run_script("backprop-steps", w=w, x=x, b=b)["gradients"]["w"] == pytest.approx(0.1 * w)
    assert run_script("chain-rule", w=w, x=x, b=b)["gradient"] == 0
    assert run_script("one-unit", w=w, x=x, b=b)["z"].item() == 0
