"""The ridge regression and the MLP. Both learn from one set of rows, and choose on another."""

from dataclasses import dataclass

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.early_stopping import EarlyStopping
from mlp_lab.engine.losses import LossName, mse
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import predict
from mlp_lab.engine.scaling import Scaler
from mlp_lab.engine.stacks import member
from mlp_lab.engine.training import Recipe, Run
from mlp_lab.progress import Progress, Running

from ..contract import cost
from ..shared.ensembles import Ensemble
from ..shared.ridge import ridge_weights

CLIP = 5  # standard deviations
RIDGES = np.logspace(-4, 4, 17)  # for each training row
STEPS_PER_EPOCH, BATCH_SIZES = 16, (16, 1024)
ROWS_AT_ONCE, ROWS_IN_A_BLOCK = 4096, 256


def scaled(scaler: Scaler, values: Array) -> Array:
    """Standardized and clipped. A gap counts as average."""
    return np.nan_to_num(scaler.standardized(values).clip(-CLIP, CLIP)).astype(np.float32)


@dataclass(frozen=True, slots=True)
class ScaledRows:
    inputs: Array  # (rows, features), scaled
    targets: Array  # (rows, 1)


def fit_ridge(training: ScaledRows, validation: ScaledRows) -> Running[Array]:
    """The weights, shape (features,), of the penalty that does best on the validation rows."""
    penalties = RIDGES * len(training.inputs)
    weights = yield from ridge_weights(training.inputs, training.targets[:, 0], penalties)
    return weights[mse(validation.inputs @ weights[..., None], validation.targets).argmin()]


@dataclass(frozen=True)
class ForecastEnsemble(Ensemble):
    """Each member keeps the epoch that did best on the validation rows."""

    patience: int = 5
    may_stay_untrained: bool = True  # if no epoch beats its start on the validation rows

    def start_at_the_mean(self, features: int) -> Run:
        """Every forecast starts as the mean, so early stopping can decide that it found nothing."""
        run = self.start(features, 1, np.random.default_rng((self.settings.seed, 1)))
        last = run.network.dense[-1]
        last.weights[:] = last.bias[:] = 0
        # A network trains a quarter faster by itself than as a stack of one.
        return run if self.members > 1 else self.settings.start(member(run.network, 0))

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

    def fit(
        self, training: ScaledRows, validation: ScaledRows
    ) -> Running[tuple[Run, EarlyStopping]]:
        """Train until no member improves on the validation rows."""
        run = self.start_at_the_mean(training.inputs.shape[1])
        stopping = EarlyStopping(run.network, self.patience)

        def should_stop() -> Running[bool]:
            parts = []
            for piece in self.pieces(len(validation.inputs)):
                parts.append(outputs(run.network, validation.inputs[piece]))
                yield Progress()
            errors = np.hstack(parts) - validation.targets.T
            with np.errstate(over="ignore"):
                losses = (errors**2).mean(axis=1).reshape(run.network.stack_shape)
            return stopping.should_stop(run.network, run.epoch, losses)

        if self.may_stay_untrained:
            yield from should_stop()
        recipe = self.recipe(len(training.inputs))
        yield from self.train(run, recipe, training.inputs, training.targets, should_stop)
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
