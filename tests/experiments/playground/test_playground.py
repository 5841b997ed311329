import base64
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.engine.propagation import predict
from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.playground.challenges import fresh_points, goal_of
from mlp_lab.experiments.playground.playground import EXPERIMENT
from mlp_lab.experiments.playground.points import Points
from mlp_lab.experiments.playground.presets import CHALLENGES, PRESETS
from mlp_lab.experiments.playground.session import Command, apply_command
from mlp_lab.experiments.playground.settings import PlaygroundSettings

# Released formats: this text must open in every later version.
MODEL_VERSION_1 = """{"version": 1,
  "dataset": {"inputs": [[0, 0], [0, 10], [10, 0], [10, 10]], "labels": [0, 1, 1, 0],
    "test": [false, false, false, false], "bounds": [[-10, -10], [10, 10]],
    "columns": ["a", "b"], "classes": ["same", "different"]},
  "points": 500, "noise": 0.1, "test_share": 0.5, "data_seed": 0, "features": ["x1", "x2"],
  "hidden": [2], "activation": "relu", "layer_activations": null,
  "init": {"scheme": "xavier", "std": 1.0, "value": 0.1}, "seed": 0, "optimizer": "sgd",
  "learning_rate": 0.03, "batch_size": 10, "l1": 0.0, "l2": 0.0, "weight_decay": 0.0, "drop": 0.0,
  "stop_when": "never", "stop_epoch": 500, "stop_accuracy": 0.95, "stop_loss": 0.01,
  "challenge": null,
  "network": {"layers": [{"weights": [[1, 1], [1, 1]], "bias": [0, -6], "activation": "relu"},
    {"weights": [[1, -2]], "bias": [-3], "activation": "identity"}]},
  "checkpoint": {"epoch": 7, "step": 7, "parameters": null, "moments": ""}, "epochs": 0}"""

