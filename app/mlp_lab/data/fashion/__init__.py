"""Fashion-MNIST, by Zalando Research: gray pictures of clothes, 28 × 28 pixels, in ten classes.

A sample ships with the lab. Its classes take turns, so `load("train")[:1000]` has 100 of each.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from mlp_lab.engine.arrays import Array

from .files import full_folder, read_full, read_sample

SetName: TypeAlias = Literal["sample", "full"]
PartName: TypeAlias = Literal["train", "test"]

CLASSES = (
    *("T-shirt", "Trouser", "Pullover", "Dress", "Coat"),
    *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
)
PIXELS = 28 * 28
SIZES: dict[SetName, dict[PartName, int]] = {
    "sample": {"train": 6_000, "test": 2_000},
    "full": {"train": 60_000, "test": 10_000},
}
FILES: dict[PartName, tuple[str, str]] = {
    "train": ("train-images-idx3-ubyte", "train-labels-idx1-ubyte"),
    "test": ("t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"),
}


@dataclass(frozen=True, slots=True)
class Images:
    pixels: Array  # (images, 784) bytes, row by row, from 0 for black to 255 for white
    labels: Array  # (images,) indices into CLASSES

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, chosen: slice | Array) -> "Images":
        return Images(self.pixels[chosen], self.labels[chosen])

    def inputs(self) -> Array:
        return brightness(self.pixels)


def brightness(pixels: Array) -> Array:
    """What a network is fed: a new float32 array, from 0 to 1."""
    return np.divide(pixels, 255, dtype=np.float32)


@cache
def load(part: PartName, data: SetName = "sample") -> Images:
    """Read-only, and read once. Raises FullSetError if the full set is absent or damaged."""
    pixels, labels = (
        read_sample(name) if data == "sample" else read_full(full_folder(), name)
        for name in FILES[part]
    )
    labels = labels.astype(np.intp)
    labels.flags.writeable = False
    return Images(pixels.reshape(-1, PIXELS), labels)
