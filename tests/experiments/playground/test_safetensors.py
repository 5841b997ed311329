import base64
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import load, save
from torch import nn

import mlp_lab
from mlp_lab.engine.propagation import predict
from mlp_lab.exchange import safetensors_file
from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.playground.playground import EXPERIMENT
from mlp_lab.experiments.playground.session import Command, apply_command, points_for

PLACES = np.random.default_rng(0).uniform([40.6, 900], [40.9, 5000], (60, 2))
OWN = {"inputs": PLACES.tolist(), "columns": ["latitude", "price"]}
PETS = OWN | {"labels": (PLACES[:, 1] > 3000).astype(int).tolist(), "classes": ["dog", "cat"]}
THREE = OWN | {"labels": (PLACES[:, 1] // 2000).astype(int).tolist()}
HEIGHTS = OWN | {"targets": (3 * PLACES[:, 1]).tolist()}


def opening(content, activation=None, **present):
    file = {"content": base64.b64encode(content), "activation": activation}
    return apply_command(None, Command(load=present, file=file, checkpoint=True), 0)


def drawn(session, places):
    """What the playground's network answers at `places`, in the data's own units."""
    points = points_for(session.settings)
    outputs = predict(session.run.network, points.inputs(places))
    low, high = points.target_range or (-1, 1)
    return low + (outputs + 1) * (high - low) / 2


def outputs(model, inputs):
    return model.double()(torch.tensor(inputs)).detach().numpy()


def saved(**settings):
    result = EXPERIMENT(**settings, epochs=5, optimizer="adam", safetensors=True)
    content = base64.b64decode(result.safetensors.content)
    model = eval(result.safetensors.sequential).double()
    model.load_state_dict(load(content))
    return result, content, model


@pytest.mark.parametrize(
    ("settings", "classes"),
    [
        ({"dataset": "moons", "drop": 0.2, "layer_activations": ["gelu", "identity"]}, [0, 1]),
        ({"dataset": PETS}, ["dog", "cat"]),
        ({"dataset": THREE, "hidden": []}, [0, 1, 2]),
        ({"dataset": HEIGHTS}, None),
    ],
)
def test_a_saved_file_opens_whole_and_takes_the_datas_own_units(settings, classes, tmp_path):
    result, content, model = saved(**settings)
    session, frame = opening(content)
    assert result.model == result.model.of(frame.settings, session.run)
    places = np.array(result.data.inputs)
    assert outputs(model, places) == pytest.approx(drawn(session, places), abs=1e-4)
    (tmp_path / "net").write_bytes(content)
    estimator = mlp_lab.load(tmp_path / "net")
    if classes:
        right = estimator.predict(places) == np.take(classes, np.int_(result.data.targets))
        assert right[result.data.test].mean() == result.test_accuracy
    else:
        assert estimator.predict(places) == pytest.approx(drawn(session, places)[:, 0])


def test_other_features_are_spelled_out_and_no_reply_holds_a_file_unasked():
    dataset = PETS | {"bounds": [[40, -600], [43, 5400]]}
    result, content, model = saved(dataset=dataset, features=["x1_squared", "sin_x2"])
    words = "x₁², sin x₂, where x₁ = (latitude − 41.5) / 0.25 and x₂ = (price − 2400) / 500"
    assert result.safetensors.inputs == safetensors_file.read(content).metadata["inputs"] == words
    x1, x2 = ((PLACES - [41.5, 2400]) / [0.25, 500]).T
    expected = drawn(opening(content)[0], PLACES)
    assert outputs(model, np.c_[x1**2, np.sin(x2)]) == pytest.approx(expected, abs=1e-5)
    assert "safetensors" not in json.loads(EXPERIMENT(epochs=0).model_dump_json())


def test_weights_that_were_changed_elsewhere_count_for_more_than_the_metadata():
    _, content, model = saved()
    model[0].bias.data += 1
    session, _ = opening(save(model.state_dict(), safetensors_file.read(content).metadata))
    assert drawn(session, np.eye(2)) == pytest.approx(outputs(model, np.eye(2)), abs=1e-5)


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("dataset", ["hills", PETS, HEIGHTS], ids=["hills", "pets", "heights"])
def test_a_pytorch_network_draws_the_same_function_on_any_map(dataset, count):
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(2, 6), nn.ELU(), nn.Linear(6, count))
    content = save(model.state_dict())
    with pytest.raises(InputError, match=r"file\.activation"):
        opening(content, dataset=dataset)
    session, _ = opening(content, "elu", dataset=dataset, features=["sin_x1"])
    places = np.eye(2) if dataset == "hills" else PLACES
    expected = outputs(model, places)
    expected = np.diff(expected) if count == 2 else expected
    assert drawn(session, places) == pytest.approx(expected, rel=1e-4, abs=2e-3)


def test_an_estimators_columns_and_classes_are_matched_by_name(tmp_path):
    table = pd.DataFrame(PLACES, columns=OWN["columns"])[["price", "latitude"]]
    fitted = mlp_lab.MLPClassifier(4, epochs=40).fit(table, np.take(["dog", "cat"], PETS["labels"]))
    fitted.save(tmp_path / "net.safetensors")
    session, _ = opening((tmp_path / "net.safetensors").read_bytes(), dataset=PETS)
    assert drawn(session, PLACES)[:, 0] == pytest.approx(-fitted.decision_function(table), abs=1e-4)


def pickled(model):
    torch.save(model.state_dict(), file := io.BytesIO())
    return file.getvalue()


def by_lab(*layers):
    return safetensors_file.write(mlp_lab.from_torch(nn.Sequential(*layers)).network_, {})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (save(nn.Sequential(nn.Linear(7, 3), nn.ReLU(), nn.Linear(3, 1)).state_dict()), "7–3–1"),
        (by_lab(nn.Linear(2, 65), nn.Linear(65, 1)), "64 units"),
        (by_lab(nn.Linear(2, 10)), "10 outputs"),
        (by_lab(nn.Linear(2, 3), nn.LayerNorm(3), nn.Linear(3, 1)), "Layer 1 is LayerNorm"),
        (by_lab(nn.Linear(2, 1), nn.Sigmoid()), "Layer 1 is Sigmoid"),
        (pickled(nn.Linear(2, 1)), "save_file"),
    ],
    ids=["inputs", "width", "outputs", "layer", "last", "pickle"],
)
def test_what_the_playground_cannot_draw_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        opening(content)


def test_a_file_of_version_1_still_opens_whole():
    session, frame = opening(Path(__file__).with_name("playground-1.safetensors").read_bytes())
    assert (frame.settings.dataset, frame.settings.hidden, frame.epoch) == ("moons", [3], 40)
    assert frame.train_loss == pytest.approx(0.01571, abs=1e-4)
    assert session.run.moments.any()