THREE = {
    "inputs": [[1000 + 50 * (at % 3) + at, 0.001 * (at % 5)] for at in range(30)],
    "labels": [at % 3 for at in range(30)],
}
PRICES = {
    "inputs": [[at % 10, at // 10] for at in range(100)],
    "targets": [200_000 + 9000 * (at % 10) - 4000 * (at // 10) for at in range(100)],
    "target_name": "price",
}
CHANGES = [
    {"epoch": 0, "edits": [{"layer": 0, "unit": 1, "source": 0, "value": 2}]},
    {"epoch": 3, "settings": {"l2": 0.2, "learning_rate": 0.01, "weight_decay": 0.1, "drop": 0}},
    {"epoch": 6, "settings": {"dataset": THREE | {"labels": [0, 1] * 15}, "batch_size": 400}},
    {"epoch": 10, "settings": {"l1": 0.5}, "edits": [{"layer": 2, "unit": 0, "value": -1}]},
]


def send(session=None, **command):
    return apply_command(session, Command.model_validate(command), seconds=60)


def decoded(cells, scale):
    share = (np.frombuffer(base64.b64decode(cells), np.uint8) - 128.0) / 127
    return scale * share * np.abs(share)


def test_a_version_1_model_file_opens(client):
    result = client.post("/api/v1/playground", content=MODEL_VERSION_1).json()
    assert (result["epoch"], result["train_accuracy"]) == (7, 1)
    assert result["train_loss"] == pytest.approx(np.log1p(np.exp(-3)))  # Every logit is ±3.


def test_a_version_1_model_file_is_saved_as_it_was_read():
    saved = json.loads(MODEL_VERSION_1)
    assert EXPERIMENT(**saved).model.model_dump(mode="json") == saved


def test_a_version_1_model_file_with_a_numeric_target_opens():
    dataset = {"inputs": [[0, 0], [10, 10]], "targets": [50, 70], "target_name": "age"}
    dataset |= {"test": [False, False], "bounds": [[-10, -10], [10, 10]]}
    result = EXPERIMENT(**json.loads(MODEL_VERSION_1) | {"dataset": dataset})
    assert result.train_loss == pytest.approx((2**2 + 4**2) / 2)  # It says −3 for −1 and for 1.


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2, "novelty": 1}, "version: is from a later release"),
        ({"hidden": [3]}, "network: must be 2-3-1"),
        ({"checkpoint": {"moments": "AAAAAA=="}}, "checkpoint.moments: has 1 numbers"),
        (
            {"network": None, "checkpoint": {"parameters": "é!"}},
            "checkpoint.parameters: is damaged",
        ),
        ({"dataset": {"inputs": [], "labels": []}, "epochs": 1}, "dataset: has no points"),
        ({"challenge": "fence"}, "is fixed at circles"),
        ({"changes": [{"epoch": 6}]}, "changes.0.epoch: is before epoch 7"),
        ({"changes": [{"epoch": 7, "settings": {"hidden": [1]}}]}, "hidden"),
        ({"changes": [{"epoch": 7, "settings": {"dataset": "hills"}}]}, "as many classes"),
        ({"changes": [{"epoch": 7, "edits": [{"layer": 5, "unit": 0, "value": 1}]}]}, "not there"),
        ({"dataset": {"inputs": [[0, 0]], "targets": []}}, "dataset.targets:"),
    ],
)
def test_a_damaged_model_is_refused_with_its_cause(client, changes, cause):
    response = client.post("/api/v1/playground", json=json.loads(MODEL_VERSION_1) | changes)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@given(
    st.sampled_from(["sgd", "momentum", "adam", "adamw"]),
    st.sampled_from(["moons", "hills", THREE]),
    st.integers(0, 4),
)
def test_every_way_of_resuming_gives_the_same_weights(optimizer, dataset, pause):
    settings = {"optimizer": optimizer, "dataset": dataset, "points": 40, "drop": 0.2, "l1": 0.01}
    whole = EXPERIMENT(**settings, epochs=4).model
    saved = json.loads(EXPERIMENT(**settings, epochs=pause).model.model_dump_json())
    assert EXPERIMENT(**saved | {"epochs": 4 - pause}).model == whole
    _, paused = send(load=settings, epochs=pause, checkpoint=True)
    session, _ = send(load=settings | {"checkpoint": paused.checkpoint}, epochs=4 - pause)
    assert np.array_equal(session.run.network.parameters, whole.network.build().parameters)


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"features": ["x1", "x2", "x1_squared", "x2_squared", "x1_x2", "sin_x1", "sin_x2"]},
        {"dataset": "hills", "optimizer": "adamw", "weight_decay": 0.1, "l1": 0.01, "l2": 0.02},
        {"dataset": THREE, "layer_activations": ["gelu", "sigmoid"], "optimizer": "momentum"},
        {"stop_when": "train_loss", "stop_loss": 0.7},
        {"dataset": PRICES},
        {"changes": [{"epoch": 3, "settings": {"dataset": "xor", "drop": [0, 0]}}]},
        {"optimizer": "momentum", "changes": CHANGES},
    ],
)
def test_the_script_ends_on_the_same_loss(run_script, settings):
    settings = {**settings, "batch_size": 100, "epochs": 10}
    script, result = run_script("playground", **settings), EXPERIMENT(**settings)
    assert script["score"](script["test"])["loss"] == pytest.approx(result.test_loss, abs=1e-6)


@pytest.mark.slow
def test_pytorch_learns_the_default_puzzle_too(run_script):
    script = run_script("playground")
    assert script["score"](script["test"])["accuracy"] > 0.95
    assert EXPERIMENT().test_accuracy > 0.95


def test_maps_probe_and_dead_units_by_hand():
    view = {"probe": [5, 10], "focus": [0, 1]}
    session, frame = send(load=json.loads(MODEL_VERSION_1), view=view)
    hidden, output = frame.picture.probe.layers
    assert frame.picture.probe.inputs == [3, 6]
    assert (hidden.activations, output.activations) == ([9, 3], [0])
    assert frame.picture.probe.probabilities == [0.5, 0.5]
    along = np.linspace(-5.875, 5.875, 48)
    total = (along + along[:, None]).ravel()
    first, second = np.maximum(total, 0), np.maximum(total - 6, 0)
    assert decoded(**dict(frame.picture.focus)) == pytest.approx(second, abs=0.05)
    assert decoded(**dict(frame.picture.maps[0])) == pytest.approx(first - 2 * second - 3, abs=0.03)
    _, frame = send(session, edits=[{"layer": 0, "unit": 1, "value": -13}], view={})
    assert frame.picture.layers[0].dead == [1]


