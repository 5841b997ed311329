from base64 import b64decode
from functools import cache

import numpy as np
import pytest

from mlp_lab.data import fashion
from mlp_lab.experiments.generalization.negatives import EXPERIMENT, fade

run = cache(EXPERIMENT.__call__)
seeds = pytest.mark.parametrize("seed", range(3))


def bend(reader):
    return np.abs(np.diff(reader.scores, n=2)).max()


@seeds
def test_the_linear_model_falls_apart_and_the_mlp_gives_up_almost_nothing(seed):
    result, usual = run(seed=seed), run(inverted=0, seed=seed)
    assert usual.linear.original_accuracy > 0.8
    assert result.linear.test_accuracy < 0.35
    assert result.mlp.original_accuracy > usual.mlp.original_accuracy - 0.03
    assert result.mlp.negative_accuracy > 0.8
    assert bend(result.linear) < 1e-3 < 0.1 < bend(result.mlp)
    assert result.verdict.outcome == "holds"


@seeds
def test_without_the_nonlinearity_the_lines_are_straight(seed):
    result = run(activation="identity", seed=seed)
    assert bend(result.mlp) < 1e-3
    assert result.mlp.test_accuracy < 0.35
    assert result.verdict.outcome == "broken"


@seeds
def test_an_mlp_that_saw_no_negatives_fails_on_them(seed):
    result = run(inverted=0, seed=seed)
    assert result.mlp.negative_accuracy < 0.15
    assert result.verdict.outcome == "broken"


@pytest.mark.parametrize("inverted", [0, 0.2, 0.4, 0.9])
def test_no_linear_model_passes_the_ceiling(inverted):
    result = run(inverted=inverted, width=1, epochs=3)
    assert result.linear.test_accuracy <= result.linear_ceiling == 0.55
    assert np.bincount(fashion.load("test").labels).tolist() == [200] * 10


def test_every_image_is_the_same_gray_halfway_to_its_negative():
    pixels, result = np.float32([0, 0.25, 1]), run(seed=0)
    assert fade(pixels, 1).tolist() == fade(1 - pixels, 0).tolist() == [0.5, 0.25, -0.5]
    halfway = np.array(result.mlp.scores)[..., result.fades.index(0.5)]
    assert np.ptp(halfway, axis=0).max() == 0
    original, negative = result.followed.originals[0], result.followed.negatives[0]
    assert {a + b for a, b in zip(b64decode(original), b64decode(negative), strict=True)} == {255}


def test_blowing_up_is_a_result():
    result = run(learning_rate=1e30, width=2)
    assert (result.status, result.step, result.verdict.outcome) == ("diverged", 1, "unclear")


@pytest.mark.slow
def test_pytorch_agrees(run_script):
    accuracy, result = run_script("negatives")["accuracy"], run(seed=0)
    for name in ("linear", "mlp"):
        assert np.mean(accuracy[name]) == pytest.approx(
            getattr(result, name).test_accuracy, abs=0.005
        )
