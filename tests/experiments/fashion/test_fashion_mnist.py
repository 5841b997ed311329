import json
from base64 import b64decode
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix
from threadpoolctl import threadpool_info, threadpool_limits

from mlp_lab.data import fashion
from mlp_lab.engine.epochs import train
from mlp_lab.experiments.contract.cost import LIMIT
from mlp_lab.experiments.fashion.fashion_mnist import (
    EXPERIMENT,
    PRESETS,
    FashionPreview,
    FashionRequest,
)
from mlp_lab.experiments.fashion.guesses import favorites, guesses
from mlp_lab.experiments.fashion.image_fit import FashionSettings, ImageFit
from mlp_lab.progress import Progress
from mlp_lab.scheduling import compute

TROUSER, SHIRT, BOOT = map(fashion.CLASSES.index, ["Trouser", "Shirt", "Ankle boot"])
seeds = pytest.mark.parametrize("seed", range(3))


@cache
def trained(preset, seed, **changes):
    return EXPERIMENT(preset=preset, seed=seed, **changes)


@pytest.mark.slow
@seeds
def test_the_opening_preset_beats_the_baseline_by_a_little_and_memorizes(seed):
    result = trained(FashionRequest().preset, seed)
    assert result.baseline.validation_accuracy == pytest.approx(5 / 6, abs=0.015)
    assert 0.01 < result.validation_accuracy - result.baseline.validation_accuracy < 0.04
    assert 0.01 < result.test_accuracy - result.baseline_test_accuracy < 0.04
    assert result.train_accuracy > result.validation_accuracy + 0.07


@pytest.mark.slow
@seeds
def test_shirts_are_hardest_and_the_worst_mistakes_are_confident(seed):
    found = trained("tuned", seed).guesses
    right = np.diag(found.confusion) / 60
    assert right[SHIRT] <= right.min() + 1 / 60
    assert min(right[TROUSER], right[BOOT]) > 0.9
    assert found.confusion[SHIRT][0] >= 4
    assert found.mistakes[0].confidence > 0.99


@pytest.mark.slow
@seeds
@pytest.mark.parametrize("preset", ["scratch", "dropout"])
def test_on_the_sample_the_books_models_stop_too_soon_and_lose(preset, seed):
    result = trained(preset, seed)
    assert result.steps_run == 220
    assert result.validation_accuracy < result.baseline.validation_accuracy - 0.02
    assert abs(result.train_accuracy - result.validation_accuracy) < 0.03


@pytest.mark.slow
@seeds
def test_with_more_steps_scratch_catches_up(seed):
    result = trained("scratch", seed, batch_size=32)
    assert result.steps_run == 1690
    assert result.validation_accuracy > trained("scratch", seed).validation_accuracy + 0.05
    assert result.validation_accuracy > result.baseline.validation_accuracy - 0.01


@seeds
def test_two_units_do_far_worse_than_none(seed):
    result = EXPERIMENT(hidden=[2], seed=seed)
    assert result.validation_accuracy < result.baseline.validation_accuracy - 0.15


@seeds
def test_softmax_regression_is_the_baseline_and_its_trouser_weights_look_like_trousers(seed):
    result = trained("softmax", seed)
    assert result.validation_curve == trained("scratch", seed).baseline.validation_curve
    weights = np.frombuffer(b64decode(result.classes[TROUSER].units[0].picture), np.int8)
    averages = np.array([list(b64decode(each.average)) for each in result.classes])
    assert np.corrcoef(weights, averages[TROUSER] - averages.mean(axis=0))[0, 1] > 0.7


def test_the_presets_are_the_books_and_all_are_admitted_on_the_full_set():
    assert PRESETS["scratch"].architecture.widths == PRESETS["tuned"].architecture.widths
    assert PRESETS["scratch"].architecture.widths == (784, 256, 10)
    assert PRESETS["dropout"].architecture.widths == (784, 256, 256, 10)
    for preset in PRESETS:
        request = FashionRequest(preset=preset, data="full")
        assert request.sizes == (54_000, 6_000, 10_000)
        assert request.cost().seconds < LIMIT.seconds / 2


def test_guesses_agree_with_scikit_learn_and_with_their_images():
    images = fashion.load("train")[100:700]
    logits = np.random.default_rng(0).normal(size=(600, 10)) + np.eye(10)[images.labels]
    found, predicted = guesses(logits, images, 100), logits.argmax(axis=1)
    confidence = np.exp(logits).max(axis=1) / np.exp(logits).sum(axis=1)
    assert found.confusion == confusion_matrix(images.labels, predicted).tolist()
    assert len(found.examples) == np.minimum(found.confusion, 12).sum()
    for guess in found.examples:
        at = guess.index - 100
        assert (guess.label, guess.predicted) == (images.labels[at], predicted[at])
    worst = np.sort(confidence[predicted != images.labels])[::-1][:12]
    assert [each.confidence for each in found.mistakes] == pytest.approx(worst, abs=1e-6)
    for each in found.mistakes:
        assert b64decode(each.picture) == images.pixels[each.index - 100].tobytes()


