from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.data import fashion
from mlp_lab.experiments.generalization.random_labels import EXPERIMENT, shuffle
from mlp_lab.experiments.shared import image_row

run = cache(EXPERIMENT.__call__)
seeds = pytest.mark.parametrize("seed", range(3))


@pytest.mark.slow
@seeds
def test_both_memorize_but_only_true_labels_generalize(seed):
    result = run(seed=seed)
    true, shuffled = result.true, result.shuffled
    assert min(true.train_accuracy[-1], shuffled.train_accuracy[-1]) >= 0.99
    assert true.test_accuracy[-1] == pytest.approx(0.8, abs=0.03)
    assert shuffled.test_accuracy[-1] == pytest.approx(0.1, abs=0.04)
    assert true.train_accuracy[5] > shuffled.train_accuracy[5] + 0.3
    assert result.parameter_count == 784 * 128 + 128 + 128 * 10 + 10
    assert result.verdict.outcome == "holds"


@pytest.mark.slow
@seeds
def test_with_half_shuffled_the_test_score_rises_and_then_sinks(seed):
    scores = run(shuffled=0.5, seed=seed).shuffled.test_accuracy
    assert np.argmax(scores) < 10
    assert scores[0] + 0.2 < scores[-1] < max(scores) - 0.1


@seeds
def test_four_units_memorize_far_fewer(seed):
    result = run(width=4, seed=seed)
    assert result.shuffled.train_accuracy[-1] < 0.6
    assert result.verdict.outcome == "broken"


def test_with_nothing_shuffled_the_twins_are_identical():
    result = run(shuffled=0, epochs=2)
    assert result.true == result.shuffled


def test_the_examples_on_show_are_training_images_with_the_labels_they_were_given():
    result = run(shuffled=0.5, train_size=200, epochs=30)
    examples = result.train_examples
    assert examples.given_labels == [result.labels[at] for at in image_row.spaced(200)]
    assert examples.given_labels[5:] == examples.true_labels[5:]
    assert examples.given_labels[:5] != examples.true_labels[:5]
    assert result.shuffled.train_answers[-1] == examples.given_labels


@given(st.floats(0, 1), st.integers(0, 99))
def test_shuffle_leaves_the_rest_alone_and_at_the_full_share_is_a_permutation(share, seed):
    labels = fashion.load("train").labels[:200]
    some, every = (shuffle(labels, each, np.random.default_rng(seed)) for each in (share, 1))
    count = round(share * 200)
    assert some.tolist() == [*every[:count], *labels[count:]]
    assert sorted(every) == sorted(labels)


@given(st.integers(10, 6000))
def test_a_ribbon_takes_one_image_from_each_tenth(count):
    places = image_row.spaced(count)
    assert (places * 10 // count).tolist() == list(range(10))
    assert count < 100 or (places % 10).tolist() == list(range(10))


def test_a_long_run_is_scored_at_its_end_and_a_bounded_number_of_times():
    epochs = run(epochs=203, width=1, train_size=10).epochs
    assert epochs[-1] == 203
    assert len(epochs) <= 51


def test_blowing_up_is_a_result():
    result = run(learning_rate=1e30, width=2)
    assert (result.status, result.step, result.verdict.outcome) == ("diverged", 1, "unclear")


@pytest.mark.slow
def test_pytorch_agrees(run_script):
    accuracy, result = run_script("random-labels")["accuracy"], run(seed=0)
    for name in ("true", "shuffled"):
        learner = getattr(result, name)
        ours = learner.train_accuracy[-1], learner.test_accuracy[-1]
        assert accuracy[name] == pytest.approx(ours, abs=0.01)
