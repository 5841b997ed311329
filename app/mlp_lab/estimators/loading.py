"""Estimators from networks that were trained before, in the lab or in PyTorch."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlp_lab.engine.initialization import Initialization
from mlp_lab.engine.layers import Dense
from mlp_lab.engine.network import Network
from mlp_lab.exchange import safetensors_file
from mlp_lab.exchange.sequential import ModelError

from .base import SAVED_ATTRIBUTES
from .classifier import MLPClassifier
from .regressor import MLPRegressor


def load(
    path: str | PathLike[str], *, activation: str | None = None, classes: ArrayLike | None = None
) -> MLPClassifier | MLPRegressor:
    """Open a safetensors file.

    A file that the lab saved needs nothing more. One that PyTorch saved holds only weights, so
    name its `activation`, and give `classes` as for `from_torch`.
    """
    try:
        saved = safetensors_file.read(Path(path).read_bytes(), activation)
        fitted, settings = saved.fitted, saved.estimator.get("settings", {})
        if classes is None and "classes_" in fitted:
            classes = np.array(fitted["classes_"], saved.estimator.get("class_type"))
        model = around(saved.network, classes)
        if activation and settings.get("activation", activation) != activation:
            raise ModelError(f"Its activation is {settings['activation']}. Leave `activation` out.")
    except ModelError as error:
        raise type(error)(f"{Path(path).name} cannot be opened. {error}") from None
    for name, value in settings.items():
        if isinstance(value, list | dict):
            settings[name] = tuple(value) if isinstance(value, list) else Initialization(**value)
    for name in set(SAVED_ATTRIBUTES) & set(fitted) - {"classes_"}:
        is_names = name == "feature_names_in_"
        setattr(model, name, np.array(fitted[name], object) if is_names else fitted[name])
    return model.set_params(**settings)


def from_torch(model: Any, *, classes: ArrayLike | None = None) -> MLPClassifier | MLPRegressor:
    """An estimator that computes what a `torch.nn.Sequential` does in evaluation mode.

    With `classes`, such as `range(10)`, it is a classifier that reads the outputs as their logits.
    Without, it is a regressor whose `predict` gives the outputs as they are.
    """
    from mlp_lab.exchange import pytorch

    return around(pytorch.from_torch(model), classes)


def around(network: Network, classes: ArrayLike | None) -> MLPClassifier | MLPRegressor:
    architecture = network.architecture
    inputs, *hidden, outputs = architecture.widths
    settings: dict[str, Any] = {"hidden": tuple(hidden), "activation": architecture.activations[0]}
    model = MLPRegressor(**settings) if classes is None else MLPClassifier(**settings)
    if isinstance(model, MLPClassifier):
        model.classes_ = np.asarray(classes)
        count = max(2, outputs)
        if model.classes_.shape != (count,) or len(set(model.classes_)) < count:
            raise ModelError(
                f"`classes` must list {count} classes, each once, to fit its outputs: "
                f"range({count}) will do."
            )
        if not isinstance(architecture.layers[-1], Dense):
            raise ModelError("A classifier must end in a Linear layer, which gives the logits.")
    model.network_, model.n_features_in_ = network, inputs
    return model
