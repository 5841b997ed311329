"""The one procedure: scale, fit and choose on the past, forecast what follows, and move on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.early_stopping import EarlyStopping
from mlp_lab.engine.network import Network
from mlp_lab.engine.scaling import Scaler
from mlp_lab.engine.training import Run
from mlp_lab.progress import Progress, Running, part

from ..contract.experiment import Training
from .examples import ForecastExamples
from .learners import ForecastEnsemble, ScaledRows, fit_ridge, outputs_in_blocks, scaled
from .windows import WindowRows


@dataclass(frozen=True, slots=True)
class WindowFit:
    """All that one window has learned."""

    input_scaler: Scaler
    return_scaler: Scaler
    ridge: Array
    run: Run
    stopping: EarlyStopping

    def linear(self, inputs: Array) -> Array:
        return self.return_scaler.restored(
            (scaled(self.input_scaler, inputs) * self.ridge).sum(axis=1)
        )

    def members(self, inputs: Array, network: Network | None = None) -> Array:
        """Forecasts of shape (members, rows), by default from each member's best epoch."""
        outputs = outputs_in_blocks(
            network or self.stopping.best, scaled(self.input_scaler, inputs)
        )
        return self.return_scaler.restored(outputs.astype(np.float64))

    @property
    def diverged_at(self) -> int | None:
        return Training.ending(self.run.diverged_at)["step"]


def fit(
    examples: ForecastExamples,
    split: WindowRows,
    ensemble: ForecastEnsemble,
    scale_on: Array | None = None,
) -> Running[WindowFit]:
    """Fit both learners. Only a deliberate leak gives `scale_on` other rows than the training's."""
    scale_on = split.train if scale_on is None else scale_on
    input_scaler = Scaler.of(examples.inputs[scale_on])
    return_scaler = Scaler.of(examples.actual[scale_on])
    training, validation = (
        ScaledRows(
            scaled(input_scaler, examples.inputs[rows]),
            scaled(return_scaler, examples.actual[rows, None]),
        )
        for rows in (split.train, split.validation)
    )
    run, stopping = yield from ensemble.fit(training, validation)
    ridge = yield from part(fit_ridge(training, validation), 1, 1)
    return WindowFit(input_scaler, return_scaler, ridge, run, stopping)


@dataclass(frozen=True, slots=True)
class Forecasts:
    """For every row of the examples: NaN at those that were never in a test part."""

    linear: Array
    members: Array  # (members, rows)
    fits: list[WindowFit]

    @classmethod
    def none_yet(cls, examples: ForecastExamples, ensemble: ForecastEnsemble) -> "Forecasts":
        count = len(examples.date)
        return cls(np.full(count, np.nan), np.full((ensemble.members, count), np.nan), [])

    @property
    def mlp(self) -> Array:
        return self.members.mean(axis=0)

    @property
    def diverged_at(self) -> int | None:
        return next((each.diverged_at for each in self.fits if each.diverged_at), None)


def walk_forward(
    examples: ForecastExamples,
    splits: Sequence[WindowRows],
    ensemble: ForecastEnsemble,
    scale_on: Array | None = None,
    into: Forecasts | None = None,
) -> Running[Forecasts]:
    """Fit on each split in turn, and forecast its test rows."""
    forecasts = into or Forecasts.none_yet(examples, ensemble)
    work = np.cumsum([0, *(len(split.train) for split in splits)]).tolist()
    for index, split in enumerate(splits):
        start, end = work[index] / work[-1], work[index + 1] / work[-1]
        fitted = yield from part(fit(examples, split, ensemble, scale_on), start, end)
        for piece in ensemble.pieces(len(split.test)):
            yield Progress(end)
            rows = split.test[piece]
            forecasts.linear[rows] = fitted.linear(examples.inputs[rows])
            forecasts.members[:, rows] = fitted.members(examples.inputs[rows])
        forecasts.fits.append(fitted)
        yield Progress(end)
    return forecasts
