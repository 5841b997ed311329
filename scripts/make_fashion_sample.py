"""Make the shipped sample from the full Fashion-MNIST set, such as Debian's dataset-fashion-mnist.

python -m scripts.make_fashion_sample
"""

import gzip

import numpy as np

from mlp_lab.data.fashion import CLASSES, FILES, SIZES, load
from mlp_lab.data.fashion.files import SAMPLE, to_idx
from mlp_lab.engine.arrays import Array


def taking_turns(labels: Array, count: int) -> Array:
    """The indices of each class's first image, then of each one's second, and so on."""
    each = count // len(CLASSES)
    firsts = [np.flatnonzero(labels == label)[:each] for label in range(len(CLASSES))]
    return np.column_stack(firsts).ravel()


def main() -> None:
    for part, names in FILES.items():
        full = load(part, "full")
        sample = full[taking_turns(full.labels, SIZES["sample"][part])]
        arrays = sample.pixels.reshape(-1, 28, 28), sample.labels.astype(np.uint8)
        for name, array in zip(names, arrays, strict=True):
            (SAMPLE / f"{name}.gz").write_bytes(gzip.compress(to_idx(array), mtime=0))


if __name__ == "__main__":
    main()