def test_the_gradient_view_matches_finite_differences():
    session, frame = send(load={"dataset": THREE}, view={"gradients": True})
    edit, weight = {"layer": 1, "unit": 1, "source": 2}, frame.picture.layers[1].weights[1][2]
    up, down = (
        send(session, edits=[edit | {"value": weight + by}])[1].train_loss for by in (1e-3, -1e-3)
    )
    assert frame.picture.layers[1].gradients[1][2] == pytest.approx((up - down) / 2e-3, rel=1e-3)


def test_a_large_network_sends_only_the_units_in_view():
    load = {"hidden": [64] * 8, "optimizer": "adam"}
    session, _ = send(load=load)
    _, frame = send(session, view={"first": [8, 63], "probe": [1, 2]})
    assert len(frame.model_dump_json()) < 45_000
    layer, (before, probed) = frame.picture.layers[1], frame.picture.probe.layers[:2]
    whole = session.run.network.dense[1].weights
    assert np.allclose(layer.weights, whole[56:, 8:16], atol=1e-5)
    sums = np.dot(layer.weights, before.activations) + probed.rest + layer.bias
    assert np.allclose(sums, probed.preactivations, atol=1e-4)


def test_a_mid_run_change_keeps_the_weights_and_takes_effect():
    session, before = send(load={}, epochs=3, checkpoint=True)
    session, after = send(session, settings={"learning_rate": 0}, epochs=2, checkpoint=True)
    assert (after.epoch, after.data) == (5, None)
    assert after.checkpoint.parameters == before.checkpoint.parameters
    with pytest.raises(InputError, match="Use `load`"):
        send(session, settings={"hidden": [3]})


def test_a_list_of_changes_gives_the_weights_of_the_live_run():
    settings = {"optimizer": "adam", "drop": 0.1}
    whole = EXPERIMENT(**settings, changes=CHANGES, epochs=10).model
    session, _ = send(load=settings)
    for change in CHANGES:
        session, _ = send(session, epochs=change["epoch"] - session.run.epoch)
        settings |= change.get("settings", {})
        session, _ = send(session, settings=settings, edits=change.get("edits", []))
    assert np.array_equal(session.run.network.parameters, whole.network.build().parameters)
    assert (whole.l1, whole.l2) == (0.5, 0.2)


def test_own_numbers_are_learned_in_any_units():
    result = EXPERIMENT(dataset=PRICES, hidden=[], learning_rate=0.01)
    assert (result.data.classes, result.data.target_range) == (0, [164_000, 281_000])
    assert result.test_loss < 1e-4
    small = PRICES | {"targets": [1e-9 * target for target in PRICES["targets"]]}
    assert EXPERIMENT(dataset=small, epochs=0).data.targets == pytest.approx(result.data.targets)
    assert EXPERIMENT(dataset=PRICES | {"targets": [7] * 100}).data.targets == [0] * 100


def test_an_epoch_too_long_to_interrupt_is_refused():
    load = {"hidden": [64] * 8, "points": 2000, "test_share": 0}
    assert send(load=load)[1].epoch == 0
    with pytest.raises(InputError, match="batch_size"):
        send(load=load | {"batch_size": 1})


def test_training_stops_at_the_first_epoch_that_meets_the_condition():
    result = EXPERIMENT(stop_when="test_accuracy")
    assert result.stopped
    assert EXPERIMENT(epochs=result.epoch - 1).test_accuracy < 0.95 <= result.test_accuracy
    assert EXPERIMENT(stop_when="epoch", stop_epoch=3).epoch == 3


@pytest.mark.parametrize("rate", [1, 1e30])
def test_divergence_leaves_a_state_that_can_be_drawn_and_loaded(rate):
    load = {"dataset": "plane", "hidden": [64] * 8, "activation": "identity", "learning_rate": rate}
    _, frame = send(load=load, epochs=5, view={"gradients": True, "probe": [6, 6]})
    assert frame.status == "diverged"
    assert frame.checkpoint.step == frame.step - 1
    assert type(frame).model_validate_json(frame.model_dump_json()) == frame
    assert send(load=load | {"checkpoint": frame.checkpoint})[1].train_loss == frame.train_loss


def dead_share(result):
    layers = send(load=result.model, view={})[1].picture.layers
    return sum(len(layer.dead) for layer in layers) / sum(result.model.hidden)


