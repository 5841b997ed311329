"""The nets on which the training loop is raced against its peers."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.initialization import Initialization, initialize
from mlp_lab.engine.stacks import stack
from mlp_lab.engine.training import Recipe

from .watch import Fit

RATE = 0.01


@dataclass(frozen=True)
class Case:
    widths: tuple[int, ...]
    activation: Literal["tanh", "relu"]
    optimizer: Literal["sgd", "adam"]
    batch: int
    points: int
    epochs: int
    target: float = 2

    @property
    def steps(self) -> int:
        return self.epochs * math.ceil(self.points / self.batch)

    def data(self) -> tuple[Array, Array]:
        inputs = np.random.default_rng(0).standard_normal((self.points, self.widths[0]), np.float32)
        return inputs, (inputs[:, :1] * inputs[:, 1:2] > 0).astype(np.float32)

    @property
    def label(self) -> str:
        shape = "-".join(map(str, self.widths))
        return f"{shape}, {self.activation}, {self.optimizer}, {self.batch}"

    def fit(self, networks: int = 1) -> Fit:
        architecture = Architecture.mlp(self.widths[0], self.widths[1:-1], 1, self.activation)
        random = np.random.default_rng(0)
        starts = [initialize(architecture, Initialization(), random) for _ in range(networks)]
        recipe = Recipe("binary_cross_entropy", self.optimizer, RATE, self.batch)
        return Fit(stack(starts) if networks > 1 else starts[0], recipe, *self.data(), self.epochs)


CASES = [
    Case((2, 4, 2, 1), "tanh", "sgd", batch=10, points=250, epochs=60, target=5),
    Case((2, 64, 64, 1), "relu", "adam", batch=32, points=512, epochs=60, target=4),
    Case((2, *[8] * 6, 1), "tanh", "sgd", batch=10, points=250, epochs=30),
    Case((13, 37, 21, 1), "relu", "adam", batch=47, points=1000, epochs=30),
    Case((100, 512, 512, 1), "relu", "adam", batch=256, points=4096, epochs=2),
]
