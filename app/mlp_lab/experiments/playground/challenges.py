"""Scoring a challenge. Only the settings count: they are run again from the seed."""

from bisect import bisect_right
from functools import lru_cache

import numpy as np

from mlp_lab.data.toy import TOYS, toy
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.propagation import predict
from mlp_lab.engine.training import Run

from ..contract import cost
from ..contract.experiment import Model
from .points import Points, accuracy
from .presets import CHALLENGES, ChallengeName
from .settings import Settings

FRESH_POINTS, FRESH_SEED = 2000, 1986
LONGEST_RERUN_SECONDS = 20


class Standing(Model):
    """From a rerun of the settings, from the seed, for as many epochs as the run has had."""

    accuracy: float
    """The best of any epoch up to the first that passed, on 2,000 fresh points."""
    passed: bool
    used: int
    """How many units, parameters or epochs: whichever the challenge counts."""
    pending: bool
    """Whether the rerun is still catching up with a live run. Send another command."""
    epoch_limit: int
    """The rerun ends here, however long the run is."""


@lru_cache(maxsize=len(CHALLENGES))
def fresh_points(name: ChallengeName) -> tuple[Array, Array]:
    """The inputs and labels that everyone is scored on."""
    rules = Settings.model_validate(CHALLENGES[name].rules)
    assert isinstance(rules.dataset, str)
    assert rules.dataset in TOYS
    random = np.random.default_rng(FRESH_SEED)
    places, labels = toy(rules.dataset, FRESH_POINTS, rules.noise, random)
    return Points(rules).inputs(places), labels


def rerun_epoch_seconds(settings: Settings) -> float:
    scoring = cost.passes(settings.architecture, FRESH_POINTS, "")
    return settings.training_cost(1).seconds + scoring.seconds


def epoch_limit(settings: Settings) -> int:
    return int(LONGEST_RERUN_SECONDS / rerun_epoch_seconds(settings))


class Rerun:
    """A second run beside the reader's, which no edit or loaded weight can reach."""

    def __init__(self, settings: Settings) -> None:
        assert settings.challenge
        self.name, self.epoch_limit = settings.challenge, epoch_limit(settings)
        self.run = Run.start(settings.seeded_network(), settings.optimizer)
        # Each accuracy that beat all before it, and its epoch.
        self.records, self.record_epochs = [self.accuracy()], [0]

    def accuracy(self) -> float:
        inputs, labels = fresh_points(self.name)
        return accuracy(predict(self.run.network, inputs), labels)

    def is_behind(self, epoch: int) -> bool:
        is_decided = self.records[-1] >= CHALLENGES[self.name].goal or self.run.diverged
        return not is_decided and self.run.epoch < min(epoch, self.epoch_limit)

    def advance(self, points: Points) -> None:
        """Train for one epoch, and score it."""
        next(points.train(self.run, 1), None)
        if not self.run.diverged and (reached := self.accuracy()) > self.records[-1]:
            self.records.append(reached)
            self.record_epochs.append(self.run.epoch)

    def standing(self, epoch: int) -> Standing:
        challenge, network = CHALLENGES[self.name], self.run.network
        best = bisect_right(self.record_epochs, epoch) - 1
        passed = self.records[best] >= challenge.goal
        counts = {
            "unit": sum(network.architecture.widths[1:-1]),
            "parameter": network.parameters.size,
            "epoch": self.record_epochs[best] if passed else epoch,
        }
        return Standing(
            accuracy=self.records[best],
            passed=passed,
            used=counts[challenge.measure],
            pending=self.is_behind(epoch),
            epoch_limit=self.epoch_limit,
        )
