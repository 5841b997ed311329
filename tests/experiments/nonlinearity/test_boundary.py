import numpy as np
import pytest

from mlp_lab.experiments.basics.forward import EXPERIMENT as FORWARD
from mlp_lab.experiments.nonlinearity.boundary import EXPERIMENT as BOUNDARY


@pytest.mark.parametrize("dataset", ["circles", "xor", "spiral", "moons", "checkerboard", "blobs"])
def test_defaults_solve_every_puzzle_on_most_seeds(dataset):
    assert (
        np.median([BOUNDARY(dataset=dataset, seed=seed).test_accuracy for seed in range(3)]) > 0.9
    )


@pytest.mark.parametrize("units", [(1, 1, 0), (1e6, 1e-4, 3e9)])
def test_the_network_takes_raw_inputs_and_the_grid_is_its_output(units):
    wide, tall, offset = units
    inputs = [[offset + wide * a, tall * b] for a in (0, 1) for b in (0, 1)]
    result = BOUNDARY(
        dataset={"inputs": inputs, "labels": [0, 1, 1, 0]}, test_share=0, resolution=5
    )
    assert (result.train_accuracy, result.test_accuracy) == (1, None)
    grid = result.grid
    places = [[x, y] for y in grid.y for x in grid.x]
    logits = np.reshape(FORWARD(network=result.network, inputs=places).outputs, (5, 5))
    np.testing.assert_allclose(grid.probability, 1 / (1 + np.exp(-logits)), atol=1e-9)


def test_three_classes_and_a_constant_column():
    points = {"inputs": [[x, 0.1] for x in range(9)], "labels": [0, 0, 0, 2, 2, 2, 1, 1, 1]}
    result = BOUNDARY(dataset=points, test_share=0, resolution=3)
    assert result.train_accuracy == 1
    assert result.grid.classes[1] == [0, 2, 1]


def test_blowing_up_is_a_result(client):
    reply = client.post("/api/v1/boundary", json={"optimizer": "sgd", "learning_rate": 1e4}).json()
    assert reply["status"] == "diverged"
    assert reply["step"] >= 1
    assert np.isfinite(reply["grid"]["probability"]).all()


def test_randomness_comes_from_the_seed():
    first, again, other = (BOUNDARY(seed=seed, epochs=3, drop=0.2) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "adamw", "weight_decay": 0.01, "drop": 0.1, "init": {"scheme": "he"}},
        {"optimizer": "momentum", "l1": 1e-4, "l2": 1e-4, "dataset": "xor"},
        {"dataset": {"inputs": [[0, 0], [1, 0], [0, 1]] * 4, "labels": [0, 1, 2] * 4}},
    ],
)
def test_pytorch_script_also_solves_it(run_script, settings):
    assert BOUNDARY(**settings, epochs=60).test_accuracy > 0.9
    assert run_script("boundary", **settings, epochs=60)["right"].mean() > 0.9
