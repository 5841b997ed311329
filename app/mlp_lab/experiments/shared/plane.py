"""Classifying points on the plane: the data, the probability map and the score."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import Generator

from mlp_lab.data.plane_grid import grid_places
from mlp_lab.data.split import hold_out
from mlp_lab.data.toy import EXTENT, ToyName, toy
from mlp_lab.engine.activations import sigmoid
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.losses import LossName, softmax
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import predict
from mlp_lab.engine.scaling import Scaler

from ..contract.experiment import Model

SQUARE = np.array([[-EXTENT] * 2, [EXTENT] * 2])
LEAST_SPREAD = 1e-30  # Weights for a column that varies less would overflow.


class PlanePoints(Model):
    inputs: list[list[float]]
    labels: list[int]
    test: list[bool]
    """True for each point that was held out of training."""


class ProbabilityMap(Model):
    x: list[float]
    y: list[float]
    probability: list[list[float]]
    """`probability[j][i]` is that of class 1 at `(x[i], y[j])`."""
    classes: list[list[int]] | None = None
    """With more than two classes, the most probable one at each place."""


@dataclass(frozen=True)
class Plane:
    inputs: Array  # (points, 2), in their own units
    labels: Array  # (points,)
    test: Array  # (points,), True where held out
    bounds: Array  # (2, 2): the lower corner of the map, then the upper

    @classmethod
    def of_toy(
        cls, name: ToyName, count: int, noise: float, test_share: float, random: Generator
    ) -> Self:
        inputs, labels = toy(name, count, noise, random)
        return cls(inputs.round(3), labels, hold_out(labels, test_share, random), SQUARE)

    @classmethod
    def of_points(cls, inputs: Array, labels: Array, test_share: float, random: Generator) -> Self:
        spans = np.ptp(inputs, axis=0)
        margin = np.where(spans > LEAST_SPREAD, spans / 10, 1)
        bounds = np.array([inputs.min(axis=0) - margin, inputs.max(axis=0) + margin])
        return cls(inputs, labels, hold_out(labels, test_share, random), bounds)

    @property
    def outputs(self) -> int:
        """One logit for two classes, and otherwise one for each."""
        classes = int(self.labels.max()) + 1
        return classes if classes > 2 else 1

    @property
    def loss(self) -> LossName:
        return "binary_cross_entropy" if self.outputs == 1 else "cross_entropy"

    @cached_property
    def scaler(self) -> Scaler:
        found = Scaler.of(self.inputs[~self.test])
        return Scaler(found.mean, found.deviation * (found.deviation > LEAST_SPREAD))

    def standardized(self, inputs: Array) -> Array:
        """So that any units train alike."""
        return self.scaler.standardized(inputs).astype(np.float32)

    def training_set(self) -> tuple[Array, Array]:
        """Standardized inputs, and targets that suit `loss`."""
        inputs = self.standardized(self.inputs[~self.test])
        labels = self.labels[~self.test]
        return inputs, labels[:, None].astype(np.float32) if self.outputs == 1 else labels

    def on_raw_inputs(self, network: Network) -> Network:
        raw = network.astype(np.float64)
        self.scaler.fold_into_inputs(raw)
        return raw

    def accuracy(self, raw: Network, *, test: bool) -> float | None:
        chosen = self.test == test
        if not chosen.any():
            return None
        guesses = probabilities(raw, self.inputs[chosen]).argmax(axis=-1)
        return float(np.mean(guesses == self.labels[chosen]))

    def grid(self, raw: Network, resolution: int, digits: int = 15) -> ProbabilityMap:
        return self.grid_of(list(self.grid_pieces(raw, resolution)), resolution, digits)

    def grid_axes(self, resolution: int) -> Array:
        return np.linspace(self.bounds[0], self.bounds[1], resolution).T

    def grid_pieces(self, raw: Network, resolution: int) -> Iterator[Array]:
        """The probabilities a piece at a time, which bounds the memory and lets a run pause."""
        places = grid_places(*self.grid_axes(resolution))
        for piece in np.array_split(places, len(places) // 1024 + 1):
            yield probabilities(raw, piece)

    def grid_of(self, pieces: list[Array], resolution: int, digits: int = 15) -> ProbabilityMap:
        x, y = self.grid_axes(resolution)
        each = np.concatenate(pieces).reshape(resolution, resolution, -1)
        return ProbabilityMap(
            x=x.tolist(),
            y=y.tolist(),
            probability=each[..., 1].round(digits).tolist(),
            classes=each.argmax(axis=-1).tolist() if self.outputs > 1 else None,
        )

    def points(self) -> PlanePoints:
        return PlanePoints(
            inputs=self.inputs.tolist(), labels=self.labels.tolist(), test=self.test.tolist()
        )


def dataset_kind(dataset: object) -> str:
    """Which branch of a `dataset` field this is, so that errors speak of that branch alone."""
    return "(points)" if isinstance(dataset, dict | Model) else "(name)"


def probabilities(network: Network, inputs: Array) -> Array:
    """Shape (examples, classes), whether the network has one logit or one for each class."""
    logits = predict(network, inputs)
    if logits.shape[-1] > 1:
        return softmax(logits)
    positive = sigmoid(logits)
    return np.concatenate([1 - positive, positive], axis=-1)


def best_line_accuracy(inputs: Array, labels: Array) -> float:
    """Try lines at every half degree, each at every position between two points."""
    angles = np.linspace(0, np.pi, 360, endpoint=False)
    distances = np.column_stack([np.cos(angles), np.sin(angles)]) @ inputs.T
    in_order = labels[distances.argsort(axis=1)]
    # Call everything class 1, then move the line past one point at a time.
    right = labels.sum() + np.cumsum(1 - 2 * in_order, axis=1)
    return float(np.maximum(right, len(labels) - right).max() / len(labels))
