"""The exact linear regions of a ReLU network over a square of the plane.

Within a region of the layers before it, a unit's preactivation is affine in the input. It is
therefore zero along a straight line, which cuts that convex polygon into at most two.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ..network import Network
from ..propagation import forward

ON_THE_LINE = 1e-11  # A preactivation this small is zero, so that rounding cuts off no slivers.

Corners = list[list[float]]


@dataclass(frozen=True, slots=True)
class Region:
    corners: Corners  # [x, y], counterclockwise
    pattern: str  # "1" for each unit that is on and "0" for each that is off, layer after layer


def regions_by_layer(network: Network, reach: float = 1) -> Iterator[list[Region]]:
    """The regions of the square within ±`reach`, after each layer of ReLU units in turn."""
    square = [[-reach, -reach], [reach, -reach], [reach, reach], [-reach, reach]]
    regions = [Region(square, "")]
    for index, layer in enumerate(network.dense):
        places = np.array(list(chain.from_iterable(region.corners for region in regions)))
        z = forward(network, places).preactivations[index]
        rows = iter(np.hstack([places, z]).tolist())  # Each corner carries every unit's z.
        pieces = [(list(islice(rows, len(each.corners))), each.pattern) for each in regions]
        for column in range(2, 2 + len(layer.bias)):
            pieces = [
                (piece, pattern + side)
                for corners, pattern in pieces
                for side, piece in cut(corners, column)
            ]
        regions = [Region([row[:2] for row in corners], pattern) for corners, pattern in pieces]
        yield regions


def cut(corners: Corners, column: int) -> list[tuple[str, Corners]]:
    """The parts of a convex polygon where the affine quantity in `column` is off, and on."""
    z = [corner[column] for corner in corners]
    if max(z) <= ON_THE_LINE:
        return [("0", corners)]
    if min(z) >= -ON_THE_LINE:
        return [("1", corners)]
    off, on = [], []
    for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
        here, there = start[column], end[column]
        if here <= ON_THE_LINE:
            off.append(start)
        if here >= -ON_THE_LINE:
            on.append(start)
        if min(here, there) < -ON_THE_LINE and max(here, there) > ON_THE_LINE:
            share = here / (here - there)
            crossing = [a + share * (b - a) for a, b in zip(start, end, strict=True)]
            off.append(crossing)
            on.append(crossing)
    return [("0", off), ("1", on)]


def most_regions(units: int) -> int:
    """For one layer. The kth line meets at most k − 1 others, and so adds at most k regions."""
    return 1 + units * (units + 1) // 2
