"""The engine's training loop against eager PyTorch and scikit-learn, on the same data."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.initialization import Initialization, initialize
from mlp_lab.engine.network import Architecture
from mlp_lab.engine.stacks import stack
from mlp_lab.engine.training import Recipe, Run, train

from .report import against, race, table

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


CASES = [
    Case((2, 4, 2, 1), "tanh", "sgd", batch=10, points=250, epochs=60, target=5),
    Case((2, 64, 64, 1), "relu", "adam", batch=32, points=512, epochs=60, target=4),
    Case((2, *[8] * 6, 1), "tanh", "sgd", batch=10, points=250, epochs=30),
    Case((13, 37, 21, 1), "relu", "adam", batch=47, points=1000, epochs=30),
    Case((100, 512, 512, 1), "relu", "adam", batch=256, points=4096, epochs=2),
]


def ours(case: Case, networks: int = 1) -> Callable[[], object]:
    inputs, targets = case.data()
    architecture = Architecture.mlp(case.widths[0], case.widths[1:-1], 1, case.activation)
    recipe = Recipe("binary_cross_entropy", case.optimizer, RATE, case.batch)

    def fit() -> object:
        random = np.random.default_rng(0)
        starts = [initialize(architecture, Initialization(), random) for _ in range(networks)]
        run = Run.start(stack(starts) if networks > 1 else starts[0], case.optimizer)
        return list(train(run, recipe, inputs, targets, case.epochs))

    return fit


def pytorch(case: Case) -> Callable[[], object]:
    inputs, targets = map(torch.from_numpy, case.data())
    activation = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}[case.activation]

    def fit() -> None:
        layers = [(torch.nn.Linear(*shape), activation()) for shape in pairwise(case.widths)]
        model = torch.nn.Sequential(*[module for pair in layers for module in pair][:-1])
        kind = torch.optim.SGD if case.optimizer == "sgd" else torch.optim.Adam
        optimizer = kind(model.parameters(), lr=RATE, fused=True)
        for _ in range(case.epochs):
            order = torch.randperm(case.points)
            batches = inputs[order].split(case.batch), targets[order].split(case.batch)
            for x, y in zip(*batches, strict=True):
                optimizer.zero_grad()
                torch.nn.functional.binary_cross_entropy_with_logits(model(x), y).backward()
                optimizer.step()

    return fit


def scikit_learn(case: Case) -> Callable[[], object]:
    inputs, targets = case.data()
    model = MLPClassifier(
        case.widths[1:-1],
        case.activation,
        solver=case.optimizer,
        alpha=0,
        batch_size=case.batch,
        learning_rate_init=RATE,
        momentum=0,
        nesterovs_momentum=False,
        max_iter=case.epochs,
        n_iter_no_change=case.epochs,
    )
    return lambda: model.fit(inputs, targets[:, 0])


def row(case: Case) -> list[str]:
    times = race({"ours": ours(case), "torch": pytorch(case), "sklearn": scikit_learn(case)})
    lead = min(times["torch"], times["sklearn"]) / times["ours"]
    return [
        f"{'-'.join(map(str, case.widths))}, {case.activation}, {case.optimizer}, {case.batch}",
        *(f"{time / case.steps * 1e6:.1f}" for time in times.values()),
        f"{lead:.1f}x",
        against(f"{case.target}x", lead >= case.target),
    ]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    header = ["Net, batch", "MLP Lab", "PyTorch", "scikit-learn", "Lead", "Target"]
    table("Training, µs per step", header, map(row, CASES))
    times = race({"alone": ours(CASES[0]), "stacked": ours(CASES[0], networks=16)})
    gain = 16 * times["alone"] / times["stacked"]
    print(f"\nIn a stack of 16, the first net trains {gain:.1f}x faster per network.")
