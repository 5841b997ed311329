"""Networks that differ only in their random start, trained as one stack."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.epochs import train_epoch_in_parts
from mlp_lab.engine.stacks import stack
from mlp_lab.engine.training import Recipe, Run
from mlp_lab.progress import Progress, Running, part

from .training import TrainingSettings

STEPS_AT_ONCE = 8
WORK_AT_ONCE = 2**30  # parameters × rows between two pauses, which is about a tenth of a second


@dataclass(frozen=True)
class Ensemble:
    settings: TrainingSettings
    hidden: Sequence[int]
    members: int
    epochs: int

    def architecture(self, features: int, outputs: int = 1) -> Architecture:
        return self.settings.mlp(features, self.hidden, outputs)

    @property
    def rows_at_once(self) -> int:
        """How many rows these networks may work on without a pause."""
        return WORK_AT_ONCE // (self.members * self.architecture(1).parameter_count)

    def start(self, features: int, outputs: int, random: Generator) -> Run:
        architecture = self.architecture(features, outputs)
        networks = [self.settings.initialized(architecture, random) for _ in range(self.members)]
        return self.settings.start(stack(networks))

    def train(
        self,
        run: Run,
        recipe: Recipe,
        inputs: Array,
        targets: Array,
        should_stop: Callable[[], Running[bool]] | None = None,
    ) -> Running[None]:
        """`should_stop` is asked after each epoch. On a large table an epoch has pauses too."""
        steps = int(np.clip(self.rows_at_once // recipe.batch_size, 1, STEPS_AT_ONCE))
        for epoch in range(self.epochs):
            done = epoch / self.epochs
            for _ in train_epoch_in_parts(run, recipe, inputs, targets, steps):
                yield Progress(done)
            if run.diverged or (should_stop and (yield from part(should_stop(), done, done))):
                return
