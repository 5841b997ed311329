"""Networks that differ only in their random start, trained as one stack."""

from collections.abc import Callable

from numpy.random import Generator

from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.epochs import train_epoch_in_parts
from mlp_lab.engine.stacks import stack
from mlp_lab.engine.training import Recipe, Run
from mlp_lab.progress import Progress, Running

from .training import TrainingSettings

STEPS_AT_ONCE = 8


def start(
    settings: TrainingSettings, architecture: Architecture, members: int, random: Generator
) -> Run:
    networks = [settings.initialized(architecture, random) for _ in range(members)]
    return settings.start(stack(networks))


def train(
    run: Run,
    recipe: Recipe,
    inputs: Array,
    targets: Array,
    epochs: int,
    should_stop: Callable[[], bool] = lambda: False,
) -> Running[None]:
    """Yields the share done, even within an epoch: on a reader's table that can be long."""
    for epoch in range(epochs):
        for _ in train_epoch_in_parts(run, recipe, inputs, targets, STEPS_AT_ONCE):
            yield Progress(epoch / epochs)
        if run.diverged or should_stop():
            return
