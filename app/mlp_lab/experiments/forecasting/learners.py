"""The ridge regression and the MLP. Both learn from one set of rows, and choose on another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.early_stopping import EarlyStopping
from mlp_lab.engine.epochs import train_epoch_in_parts
from mlp_lab.engine.least_squares import least_squares
from mlp_lab.engine.losses import LossName, mse
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import predict
from mlp_lab.engine.stacks import member
from mlp_lab.engine.training import Recipe, Run
from mlp_lab.progress import Progress, Running

from ..contract import cost
from ..shared import ensembles
from ..shared.training import TrainingSettings

CLIP = 5  # standard deviations
RIDGES = np.logspace(-4, 4, 17)  # for each training row
STEPS_PER_EPOCH, BATCH_SIZES = 16, (16, 1024)
ROWS_AT_ONCE, ROWS_IN_A_BLOCK = 4096, 256
WORK_AT_ONCE = 2**30  # parameters × rows between two pauses, which is about a tenth of a second


@dataclass(frozen=True, slots=True)
class Scaler:
    center: Array
    spread: Array

    @classmethod
    def fit(cls, values: Array) -> "Scaler":
        counts = np.maximum(np.isfinite(values).sum(axis=0), 1)
        center = np.nansum(values, axis=0) / counts
        spread = np.sqrt(np.nansum((values - center) ** 2, axis=0) / counts)
        return cls(center, np.where(spread > 1e-12 * np.abs(center), spread, 0))

    def __call__(self, values: Array) -> Array:
        """Standardized and clipped. A gap, or a column that never varied, counts as average."""
        scaled = (values - self.center) / np.where(self.spread > 0, self.spread, np.inf)
        return np.nan_to_num(scaled.clip(-CLIP, CLIP)).astype(np.float32)

    def undo(self, scaled: Array) -> Array:
        return self.center + self.spread * scaled


@dataclass(frozen=True, slots=True)
class Rows:
    inputs: Array  # (rows, features), scaled
    targets: Array  # (rows, 1)


def fit_ridge(training: Rows, validation: Rows) -> Array:
    """The weights, shape (features,), of the penalty that does best on the validation rows."""
    ridges = (RIDGES * len(training.inputs)).tolist()
    weights = least_squares(training.inputs, training.targets.astype(np.float64), ridges)
    return weights[mse(validation.inputs @ weights.mT, validation.targets).argmin(), 0]


@dataclass(frozen=True, slots=True)
class Ensemble:
    """Networks that differ in their random start, trained as one stack."""

    settings: TrainingSettings
    hidden: Sequence[int]
    members: int
    epochs: int
    patience: int = 5
    may_stay_untrained: bool = True  # if no epoch beats its start on the validation rows

    def architecture(self, features: int) -> Architecture:
        return self.settings.mlp(features, self.hidden, 1)

    def start(self, features: int) -> Run:
        random, architecture = (
            np.random.default_rng((self.settings.seed, 1)),
            self.architecture(features),
        )
        run = ensembles.start(self.settings, architecture, self.members, random)
        # Each starts by forecasting the mean, so early stopping can decide that it found nothing.
        last = run.network.dense[-1]
        last.weights[:] = last.bias[:] = 0
        # A network trains a quarter faster by itself than as a stack of one.
        return run if self.members > 1 else self.settings.start(member(run.network, 0))

    @property
    def rows_at_once(self) -> int:
        """How many rows these networks may work on without a pause."""
        return WORK_AT_ONCE // (self.members * self.architecture(1).parameter_count)

    @property
    def largest_batch(self) -> int:
        """Very large networks get smaller batches, so that no step is long."""
        return int(np.clip(self.rows_at_once, *BATCH_SIZES))

    def batch_size(self, rows: int) -> int:
        return int(np.clip(-(-rows // STEPS_PER_EPOCH), BATCH_SIZES[0], self.largest_batch))

    def pieces(self, rows: int) -> list[slice]:
        """That many rows in pieces of whole blocks, to forecast with a pause after each."""
        size = ROWS_IN_A_BLOCK * max(min(self.rows_at_once, ROWS_AT_ONCE) // ROWS_IN_A_BLOCK, 1)
        return [slice(start, start + size) for start in range(0, rows, size)]

    def recipe(self, rows: int, loss: LossName = "mse") -> Recipe:
        return self.settings.recipe(loss, self.batch_size(rows))

    def fit(self, training: Rows, validation: Rows) -> Running[tuple[Run, EarlyStopping]]:
        """Train until no member improves on the validation rows."""
        run, recipe = self.start(training.inputs.shape[1]), self.recipe(len(training.inputs))
        stopping = EarlyStopping(run.network, self.patience)
        steps = int(np.clip(self.rows_at_once // recipe.batch_size, 1, ensembles.STEPS_AT_ONCE))

        def should_stop(done: float) -> Running[bool]:
            parts = []
            for piece in self.pieces(len(validation.inputs)):
                parts.append(outputs(run.network, validation.inputs[piece]))
                yield Progress(done)
            errors = np.hstack(parts) - validation.targets.T
            with np.errstate(over="ignore"):
                losses = (errors**2).mean(axis=1).reshape(run.network.stack_shape)
            return stopping.should_stop(run.network, run.epoch, losses)

        if self.may_stay_untrained:
            yield from should_stop(0)
        for epoch in range(self.epochs):
            for _ in train_epoch_in_parts(run, recipe, training.inputs, training.targets, steps):
                yield Progress(epoch / self.epochs)
            if run.diverged or (yield from should_stop(epoch / self.epochs)):
                break
        return run, stopping

    def cost(self, features: int, rows: int, lower: str, forecasts: int = 0) -> cost.Cost:
        """One fit on `rows`, a quarter of which validate each epoch, and then its forecasts.

        If it may stop early, it is counted on to do so by half way.
        """
        epochs = min(self.epochs, max(self.epochs // 2, self.patience + 1))
        architecture, trained = self.architecture(features), rows - rows // 4
        passed = (epochs + 1) * (rows - trained) + forecasts + ROWS_IN_A_BLOCK
        at_once = min(max(rows, forecasts), self.pieces(1)[0].stop)
        return cost.training(
            architecture, trained, self.batch_size(trained), epochs, lower, self.members
        ) + cost.Cost(
            cost.passes(architecture, self.members * passed, lower).seconds / 2,  # in float32
            cost.passes(architecture, self.members * at_once, lower).bytes,
            lower,
        )


@np.errstate(all="ignore")
def outputs(network: Network, inputs: Array, at_once: int = ROWS_AT_ONCE) -> Array:
    """Each member's output for each row, shape (members, rows). Finite, whatever the weights."""
    starts = range(0, max(len(inputs), 1), at_once)
    parts = [predict(network, inputs[start : start + at_once])[..., 0] for start in starts]
    return np.fmax(np.fmin(np.atleast_2d(np.concatenate(parts, axis=-1)), 1e6), -1e6)


def outputs_in_blocks(network: Network, inputs: Array) -> Array:
    """Every product has one shape, so not even rounding depends on how many rows come later."""
    padded = np.pad(inputs, [(0, -len(inputs) % ROWS_IN_A_BLOCK), (0, 0)])
    return outputs(network, padded, ROWS_IN_A_BLOCK)[:, : len(inputs)]
