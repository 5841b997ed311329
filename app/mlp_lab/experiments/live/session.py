"""Live training: each command changes a run, trains it a little, and gets one frame back."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field

from mlp_lab.engine.propagation import Seen
from mlp_lab.engine.training import BLOWN_UP, Run, train

from ..common import cost
from ..common.experiment import InputError, Model, Request, Training
from .examples import Data, Examples, Scores, Standing
from .frame import LayerIndex, Picture, UnitIndex, View, feature_tiles, picture
from .saved import Checkpoint, PlaygroundRequest
from .settings import Settings

EPOCH_SECONDS = 0.2
"""The most that an epoch may be estimated at: it cannot be interrupted, and others wait for it."""


class Edit(Model):
    layer: LayerIndex
    unit: UnitIndex
    source: UnitIndex | None = None
    """The unit that the weight comes from, or `null` for the bias."""
    value: Annotated[float, Field(ge=-BLOWN_UP, le=BLOWN_UP)]

    def apply(self, run: Run) -> None:
        try:
            layer = run.network.layers[self.layer]
            if self.source is None:
                layer.bias[self.unit] = self.value
            else:
                layer.weights[self.unit, self.source] = self.value
        except IndexError:
            raise InputError("edits", "names a weight that is not there. Count from 0.") from None


class Command(Request):
    """Its parts are carried out in this order."""

    load: PlaygroundRequest | None = None
    """Start from these settings, or from this saved model. Its own `epochs` is ignored."""
    settings: Settings | None = None
    """Replace all the settings and keep the weights."""
    edits: Annotated[list[Edit], Field(max_length=1000), Field(fail_fast=True)] = []
    epochs: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    """Train for at most this many: as many as fit in a slice of time, and at least one."""
    view: View | None = None
    """What to picture. Without it the frame has only numbers."""
    checkpoint: bool = False
    """Whether to send the checkpoint back."""

    def cost(self) -> cost.Cost:
        return cost.Cost(EPOCH_SECONDS)


class Report(Training, Scores):
    epoch: int
    stopped: bool
    """Whether the stop condition ended training."""
    parameter_count: int
    challenge: Standing | None


class Frame(Report):
    picture: Picture | None = None
    checkpoint: Checkpoint | None = None
    data: Data | None = None
    """Sent when it is new."""
    feature_tiles: dict[str, str] | None = None
    settings: Settings | None = None
    """After a `load`, with the defaults filled in."""


@dataclass(slots=True)
class Session:
    settings: str  # as JSON, which is quick to hand to another process, and keys its cache
    run: Run


@lru_cache(maxsize=128)
def examples_for(settings: str) -> Examples:
    examples = Examples(Settings.model_validate_json(settings))
    architecture, batch_size = examples.settings.architecture, examples.settings.batch_size
    epoch = cost.training(architecture, len(examples.training[0]), batch_size, 1, "")
    if epoch.seconds > EPOCH_SECONDS:
        raise InputError("batch_size", "is too small to train so much live. Raise it.")
    return examples


def should_stop(run: Run, examples: Examples) -> bool:
    settings = examples.settings
    match settings.stop_when:
        case "never":
            return False
        case "epoch":
            return run.epoch >= settings.stop_epoch
        case "test_accuracy":
            _, accuracy = examples.score(examples.trace(run.network), test=True)
            return accuracy is not None and accuracy >= settings.stop_accuracy
        case "train_loss":
            loss, _ = examples.score(examples.trace(run.network), test=False)
            return loss is not None and loss <= settings.stop_loss


def epochs(run: Run, examples: Examples, count: int) -> Iterator[bool]:
    """Train, and say after each epoch whether the stop condition holds."""
    if not len(examples.training[0]):
        return  # A blank map waits to be painted.
    for _ in train(run, examples.recipe, *examples.training, count):
        yield should_stop(run, examples)


def report(run: Run, examples: Examples, trace: list[Seen], stopped: bool) -> dict[str, Any]:
    """The fields of a `Report`, from `examples.trace`."""
    train_loss, train_accuracy = examples.score(trace, test=False)
    test_loss, test_accuracy = examples.score(trace, test=True)
    return {
        **Report.ending(run.diverged_at),
        "train_loss": train_loss,
        "test_loss": test_loss,
        "train_accuracy": train_accuracy,
        "test_accuracy": test_accuracy,
        "epoch": run.epoch,
        "stopped": stopped,
        "parameter_count": run.network.parameters.size,
        "challenge": examples.standing(run.network, run.epoch),
    }


def with_settings(session: Session, settings: Settings) -> Session:
    before = examples_for(session.settings).settings
    if (before.architecture, before.optimizer) != (settings.architecture, settings.optimizer):
        raise InputError("settings", "changes the network's shape or optimizer. Use load for that.")
    return Session(settings.model_dump_json(), session.run)


def source_of_data(settings: Settings) -> tuple[object, ...]:
    drawn = settings.points, settings.noise, settings.test_share, settings.data_seed
    return settings.dataset, *drawn


def apply_command(
    session: Session | None, command: Command, seconds: float
) -> tuple[Session, Frame]:
    """Carry out `command`, training for about `seconds` at most."""
    deadline, before = time.perf_counter() + seconds, session
    if command.load:
        settings = command.load.model_dump_json(include=set(Settings.model_fields))
        session = Session(settings, command.load.start())
    if session is None:
        raise InputError("load", 'is missing. Begin with {"load": {}}.')
    if command.settings:
        session = with_settings(session, command.settings)
    run, examples = session.run, examples_for(session.settings)
    for edit in command.edits:
        edit.apply(run)
    run.diverged_at[...] = 0
    stopped = False
    for stopped in epochs(run, examples, command.epochs):
        if stopped or time.perf_counter() >= deadline:
            break

    trace = examples.trace(run.network)
    frame = Frame(**report(run, examples, trace, stopped))
    if command.view:
        frame.picture = picture(run.network, examples, trace, command.view)
    if command.checkpoint or stopped or run.diverged:
        frame.checkpoint = Checkpoint.of(run)
    if command.load:
        frame.settings = examples.settings
    if before is None:
        frame.data, frame.feature_tiles = examples.data(), feature_tiles()
    elif before.settings != session.settings:
        old = examples_for(before.settings).settings
        if source_of_data(old) != source_of_data(examples.settings):
            frame.data = examples.data()
    return session, frame
