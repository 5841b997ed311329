"""Models go to PyTorch, safetensors and ONNX, and come back the same."""

import pickle
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from sklearn import datasets
from torch import nn

import mlp_lab
from mlp_lab import MLPClassifier, MLPRegressor, ModelError
from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.engine.initialization import Initialization
from mlp_lab.engine.layers import Activation
from mlp_lab.exchange import safetensors_file
from mlp_lab.exchange.safetensors_file import CONVERT

TABLE, CLASSES = datasets.load_wine(return_X_y=True, as_frame=True)
INPUTS, NAMES = TABLE.to_numpy(), np.array(["red", "rosé", "white"])[CLASSES]
TENSOR = torch.tensor(INPUTS, dtype=torch.float32)
VERSION_1 = Path(__file__).with_name("estimator-1.safetensors")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "net.safetensors"


def mlp(*middle):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(13, 5), *middle, nn.Linear(5, 3))


def outputs(model):
    return model.eval()(TENSOR).detach().numpy()


def by_onnx(model, folder):
    model.save(folder / "net.onnx")
    session = onnxruntime.InferenceSession(folder / "net.onnx")
    return session.run(None, {"input": TENSOR.numpy()})[0]


def test_a_saved_classifier_opens_whole_here_and_gives_its_logits_in_pytorch(file):
    model = MLPClassifier((5,), drop=0.1, init=Initialization("he"), epochs=5).fit(TABLE, NAMES)
    model.save(file)
    again, theirs = mlp_lab.load(file), mlp(nn.ReLU())
    assert (again.get_params(), again.loss_curve_) == (model.get_params(), model.loss_curve_)
    assert (again.predict_proba(TABLE) == model.predict_proba(TABLE)).all()
    assert (again.predict(TABLE) == model.predict(TABLE)).all()
    with pytest.raises(ValueError, match="same order"):
        again.predict(TABLE.iloc[:, ::-1])
    theirs.load_state_dict(load_file(file))
    assert outputs(theirs) == pytest.approx(model.decision_function(TABLE), abs=1e-4)


def test_a_file_of_version_1_still_opens():
    model = mlp_lab.load(VERSION_1)
    assert (model.hidden, model.activation, model.n_iter_) == ((4,), "tanh", 200)
    assert model.predict([[0, 0], [0, 1], [1, 0], [1, 1]]).tolist() == ["no", "yes", "yes", "no"]


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_regressor_gives_the_targets_units_everywhere(activation, file):
    model = MLPRegressor((4, 4), activation, epochs=2).fit(INPUTS, 1000 * INPUTS[:, 0])
    expected = pytest.approx(model.predict(INPUTS)[:, None], rel=1e-5)
    model.save(file)
    assert list(model.to_torch().state_dict())[::2] == ["0.weight", "2.weight", "4.weight"]
    assert set(load_file(file)) == set(model.to_torch().state_dict())
    assert outputs(model.to_torch()) == expected
    assert by_onnx(model, file.parent) == expected
    assert mlp_lab.load(file).predict(INPUTS)[:, None] == expected
    assert mlp_lab.from_torch(model.to_torch()).predict(INPUTS)[:, None] == expected


def test_a_sequential_with_other_layers_goes_round(file):
    block = nn.Sequential(nn.Linear(5, 5, bias=False), nn.LayerNorm(5), nn.SiLU(), nn.Dropout())
    nn.init.normal_(block[1].weight), nn.init.normal_(block[1].bias)
    theirs = nn.Sequential(nn.Flatten(), *mlp(block))
    expected = pytest.approx(outputs(theirs), abs=1e-4)
    ours = mlp_lab.from_torch(theirs, classes=["a", "b", "c"])
    ours.save(file)
    assert mlp_lab.load(file).decision_function(INPUTS) == expected
    assert outputs(ours.to_torch()) == expected
    assert by_onnx(ours, file.parent) == expected


def test_the_activation_of_a_pytorch_file_is_asked_for_and_never_guessed(file):
    theirs = mlp(nn.Tanh(), nn.Dropout())
    save_file({f"net.{key}": each for key, each in theirs.state_dict().items()}, file)
    with pytest.raises(ModelError, match="does not say which activation"):
        mlp_lab.load(file)
    ours = mlp_lab.load(file, activation="tanh")
    assert ours.predict(INPUTS) == pytest.approx(outputs(theirs), abs=1e-5)


def test_layers_that_are_numbered_without_a_gap_may_still_have_an_activation(file):
    theirs = mlp(nn.Tanh())
    named = nn.ModuleDict({"fc9": theirs[0], "fc10": theirs[2]})
    save_file(named.state_dict(), file)
    with pytest.raises(ModelError, match="does not say which activation"):
        mlp_lab.load(file)
    ours = mlp_lab.load(file, activation="tanh")
    assert ours.predict(INPUTS) == pytest.approx(outputs(theirs), abs=1e-5)


class Gated(nn.Sequential):
    def forward(self, x):
        return x * super().forward(x)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (mlp(nn.BatchNorm1d(5)), "Layer 1 is BatchNorm1d"),
        (mlp(nn.Softmax(1)), "Layer 1 is Softmax"),
        (mlp(nn.GELU()), "approximate='tanh'"),
        (mlp(nn.LeakyReLU(0.2)), "negative_slope=0.01"),
        (mlp(Gated()), "Layer 1 is Gated"),
        (nn.Conv2d(1, 1, 3), "Layer 0 is Conv2d"),
        (mlp(nn.Linear(4, 5)), "Layer 1 takes 4 inputs, but the one before gives 5"),
        (mlp().state_dict(), "of type OrderedDict"),
        (nn.Sequential(*mlp(), nn.Sigmoid()), "must end in a Linear layer"),
    ],
)
def test_an_unsupported_layer_is_named(model, message):
    with pytest.raises(ModelError, match=message):
        mlp_lab.from_torch(model, classes=range(3))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (mlp(nn.BatchNorm1d(5)), "1.num_batches_tracked"),
        (mlp(nn.LayerNorm(5)), "Layer 1 has the shapes"),
        (mlp().bfloat16(), "BF16"),
    ],
)
def test_a_file_that_cannot_be_opened_says_why(model, message, file):
    save_file(model.state_dict(), file)
    with pytest.raises(ModelError, match=message):
        mlp_lab.load(file, activation="relu")


def test_an_activation_of_ones_own_is_not_saved_as_another(file):
    own = Activation("relu", np.sin, lambda z, h: np.cos(z))
    with pytest.raises(ModelError, match="cannot be exported"):
        MLPRegressor(2, own, epochs=1).fit(INPUTS, CLASSES).save(file)
    assert not file.exists()


def test_a_pickle_is_never_opened_and_the_two_lines_convert_it(tmp_path, monkeypatch):
    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "opened",)

    monkeypatch.chdir(tmp_path)
    Path("old.pt").write_bytes(pickle.dumps(Touches()))
    torch.save(mlp(nn.ReLU()).state_dict(), "model.pt")
    for name in ("old.pt", "model.pt"):
        with pytest.raises(ModelError, match="save_file"):
            mlp_lab.load(name)
    assert not Path("opened").exists()
    exec(CONVERT, {"torch": torch})
    converted = mlp_lab.load("model.safetensors", activation="relu")
    assert converted.predict(INPUTS) == pytest.approx(outputs(mlp(nn.ReLU())), abs=1e-4)


@given(st.data())
def test_a_file_that_is_cut_short_is_refused(data):
    content = VERSION_1.read_bytes()
    with pytest.raises(ModelError):
        safetensors_file.read(content[: data.draw(st.integers(0, len(content) - 1))])
