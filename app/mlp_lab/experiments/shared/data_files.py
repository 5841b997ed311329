"""What the data files of several topics' scripts share."""

import hashlib
from collections.abc import Callable, Set
from typing import Any

import numpy as np

from mlp_lab.data import fashion
from mlp_lab.progress import Progress, Running

from ..contract.experiment import Arrays, DataFile, Request
from . import images


def named_by(stem: str, fields: Set[str]) -> Callable[[Request], str]:
    """A name that changes with those fields, and with the name of an uploaded file."""

    def name(request: Request) -> str:
        settings = request.model_dump_json(include=set(fields), exclude={"file": {"size"}})
        return f"{stem}_{hashlib.sha256(settings.encode()).hexdigest()[:6]}.npz"

    return name


def image_set(request: Any) -> fashion.SetName:
    return getattr(request, "data", "sample")


def image_arrays(request: Request) -> Running[Arrays]:
    arrays = {}
    for part in fashion.FILES:
        loaded = images.load(part, image_set(request))
        arrays[f"{part}_pixels"] = loaded.pixels
        arrays[f"{part}_labels"] = loaded.labels.astype(np.uint8)
        yield Progress()
    return arrays


FASHION = DataFile(lambda request: f"fashion_mnist_{image_set(request)}.npz", image_arrays)
"""One file serves every script that reads the same set of images."""
