"""Two-class puzzles on the plane, all within the square from −6 to 6."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from numpy.random import Generator

from mlp_lab.engine.arrays import Array

ToyName: TypeAlias = Literal["circles", "xor", "spiral", "moons", "checkerboard", "blobs"]

EXTENT = 6.0


def polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def circles(labels: Array, random: Generator) -> Array:
    """Class 1 fills a disc, and class 0 a ring around it."""
    inner, outer = np.where(labels, 0, 3.5), np.where(labels, 2.5, 5)
    radius = np.sqrt(random.uniform(inner**2, outer**2))
    return polar(radius, random.uniform(0, 2 * np.pi, len(labels)))


def board(labels: Array, random: Generator, side: int, gap: float) -> Array:
    """A side × side board in which each class has the squares of one color."""
    squares = np.argwhere(np.ones((side, side)))
    corners = np.empty((len(labels), 2))
    for label in (0, 1):
        own = squares[squares.sum(axis=1) % 2 != label]
        corners[labels == label] = np.resize(own, ((labels == label).sum(), 2))
    size = 10.5 / side
    return (corners - side / 2) * size + random.uniform(gap, size - gap, corners.shape)


def xor(labels: Array, random: Generator) -> Array:
    return board(labels, random, side=2, gap=0.3)


def checkerboard(labels: Array, random: Generator) -> Array:
    return board(labels, random, side=4, gap=0.3)


def spiral(labels: Array, random: Generator) -> Array:
    """Two arms of 1¾ turns each, half a turn apart."""
    along = (np.arange(len(labels)) + random.random(len(labels))) / len(labels)
    return polar(0.3 + 5 * along, 3.5 * np.pi * along + np.pi * labels)


def moons(labels: Array, random: Generator) -> Array:
    arc = polar(random.normal(3.2, 0.28, len(labels)), random.uniform(0, np.pi, len(labels)))
    return (arc - (1.6, 0.8)) * np.where(labels, -1, 1)[:, None]


def blobs(labels: Array, random: Generator) -> Array:
    return random.normal(np.where(labels, 2.2, -2.2)[:, None], 0.95, (len(labels), 2))


TOYS: dict[ToyName, Callable[[Array, Generator], Array]] = {
    "circles": circles,
    "xor": xor,
    "spiral": spiral,
    "moons": moons,
    "checkerboard": checkerboard,
    "blobs": blobs,
}


def toy(name: ToyName, count: int, noise: float, random: Generator) -> tuple[Array, Array]:
    """Points (count, 2) and labels (count,), half of each class, jittered by `noise` (an SD)."""
    labels = np.arange(count) % 2
    points = TOYS[name](labels, random) + random.normal(0, noise, (count, 2))
    return points.clip(-EXTENT, EXTENT), labels


SurfaceName: TypeAlias = Literal["plane", "hills"]


def plane(points: Array) -> Array:
    return points.sum(axis=1) / (2 * EXTENT)


def hills(points: Array) -> Array:
    """Three hills and three hollows, in two rows."""
    centers = np.array([(x, y) for x in (-4, 0, 4) for y in (-2.5, 2.5)])
    distances = np.square(points[:, None] - centers).sum(axis=-1)
    return np.exp(-distances / 3) @ np.array([-1, 1, 1, -1, -1, 1])


SURFACES: dict[str, Callable[[Array], Array]] = {"plane": plane, "hills": hills}


def surface(name: str, count: int, noise: float, random: Generator) -> tuple[Array, Array]:
    """Points (count, 2) and heights (count,) from −1 to 1, each measured `noise` off its place."""
    points = random.uniform(-EXTENT, EXTENT, (count, 2))
    return points, SURFACES[name](points + random.normal(0, noise, (count, 2)))
