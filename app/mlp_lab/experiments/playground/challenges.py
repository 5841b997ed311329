"""A challenge is a goal. Only the settings count: they are run again from the seed."""

from bisect import bisect_right
from functools import cache, lru_cache

import numpy as np

from mlp_lab.data.toy import TOYS, ToyName, toy
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import predict
from mlp_lab.engine.training import Run

from ..contract import cost
from ..contract.experiment import Model
from ..contract.goals import Goal, Judgment
from .points import Points, accuracy
from .presets import CHALLENGES, ChallengeName
from .settings import PlaygroundSettings

FRESH_POINTS, FRESH_SEED = 2000, 1986
LONGEST_RERUN_SECONDS = 20
MEASURES = {"unit": "sum(hidden)", "parameter": "parameter_count", "epoch": "epoch"}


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


@cache
def goal_of(name: ChallengeName) -> Goal:
    """The challenge as a teacher would write it in an exercise."""
    challenge = CHALLENGES[name]
    fixed = {*challenge.rules, "challenge"}
    return Goal(
        free=[
            *(field for field in PlaygroundSettings.model_fields if field not in fixed),
            "epochs",
        ],
        goal=f"fresh_accuracy >= {challenge.goal}",
        least=MEASURES[challenge.measure],
    )


@lru_cache(maxsize=16)
def fresh_points(dataset: ToyName, noise: float) -> tuple[Array, Array]:
    """The places and labels that everyone is scored on."""
    return toy(dataset, FRESH_POINTS, noise, np.random.default_rng(FRESH_SEED))


@np.errstate(all="ignore")
def fresh_accuracy(network: Network, points: Points) -> float | None:
    """None unless the data is a puzzle, of which more points can be drawn."""
    dataset = points.settings.dataset
    if not isinstance(dataset, str) or dataset not in TOYS:
        return None
    places, labels = fresh_points(dataset, points.settings.noise)
    return accuracy(predict(network, points.inputs(places)), labels)


def rerun_epoch_seconds(settings: PlaygroundSettings) -> float:
    scoring = cost.passes(settings.architecture, FRESH_POINTS, "")
    return settings.training_cost(1).seconds + scoring.seconds


def epoch_limit(settings: PlaygroundSettings) -> int:
    return int(LONGEST_RERUN_SECONDS / rerun_epoch_seconds(settings))


class Rerun:
    """A second run beside the reader's, which no edit or loaded weight can reach.

    It judges the goal whenever the accuracy improves, so that a live run need not start over.
    """

    def __init__(self, points: Points) -> None:
        settings = points.settings
        assert settings.challenge
        self.name, self.epoch_limit = settings.challenge, epoch_limit(settings)
        self.request = settings.model_dump(
            mode="json", include=set(PlaygroundSettings.model_fields)
        )
        self.run = Run.start(settings.seeded_network(), settings.optimizer)
        # Each accuracy that beat all before it, and its epoch.
        self.records: list[float] = []
        self.record_epochs: list[int] = []
        self.is_met = False
        self.score(points)

    def score(self, points: Points) -> None:
        reached = fresh_accuracy(self.run.network, points) or 0
        if not self.records or reached > self.records[-1]:
            self.records.append(reached)
            self.record_epochs.append(self.run.epoch)
            self.is_met = self.judge(reached, self.run.epoch).met

    def judge(self, reached: float, epoch: int) -> Judgment:
        size = self.run.network.parameters.size
        result = {"fresh_accuracy": reached, "epoch": epoch, "parameter_count": size}
        return goal_of(self.name).judge(self.request, result)

    def is_behind(self, epoch: int) -> bool:
        is_decided = self.is_met or self.run.diverged
        return not is_decided and self.run.epoch < min(epoch, self.epoch_limit)

    def advance(self, points: Points) -> None:
        """Train for one epoch, and score it."""
        next(points.train(self.run, 1), None)
        if not self.run.diverged:
            self.score(points)

    def standing(self, epoch: int) -> Standing:
        if self.is_met:
            epoch = min(epoch, self.record_epochs[-1])
        best = self.records[bisect_right(self.record_epochs, epoch) - 1]
        judgment = self.judge(best, epoch)
        return Standing(
            accuracy=best,
            passed=judgment.met,
            used=int(judgment.score or 0),
            pending=self.is_behind(epoch),
            epoch_limit=self.epoch_limit,
        )
