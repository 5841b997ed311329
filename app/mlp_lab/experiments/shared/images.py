"""Fashion-MNIST in requests and results. A picture is its 784 bytes, row by row, in base64."""

from base64 import b64encode
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from mlp_lab.data import fashion
from mlp_lab.data.fashion.files import FullSetError
from mlp_lab.engine.arrays import Array

from ..contract.cost import Cost
from ..contract.experiment import InputError

ImageSet: TypeAlias = Annotated[
    fashion.SetName,
    Field(title="Images", description="The shipped sample, or the full set if it is installed."),
]


def load(part: fashion.PartName, data: fashion.SetName) -> fashion.Images:
    try:
        return fashion.load(part, data)
    except FullSetError as error:
        raise InputError("data", f"{error} The sample needs no set-up.") from None


def loading(data: fashion.SetName) -> Cost:
    """Reading a set for the first time."""
    size = sum(fashion.SIZES[data].values()) * fashion.PIXELS
    return Cost(6e-9 * size, 2 * size, "data")


def pictures(pixels: Array) -> list[str]:
    """Each row of bytes, for `picture` in kit/charts/images.js."""
    return [b64encode(row.tobytes()).decode() for row in pixels]


def weight_pictures(weights: Array) -> list[str]:
    """Each row as signed bytes, its largest weight at ±127, for `weightPicture`."""
    largest = np.abs(weights).max(axis=-1, keepdims=True)
    return pictures(np.rint(127 * (weights / np.where(largest > 0, largest, 1))).astype(np.int8))