CLAIMS = {
    "line": lambda plain, fixed: plain.test_accuracy < 0.75 < 0.95 < fixed.test_accuracy,
    "linear": lambda plain, fixed: plain.test_accuracy < 0.75 < 0.95 < fixed.test_accuracy,
    "spiral": lambda plain, small: small.test_accuracy < 0.8 < 0.95 < plain.test_accuracy,
    "overfit": lambda plain, fixed: (
        plain.train_loss < fixed.train_loss
        and plain.test_loss > max(fixed.test_loss, 2 * plain.train_loss)
    ),
    "rate": lambda plain, fixed: plain.status == "diverged" and fixed.test_loss < 0.01,
    "vanishing": lambda plain, fixed: plain.test_accuracy < 0.75 < 0.95 < fixed.test_accuracy,
    "dead": lambda plain, fixed: dead_share(plain) >= 0.5 > dead_share(fixed),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_shows_its_answer_on_most_seeds(name):
    preset, epochs = PRESETS[name], {"overfit": 150, "spiral": 150, "vanishing": 120}.get(name, 40)
    shown = [
        CLAIMS[name](
            EXPERIMENT(**preset.settings, seed=seed, epochs=epochs),
            EXPERIMENT(**preset.settings | preset.changes, seed=seed, epochs=epochs),
        )
        for seed in range(5)
    ]
    assert shown[0]
    assert sum(shown) >= 4


@pytest.mark.slow
@pytest.mark.parametrize("name", CHALLENGES)
def test_each_challenge_can_be_passed_but_not_without_training(name):
    settings = {**CHALLENGES[name].rules, **CHALLENGES[name].start, "challenge": name}
    assert not EXPERIMENT(**settings, epochs=0).challenge.passed
    standing = EXPERIMENT(**settings, epochs=200).challenge
    assert standing.passed
    assert standing.used == {"fence": 8, "thrift": 1185, "sprint": standing.used}[name]


SPRINT = {**CHALLENGES["sprint"].rules, **CHALLENGES["sprint"].start, "challenge": "sprint"}


def test_a_sprint_scores_its_first_passing_epoch_at_any_speed():
    used = EXPERIMENT(**SPRINT, epochs=60).challenge.used
    places, labels = fresh_points("checkerboard", 0.1)
    inputs = Points(PlaygroundSettings(**SPRINT)).inputs(places)

    def accuracy_at(epoch):
        network = EXPERIMENT(**SPRINT | {"challenge": None}, epochs=epoch).model.network.build()
        return np.mean((predict(network, inputs)[:, 0] > 0) == labels)

    assert max(map(accuracy_at, range(used))) < 0.85 <= accuracy_at(used)
    for stride in (1, 13, 60):
        session, frame = send(load=SPRINT)
        while not frame.challenge.passed:
            session, frame = send(session, epochs=stride)
        assert frame.challenge.used == used


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_challenge_is_a_goal_that_a_teacher_could_set(name):
    goal, challenge = goal_of(name), CHALLENGES[name]
    goal.check(EXPERIMENT)
    request = challenge.rules | challenge.start | {"epochs": 2}
    result = EXPERIMENT(**request, challenge=name)
    judgment = goal.judge(request, result.model_dump())
    assert (judgment.met, judgment.score) == (result.challenge.passed, result.challenge.used)
    assert judgment.clauses[0].value <= result.challenge.accuracy


def test_loaded_weights_win_no_challenge():
    trained = EXPERIMENT(**SPRINT, epochs=60)
    as_new = trained.model.model_dump() | {"checkpoint": None}
    assert EXPERIMENT(**as_new).test_accuracy == trained.test_accuracy
    assert not EXPERIMENT(**as_new).challenge.passed
    assert not send(load=as_new)[1].challenge.passed
    session, frame = apply_command(None, Command(load=trained.model), seconds=0)
    assert frame.challenge.pending
    assert send(session)[1].challenge == trained.challenge


def test_a_rerun_has_an_end():
    stuck = SPRINT | {"learning_rate": 0, "checkpoint": {"epoch": 10**12}, "epochs": 0}
    assert not EXPERIMENT.request(**stuck).cost().excess


@pytest.mark.slow
def test_the_fence_takes_three_units():
    def passes(units):
        settings = {**CHALLENGES["fence"].rules, "challenge": "fence", "hidden": [units]}
        return any(EXPERIMENT(**settings, seed=seed).challenge.passed for seed in range(4))

    assert [passes(2), passes(3)] == [False, True]
