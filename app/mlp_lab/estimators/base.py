"""What the classifier and the regressor share: their settings, their network, and saving it."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from mlp_lab.data.split import hold_out
from mlp_lab.engine.activations import ActivationName
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.initialization import Initialization, SchemeName, initialize
from mlp_lab.engine.layers import Activation
from mlp_lab.engine.losses import LossName
from mlp_lab.engine.optimizers import OptimizerName
from mlp_lab.engine.propagation import predict
from mlp_lab.engine.scaling import Scaler
from mlp_lab.exchange import safetensors_file

from .fitting import Sample, fit
from .inputs import require_numbers
from .settings import EstimatorSettings

ROWS_AT_ONCE = 4096
FLOATS = (np.float64, np.float32)
SAVED_ATTRIBUTES = (
    "classes_",
    "feature_names_in_",
    "loss_curve_",
    "validation_loss_curve_",
    "best_epoch_",
    "n_iter_",
)

PARAMETERS = """

    Inputs need no scaling: `fit` standardizes them, and folds that into the network.

    Parameters
    ----------
    hidden : the number of units in each hidden layer. `()` gives a linear model.
    activation : relu, leaky_relu, elu, gelu, silu, sigmoid, tanh, identity, or an `Activation`.
    optimizer : sgd, momentum, adam or adamw.
    learning_rate : the size of a step.
    batch_size : examples per step. By default a 64th of them, but from 32 to 512.
    epochs : passes over the training examples.
    seed : the source of all randomness. `None` gives another fit each time.
    init : pytorch, he, xavier, orthogonal, normal, constant, or an `Initialization`.
    drop : dropout's probability after every hidden layer, or a list with one for each.
    weight_decay : as in `torch.optim`. By default a small one that fades with more examples.
    l1, l2 : add l1 Σ|w| and (l2 / 2) Σw² to the loss.
    cooldown : over this last share of the epochs, the learning rate falls in a line toward zero.
    early_stopping : whether to hold out `validation_share` of the examples, stop after `patience`
        epochs without a better loss on them, and keep the best weights.
    progress : whether a fit that lasts over two seconds shows a progress bar.

    Attributes
    ----------
    network_ : the engine's `Network`, in float64. It takes raw inputs.
    loss_curve_ : the loss after each epoch, on up to 500 training examples.
    validation_loss_curve_, best_epoch_ : with `early_stopping`, and otherwise `[]` and `None`.
    n_iter_ : the number of epochs that were run.
    """


class MLP(BaseEstimator):
    def __init__(
        self,
        hidden: Sequence[int] | int = (64, 64),
        activation: ActivationName | Activation = "relu",
        *,
        optimizer: OptimizerName = "adam",
        learning_rate: float = 0.01,
        batch_size: int | None = None,
        epochs: int = 100,
        seed: int | None = 0,
        init: SchemeName | Initialization = "pytorch",
        drop: float | Sequence[float] = 0.0,
        weight_decay: float | None = None,
        l1: float = 0.0,
        l2: float = 0.0,
        cooldown: float = 0.25,
        early_stopping: bool = False,
        validation_share: float = 0.1,
        patience: int = 10,
        progress: bool = True,
    ) -> None:
        self.hidden, self.activation, self.init, self.drop = hidden, activation, init, drop
        self.optimizer, self.learning_rate, self.cooldown = optimizer, learning_rate, cooldown
        self.batch_size, self.epochs, self.seed, self.progress = batch_size, epochs, seed, progress
        self.weight_decay, self.l1, self.l2 = weight_decay, l1, l2
        self.early_stopping, self.patience = early_stopping, patience
        self.validation_share = validation_share

    def _fit(self, inputs: Array, targets: Array, loss: LossName, outputs: int) -> None:
        settings = EstimatorSettings.checked(self.get_params())
        seed = np.random.SeedSequence().entropy if settings.seed is None else settings.seed
        assert isinstance(seed, int)
        random, held = np.random.default_rng(seed), np.zeros(len(inputs), bool)
        if settings.early_stopping:
            classes = np.zeros(len(inputs)) if loss == "mse" else targets.ravel()
            held = hold_out(classes.astype(int), settings.validation_share, random)
            if not held.any():
                raise ValueError(
                    f"Early stopping has no example to validate on: n_samples={len(inputs)} is too "
                    f"few for validation_share={settings.validation_share}."
                )
        scaler = Scaler.of(inputs[~held])
        sample = Sample(scaler.standardized(inputs).astype(np.float32), targets, loss)
        drop = settings.drop[0] if len(settings.drop) == 1 else settings.drop
        architecture = Architecture.mlp(
            inputs.shape[1], settings.hidden, outputs, settings.activation, drop
        )
        start = initialize(architecture, settings.initialization, random)
        done = fit(start, settings, sample[~held], sample[held], seed)

        self.network_ = done.network.astype(np.float64)
        scaler.fold_into_inputs(self.network_)
        self.loss_curve_, self.validation_loss_curve_ = done.loss_curve, done.validation_loss_curve
        self.best_epoch_, self.n_iter_ = done.best_epoch, len(done.loss_curve)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    def _forget(self) -> None:
        """So that a fit which fails leaves no old network beside new classes or column names."""
        if self.__sklearn_is_fitted__():
            delattr(self, "network_")

    def _outputs(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        require_numbers("X", X)
        inputs = validate_data(self, X, reset=False, dtype=np.float64)
        parts = np.split(inputs, range(ROWS_AT_ONCE, len(inputs), ROWS_AT_ONCE))
        return np.concatenate([predict(self.network_, part) for part in parts])

    def to_torch(self) -> Any:
        """A `torch.nn.Sequential` from raw inputs to logits, or to the target's own units."""
        from mlp_lab.exchange.pytorch import to_torch

        check_is_fitted(self)
        return to_torch(self.network_)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .safetensors file, which `mlp_lab.load` and PyTorch open, or an .onnx file."""
        check_is_fitted(self)
        path = Path(path)
        if path.suffix.lower() == ".safetensors":
            write = safetensors_file.write
        elif path.suffix.lower() == ".onnx":
            try:
                from mlp_lab.exchange.onnx_file import write
            except ModuleNotFoundError as error:
                error.add_note('Install the lab with its extra for this: pip install ".[onnx]"')
                raise
        else:
            raise ValueError(f"{path.name} must end in .safetensors or .onnx.")
        fitted = {name: getattr(self, name) for name in SAVED_ATTRIBUTES if hasattr(self, name)}
        described: dict[str, Any] = {"settings": self.get_params(), "fitted": fitted}
        if "classes_" in fitted:
            described["class_type"] = fitted["classes_"].dtype.str
        path.write_bytes(write(self.network_, {"estimator": json.dumps(described, default=plain)}))


def plain(value: Any) -> Any:
    """What JSON has no spelling for."""
    if isinstance(value, Initialization):
        return asdict(value)
    if isinstance(value, Activation):
        return value.name
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
