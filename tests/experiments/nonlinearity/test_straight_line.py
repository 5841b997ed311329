import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mlp_lab.experiments.nonlinearity.straight_line import EXPERIMENT

SEEDS = range(4)
places = st.lists(st.integers(-60, 60).map(lambda tenths: tenths / 10), min_size=2, max_size=2)


def is_monotonic(rows):
    moves = np.diff(rows)
    return ((moves >= 0).all(axis=1) | (moves <= 0).all(axis=1)).all()


@given(places, places)
def test_any_line_is_monotonic_in_each_input_and_calls_its_left_blue(start, end):
    assume(start != end)
    result = EXPERIMENT(line=[start, end], train=False)
    probability = np.array(result.line.grid.probability)
    assert is_monotonic(probability)
    assert is_monotonic(probability.T)
    (dx, dy), (x, y) = np.subtract(end, start), (np.array(result.points.inputs) - start).T
    left, clear = dx * y - dy * x > 0, np.abs(dx * y - dy * x) > 1e-9
    assert ((left == result.points.labels) == result.line.right)[clear].all()
    assert result.mlp is None


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("dataset", "ceiling"), [("checkerboard", 0.67), ("xor", 0.8)])
def test_no_line_solves_a_board_and_the_mlp_does(dataset, ceiling, seed):
    result = EXPERIMENT(dataset=dataset, seed=seed)
    assert result.line.accuracy <= result.best_line_accuracy < ceiling
    assert result.mlp.accuracy > 0.97


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mlp_changes_its_mind_at_every_square_of_the_walk(seed):
    grid = EXPERIMENT(seed=seed).mlp.grid
    walk = np.array(grid.probability[grid.y.index(1.25)])[np.abs(grid.x) <= 5]
    assert np.diff(walk > 0.5).sum() == 3


@pytest.mark.parametrize("seed", SEEDS)
def test_a_line_is_enough_for_two_blobs(seed):
    result = EXPERIMENT(dataset="blobs", line=[[-3, 3], [3, -3]], train=False, seed=seed)
    assert result.line.accuracy > 0.98


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("wide", [{}, {"hidden": [256, 256], "epochs": 20, "learning_rate": 0.001}])
def test_without_an_activation_the_mlp_is_a_line(wide, seed):
    result = EXPERIMENT(activation="identity", seed=seed, **wide)
    assert is_monotonic(result.mlp.grid.probability)
    assert result.mlp.accuracy <= result.best_line_accuracy


def test_a_blow_up_is_a_result():
    result = EXPERIMENT(learning_rate=1e30)
    assert (result.status, result.step) == ("diverged", 1)


def test_one_point_is_not_a_line(client):
    response = client.post("/api/v1/straight-line", json={"line": [[1, 1], [1, 1]]})
    assert response.status_code == 422
    assert "line" in response.json()["detail"]


@pytest.mark.slow
def test_pytorch_agrees(run_script):
    settings = {"line": [[-1, -4], [2, 5]], "seed": 1}
    script = run_script("straight-line", **settings)
    assert script["line_accuracy"] == pytest.approx(EXPERIMENT(**settings).line.accuracy, abs=1e-6)
    assert script["mlp_accuracy"] > 0.95