def test_each_unit_is_shown_once_beside_the_class_that_excites_it():
    response = np.zeros((5, 10))
    response[:, 7], response[0, 2] = [1, 2, 3, 4, 5], 0.5
    assert favorites(response)[7] == [4, 3, 2]
    assert favorites(response)[2] == [0]
    assert sorted(unit for units in favorites(response) for unit in units) == list(range(5))


def test_validation_images_are_never_trained_on(monkeypatch):
    train, test = fashion.load("train"), fashion.load("test")
    before = EXPERIMENT(hidden=[8], epochs=1)
    blanked = fashion.Images(train.pixels * (np.arange(6000) < 5400)[:, None], train.labels)
    monkeypatch.setattr(fashion, "load", lambda part, _: blanked if part == "train" else test)
    after = EXPERIMENT(hidden=[8], epochs=1)
    assert (after.train_curve, after.test_accuracy) == (before.train_curve, before.test_accuracy)
    assert after.validation_accuracy == 0.1 < before.validation_accuracy


def test_curves_are_scored_with_dropout_off():
    still = {"hidden": [8], "epochs": 1, "learning_rate": 0}
    assert EXPERIMENT(**still, drop=0.9).train_curve == EXPERIMENT(**still, drop=0).train_curve


@pytest.mark.parametrize("rate", [0.1, 1e6])
def test_an_epoch_in_parts_equals_one_in_one_go(rate):
    images = fashion.load("train")[:1000]
    recipe = FashionSettings(hidden=[256], drop=0.5, batch_size=16, learning_rate=rate)
    parts, whole = (ImageFit(recipe, images, images[:10]) for _ in range(2))
    assert len(list(parts.epoch())) > 1
    train(whole.run, whole.recipe, images.pixels, images.labels)
    np.testing.assert_array_equal(parts.run.network.parameters, whole.run.network.parameters)
    assert parts.run.diverged == (rate > 1)


def test_previews_follow_the_epochs_and_hold_no_test_score():
    lines = EXPERIMENT.steps(FashionRequest(hidden=[8], epochs=3))
    seen = [(line.done, line.preview and line.preview()) for line in lines]
    assert [done for done, _ in seen] == sorted(done for done, _ in seen)
    assert seen[-1][0] == 1
    previews = [preview for _, preview in seen if preview]
    assert [len(each.validation_curve.accuracy) for each in previews] == [1, 2, 3]
    assert {type(each) for each in previews} == {FashionPreview}


@pytest.mark.slow
@settings(max_examples=15)
@given(
    preset=st.sampled_from(list(PRESETS)),
    hidden=st.lists(st.integers(1, 6), max_size=12),
    learning_rate=st.sampled_from([0, 1, 1e4, 1e30]),
    drop=st.sampled_from([0, 0.5, 1]),
    batch_size=st.sampled_from([500, 100_000]),
    epochs=st.integers(0, 2),
)
def test_any_settings_give_a_finite_result(**body):
    result = EXPERIMENT(**body)
    json.dumps(result.model_dump(), allow_nan=False)
    assert (result.status == "diverged") == (result.epochs_run < body["epochs"])
    assert len(result.validation_curve.loss) == result.epochs_run + 1
    assert np.trace(result.guesses.confusion) == round(600 * result.validation_accuracy)


def test_too_much_work_is_refused_with_a_remedy(client):
    reply = client.post("/api/v1/fashion-mnist", json={"data": "full", "epochs": 1000})
    assert reply.status_code == 422
    assert "Lower epochs or hidden" in reply.json()["detail"]


@pytest.mark.parametrize(("data", "threads"), [("full", 2), ("sample", 1)])
def test_only_a_run_on_the_full_set_gets_more_threads(monkeypatch, data, threads):
    def most():
        return max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    def report():
        yield Progress(0)
        return most()

    monkeypatch.setattr(compute, "cores", lambda: 2)
    monkeypatch.setattr(compute, "paused", None)
    compute.begin("fashion-mnist", json.dumps({"data": data}).encode(), {}, 60)
    compute.paused.run.steps = report()
    with threadpool_limits(1):
        assert compute.advance(60, previews=False) == (True, b"%d" % threads)
        assert most() == 1


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "tolerance"), [("tuned", 0.015), ("scratch", 0.002)])
def test_pytorch_reaches_the_same_score(run_script, preset, tolerance):
    script = run_script("fashion-mnist", preset=preset)
    assert script["test_accuracy"] == pytest.approx(trained(preset, 0).test_accuracy, abs=tolerance)
    count = sum(each.numel() for each in script["model"].parameters())
    assert count == trained(preset, 0).parameter_count
