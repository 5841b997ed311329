"""A ReLU network creases the plane into flat pieces, and each layer folds the one before."""

from collections.abc import Callable
from itertools import islice
from typing import Annotated

import numpy as np
from pydantic import Field

from mlp_lab.data.plane_grid import grid_lines
from mlp_lab.engine.activations import ActivationName
from mlp_lab.engine.analysis.regions import Region, cut, most_regions, regions_by_layer
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.initialization import Initialization, initialize
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import forward

from ..contract import cost
from ..contract.experiment import Experiment, Model, Request
from ..shared import fields
from ..shared.networks import NetworkSpec

GRID = grid_lines(reach=1, lines=9, samples=33)
PLACES = GRID.reshape(-1, 2)
MOST_UNITS = 24


class Crease(Model):
    """A first-layer unit, which is on where x₁ cos(angle) + x₂ sin(angle) > offset."""

    angle: Annotated[float, Field(ge=-360, le=360)]
    """In degrees."""
    offset: Annotated[float, Field(ge=-10, le=10)]


class FoldsRequest(Request):
    width: Annotated[int, fields.slider("Units per layer", 1, 6, 1, limits=(1, MOST_UNITS))] = 4
    depth: Annotated[int, fields.slider("Layers", 1, 3, 1, limits=(1, 4))] = 2
    creases: Annotated[
        list[Crease | None], Field(title="Creases", max_length=MOST_UNITS), Field(fail_fast=True)
    ] = []
    """Sets first-layer units by hand, in order. A unit with `null`, or no entry, stays random."""
    seed: fields.Seed = 0

    def cost(self) -> cost.Cost:
        # The regions of a random network in the plane grow with the square of its units.
        units = self.width * self.depth
        regions = units**2 / 2
        seconds = 1e-3 * (1 + self.depth) + regions * 1e-5 * (2 + self.depth + self.width / 3)
        return cost.Cost(seconds, 7000 * regions, "width or depth")


class Piece(Model):
    corners: list[list[float]]
    """A convex polygon within the square from −1 to 1, counterclockwise."""
    pattern: str
    """1 for each unit that is on and 0 for each that is off, layer after layer so far."""
    folded: list[list[float]]
    """The corners in this layer's output, seen in three dimensions."""
    outputs: list[float]
    """What each unit of this layer gives at the average of the corners."""


class Sheet(Model):
    """The square after one more layer."""

    count: int
    regions: list[Piece]
    grid: list[list[list[float]]]
    """Nine lines across the square and nine up it, seen like `folded`."""


class FoldsResult(Model):
    network: NetworkSpec
    """The hidden layers. An affine output layer would add no crease."""
    creases: list[Crease]
    layers: list[Sheet]
    bound: int
    """1 + n(n + 1)/2: the most regions that the first layer could make."""


def build(request: FoldsRequest) -> tuple[Network, list[Crease]]:
    """Random weights, with biases that bring every unit's crease onto the square."""
    width, random = request.width, np.random.default_rng(request.seed)
    shifts, offsets = random.uniform((0, 0.15), (1, 0.6), (width, 2)).round(2).T
    angles = (360 * (np.arange(width) + shifts) / width).round(2)  # one in each sector
    relus: list[ActivationName] = ["relu"] * request.depth
    architecture = Architecture.dense((2, *[width] * request.depth), tuple(relus))
    network = initialize(architecture, Initialization("orthogonal"), random, np.float64)
    creases = [Crease(angle=a, offset=-o) for a, o in zip(angles, offsets, strict=True)]
    set_first_layer(network, creases)
    for index, layer in enumerate(network.dense[1:], start=1):
        z = forward(network, PLACES).preactivations[index]
        layer.bias[:] = z.std(axis=0) * random.uniform(0, 0.8, width) - z.mean(axis=0)
    for unit, crease in enumerate(request.creases[:width]):
        creases[unit] = crease or creases[unit]
    set_first_layer(network, creases)
    return network, creases


def set_first_layer(network: Network, creases: list[Crease]) -> None:
    angles = np.radians([crease.angle for crease in creases])
    network.dense[0].weights[:] = np.column_stack([np.cos(angles), np.sin(angles)])
    network.dense[0].bias[:] = [-crease.offset for crease in creases]


def viewpoint(outputs: Array) -> Callable[[Array], Array]:
    """A view of a layer's outputs in three dimensions. With up to three units, nothing is lost.

    Two axes follow the input's as closely as a rigid turn allows. The third shows what is left.
    """
    center = outputs.mean(axis=0)
    left, _, right = np.linalg.svd((outputs - center).T @ PLACES, full_matrices=False)
    floor = left @ right
    off_floor = np.eye(len(center)) - floor @ floor.T
    rest = (outputs - center) @ off_floor
    up = off_floor @ np.linalg.eigh(rest.T @ rest).eigenvectors[:, -1]
    if (rest @ up) @ np.square(PLACES).sum(axis=1) < 0:  # Edges curl upward, so no view flips.
        up = -up
    return lambda h: ((h - center) @ np.column_stack([floor, up])).round(4)


def sheet(network: Network, index: int, regions: list[Region]) -> Sheet:
    corners = np.array([corner for region in regions for corner in region.corners])
    outputs = forward(network, np.concatenate([PLACES, corners])).activations[index]
    seen = viewpoint(outputs[: len(PLACES)])(outputs)
    folded = iter(seen[len(PLACES) :].tolist())
    sizes = np.array([len(region.corners) for region in regions])
    # The layer is affine within a region, so its output at an average is the average output.
    middles = np.add.reduceat(outputs[len(PLACES) :], sizes.cumsum() - sizes) / sizes[:, None]
    return Sheet(
        count=len(regions),
        regions=[
            Piece(
                corners=region.corners,
                pattern=region.pattern,
                folded=list(islice(folded, len(region.corners))),
                outputs=middle,
            )
            for region, middle in zip(regions, middles.round(4).tolist(), strict=True)
        ],
        grid=seen[: len(PLACES)].reshape(len(GRID), -1, 3).tolist(),
    )


def run(request: FoldsRequest) -> FoldsResult:
    """Find the exact linear regions of a ReLU network over a square, layer by layer."""
    network, creases = build(request)
    return FoldsResult(
        network=NetworkSpec.of(network),
        creases=creases,
        layers=[sheet(network, *each) for each in enumerate(regions_by_layer(network))],
        bound=most_regions(request.width),
    )


EXPERIMENT = Experiment(
    "folds",
    FoldsRequest,
    FoldsResult,
    run,
    engine=[regions_by_layer, cut, most_regions],
    figures={"folds": "What does a ReLU do to the plane?"},
    examples={"One crease": {"width": 1, "depth": 1, "creases": [{"angle": 45, "offset": 0.2}]}},
)
