import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.experiments.backprop.backprop import EXPERIMENT as BACKPROP
from mlp_lab.experiments.basics.forward import EXPERIMENT as FORWARD


def test_the_example_is_the_one_unit_network():
    assert FORWARD().model_dump() == {
        "outputs": [[11]],
        "layers": [
            {"preactivations": [[5]], "activations": [[5]]},
            {"preactivations": [[11]], "activations": [[11]]},
        ],
        "parameter_count": 4,
    }


def test_backprop_example_by_hand():
    # h = (1.5, 1), y = 0.5, target 1: L = 0.25 and ∂L/∂y = −1, so δ = (−1, 1).
    assert BACKPROP().model_dump() == {
        "loss": 0.25,
        "gradients": [
            {"weights": [[-1, -2], [1, 2]], "bias": [-1, 1]},
            {"weights": [[-1.5, -1]], "bias": [-1]},
        ],
    }


@given(st.floats(0, 10))
def test_l2_charges_for_weights_and_not_biases(l2):
    result = BACKPROP(l2=l2)
    assert result.loss == pytest.approx(0.25 + l2 / 2 * (0.25 + 0.0625 + 0.25 + 1 + 2))
    assert result.gradients[0].bias == [-1, 1]


@pytest.mark.parametrize("loss", ["mse", "binary_cross_entropy", "cross_entropy"])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_pytorch_scripts_give_the_same_numbers(run_script, activation, loss):
    random = np.random.default_rng(0)
    layers = [
        {
            "weights": random.normal(size=shape).tolist(),
            "bias": [0.1] * shape[0],
            "activation": name,
        }
        for shape, name in [((4, 2), activation), ((3, 4), "identity")]
    ]
    data = {"network": {"layers": layers}, "inputs": random.normal(size=(2, 2)).tolist()}
    targets = [2, 0] if loss == "cross_entropy" else random.random((2, 3)).tolist()
    outputs = run_script("forward", **data)["outputs"].detach()
    np.testing.assert_allclose(FORWARD(**data).outputs, outputs, atol=1e-9)

    settings = {**data, "targets": targets, "loss": loss, "l2": 0.3}
    ours, theirs = BACKPROP(**settings), run_script("backprop", **settings)
    assert ours.loss == pytest.approx(theirs["loss"].item(), abs=1e-9)
    np.testing.assert_allclose(ours.gradients[0].weights, theirs["model"][0].weight.grad, atol=1e-9)
