import pytest

from mlp_lab.experiments.basics.dense_layer import EXPERIMENT as DENSE_LAYER


@pytest.mark.parametrize(
    ("hidden", "weights", "biases"),
    [([], 2, 1), ([3], 9, 4), ([5], 15, 6), ([4, 4], 28, 9), ([3, 3, 3], 27, 10)],
)
def test_parameters_are_counted(hidden, weights, biases):
    result = DENSE_LAYER(hidden=hidden)
    assert result.widths == [2, *hidden, 1]
    assert (result.weight_count, result.bias_count) == (weights, biases)
    assert result.parameter_count == weights + biases


@pytest.mark.parametrize("seed", range(5))
def test_a_row_is_one_unit(seed):
    before = DENSE_LAYER(seed=seed).layers[0]
    by_hand = [w1 * 1 + w2 * 2 + b for (w1, w2), b in zip(before.weights, before.bias, strict=True)]
    assert before.preactivations == pytest.approx(by_hand)
    after = DENSE_LAYER(seed=seed, edits=[[0, 1, 0, 5], [0, 1, "bias", 7]]).layers[0]
    by_hand[1] = 5 * 1 + before.weights[1][1] * 2 + 7
    assert after.preactivations == pytest.approx(by_hand)


def test_a_weight_of_zero_is_still_a_parameter():
    result = DENSE_LAYER(edits=[[0, 0, 1, 0]])
    assert result.layers[0].weights[0][1] == 0
    assert result.parameter_count == 13


@pytest.mark.parametrize("seed", range(5))
def test_a_new_unit_adds_a_row_and_a_column_and_leaves_the_rest(seed):
    narrow, wide = (DENSE_LAYER(hidden=[units], seed=seed).layers for units in (3, 4))
    assert wide[0].weights[:3] == narrow[0].weights
    assert wide[1].weights[0][:3] == narrow[1].weights[0]


def test_one_architecture_computes_many_functions():
    assert len({DENSE_LAYER(seed=seed).output for seed in range(5)}) == 5


@pytest.mark.parametrize("edit", [[2, 0, 0, 1], [0, 3, 0, 1], [0, 0, 2, 1], [1, 1, "bias", 1]])
def test_an_edit_outside_the_network_is_refused(client, edit):
    response = client.post("/api/v1/dense-layer", json={"edits": [edit]})
    assert response.status_code == 422
    assert "edits[0]" in response.json()["detail"]
    assert "2-3-1" in response.json()["detail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [{}, {"hidden": []}, {"hidden": [5, 2, 4], "activation": "gelu", "edits": [[1, 1, 4, 3]]}],
)
def test_pytorch_agrees(run_script, settings):
    result, script = DENSE_LAYER(**settings), run_script("dense-layer", **settings)
    assert script["y"].item() == pytest.approx(result.output, abs=1e-9)
    assert script["parameter_count"] == result.parameter_count
