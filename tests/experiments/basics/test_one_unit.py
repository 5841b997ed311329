import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.experiments.basics.one_unit import EXPERIMENT as ONE_UNIT

NUMBERS = st.integers(-400, 400).map(lambda hundredths: hundredths / 100)


def test_the_example_matches_the_hand_calculation():
    result = ONE_UNIT()
    assert (result.preactivation, result.activation, result.output) == (5, 5, 11)
    assert (result.threshold, result.slope, result.intercept) == (0.5, 4, -1)
    assert result.parameter_count == 4
    assert [row.output for row in result.table] == [1, 1, 3, 7]


@pytest.mark.parametrize(("x", "with_relu", "without"), [(3, 11, 11), (0, 1, -1)])
def test_leaving_out_the_relu_matters_only_where_the_unit_is_off(x, with_relu, without):
    result = ONE_UNIT(x=x)
    assert (result.output, result.identity_output) == (with_relu, without)


def test_the_suggested_changes_do_what_they_say():
    assert ONE_UNIT(b=-4).threshold == 2
    assert ONE_UNIT(c=3).threshold == ONE_UNIT().threshold
    assert [row.activation for row in ONE_UNIT(w=-2, x=-2).table] == [1, 0, 0, 0]
    assert [row.output for row in ONE_UNIT(v=-1, c=4).table] == [4, 4, 3, 1]


@given(x=NUMBERS, w=NUMBERS, b=NUMBERS, v=NUMBERS, c=NUMBERS)
def test_the_graph_is_straight_between_corners_with_at_most_one_bend(x, w, b, v, c):
    result = ONE_UNIT(x=x, w=w, b=b, v=v, c=c)
    assert result.output == pytest.approx(v * max(0, w * x + b) + c)
    assert len(result.corners) == (3 if w else 2)
    left = max((row for row in result.corners if row.x <= x), key=lambda row: row.x)
    right = min((row for row in result.corners if row.x > x), key=lambda row: row.x)
    drawn = left.output + (right.output - left.output) * (x - left.x) / (right.x - left.x)
    assert drawn == pytest.approx(result.output, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"x": 0}, {"x": -1.3, "w": -0.7, "v": -3, "c": 0.1}])
def test_pytorch_agrees(run_script, settings):
    result, script = ONE_UNIT(**settings), run_script("one-unit", **settings)
    expected = [result.preactivation, result.activation, result.output]
    assert [script[name].item() for name in "zhy"] == pytest.approx(expected, abs=1e-9)
