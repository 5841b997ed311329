import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.experiments import catalog
from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.contract.expressions import Expression
from mlp_lab.experiments.contract.goals import Goal
from mlp_lab.experiments.contract.shapes import shape_of
from mlp_lab.lessons.goals import QUESTIONS

SYMMETRY = catalog()["symmetry"]
REQUEST = {"jitter": 0.25, "epochs": 300}
RESULT = {
    "status": "ok",
    "step": None,
    "test_accuracy": 0.75,
    "path_epochs": [0, 3, 9],
    "groups": [[0, 1, 2], [3]],
    "network": {"layers": [{"bias": [1, 2]}, {"bias": [5]}]},
}


def checked(text, wanted):
    expression = Expression(text)
    expression.check(SYMMETRY, wanted)
    return expression


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("test_accuracy - 2 * jitter", 0.25),
        ("settings.epochs / (1 + len(groups))", 100),
        ("abs(−path_epochs[-1]) + groups[1][0]", 12),
        ("mean(path_epochs) + sum(path_epochs) + max(jitter, 1) + min(path_epochs)", 17),
        ("network.layers.bias[1][0]", 5),
        ("path_epochs[3]", None),
        ("1 / path_epochs[0]", None),
        ("1e308 * 10", None),
        ("step + 1", None),
    ],
)
def test_numbers_match_a_hand_calculation(text, expected):
    assert checked(text, "number").value(REQUEST, RESULT) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5 < test_accuracy ≤ 0.75", True),
        ("status == “ok” and not jitter > 0", False),
        ("step == null", True),
        ("step != 3", None),
        ("not step > 3", None),
        ("step > 3 or jitter > 0", True),
        ("step > 3 and jitter > 1", False),
    ],
)
def test_a_missing_value_never_makes_a_condition_true(text, expected):
    assert checked(text, "condition").value(REQUEST, RESULT) is expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("test_acuracy > 0.9", "Did you mean test_accuracy?"),
        ("network.layer[0] == 1", "layer is not a field of network. Did you mean layers?"),
        ('status == "diverge"', "Did you mean diverged?"),
        ("test_accuracy", "Compare it"),
        ("path_epochs > 3", "path_epochs is a list, but must be a number"),
        ('jitter == "0"', "must be a text"),
        ("test_accuracy = 95%", "cannot be read"),
        ("", "cannot be read"),
        ("-" * 298 + "1", "at most 80 parts"),
        ("1 + " * 100 + "1", "at most 300"),
        ("print(1)", "not allowed"),
        ("jitter ** 2 > 0", "not allowed"),
        ("jitter.__class__ == 1", "It has no fields"),
        ("[x for x in groups] == groups", "not allowed"),
    ],
)
def test_a_mistake_is_named_with_no_run(text, message):
    with pytest.raises(ValueError, match=message.replace("?", r"\?")):
        checked(text, "condition")


TOKENS = re.split(
    r"\s", 'jitter step groups status "ok" null 0 -1 [ ] ( ) , . / == < not or min len'
)


@given(st.lists(st.sampled_from(TOKENS), max_size=7).map(" ".join))
def test_any_text_is_refused_or_gives_a_truth(text):
    try:
        expression = checked(text, "condition")
    except ValueError:
        return
    assert expression.value(REQUEST, RESULT) in (True, False, None)


def test_every_field_of_every_result_can_be_named():
    for experiment in catalog().values():
        assert set(shape_of(experiment.result).fields) == set(experiment.result.model_fields)


def test_a_goal_names_the_key_at_fault():
    with pytest.raises(InputError, match=r"^free: .* Did you mean jitter\?"):
        Goal(free=["jiter"], goal="true").check(SYMMETRY)
    with pytest.raises(InputError, match=r"^least: groups is a list"):
        Goal(free=[], goal="true", least="groups").check(SYMMETRY)


def test_an_attempt_is_judged_by_running_it(client):
    def judged(**settings):
        return client.post("/api/v1/goals/judge", json={"settings": settings})

    accuracy = SYMMETRY(jitter=0.5).test_accuracy
    clause = {"text": "test_accuracy >= 0.95", "value": accuracy, "met": True}
    assert judged(jitter=0.5).json() == {"met": True, "score": 0.5, "clauses": [clause]}
    assert QUESTIONS["goals/judge"](settings={"jitter": 0.5}).clauses[0].value == accuracy
    assert not judged().json()["met"]
    assert judged(drop=0.1).json()["detail"] == "drop: is not free to change in this exercise."
    assert judged(jitter=-1).json()["detail"].startswith("jitter: ")


def test_a_prediction_is_measured_on_a_run(client):
    asked = {"start": {"epochs": 2}, "numbers": ["len(groups)", "step"], "lists": ["path_epochs"]}
    answer = client.post("/api/v1/goals/measure", json=asked).json()
    assert answer == {"numbers": [1, None], "lists": [[0, 1, 2]]}
    refused = client.post("/api/v1/goals/measure", json={"endpoint": "symetry"})
    assert (refused.status_code, "Did you mean symmetry?" in refused.text) == (422, True)
