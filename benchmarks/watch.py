"""Looking inside an experiment as it runs: its matrix products, and the networks that it trains."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import numpy as np

from mlp_lab.engine import divergence, kernels
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.epochs import train
from mlp_lab.engine.network import Network
from mlp_lab.engine.training import Recipe, Run, steps


@dataclass
class Products:
    count: int = 0
    seconds: float = 0


@contextmanager
def products() -> Iterator[Products]:
    """Times those of every forward and backward pass, and the matrices factorized."""
    seen, now = Products(), time.perf_counter

    def timed(product: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arrays: Array) -> Any:
            start = now()
            result = product(*arrays)
            seen.seconds += now() - start
            seen.count += 1
            return result

        return call

    with (
        patch.object(kernels, "dot", timed(kernels.dot)),
        patch.object(kernels, "stacked_product", timed(kernels.stacked_product)),
        patch.object(np.linalg, "eigh", timed(np.linalg.eigh)),
    ):
        yield seen


@dataclass
class Fit:
    """All that it takes to repeat the training of one network or stack."""

    start: Network
    recipe: Recipe
    inputs: Array
    targets: Array
    epochs: int = 1

    def __call__(self) -> Run:
        run = Run.start(self.start, self.recipe.optimizer)
        train(run, self.recipe, self.inputs, self.targets, self.epochs)
        return run


def fits(action: Callable[[], object]) -> list[Fit]:
    """Every training that `action` does."""
    seen: dict[int, tuple[Run, Fit]] = {}

    def noted(run: Run, recipe: Recipe, inputs: Array, targets: Array) -> Iterator[None]:
        if id(run) not in seen:
            start = run.network.like(run.network.parameters.copy())
            seen[id(run)] = run, Fit(start, recipe, inputs, targets)
        seen[id(run)][1].epochs = run.epoch + 1
        return steps(run, recipe, inputs, targets)

    with patch.object(divergence, "steps", noted):
        action()
    return [fit for _, fit in seen.values()]
