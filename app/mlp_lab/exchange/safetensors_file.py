"""Safetensors files, with the keys of the matching `torch.nn.Sequential`: 0.weight, 0.bias, …

Such a file holds only numbers and text, so opening one runs no code. The lab lists the modules in
its metadata, because the keys alone do not say which activation lies between two layers.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.network import Network

from .sequential import ACTIVATION_MODULES, ModelError, Module, as_modules, from_modules

VERSION = "1"
PICKLE_STARTS = (b"PK\x03\x04", b"\x80")
CONVERT = """\
from safetensors.torch import save_file
save_file(torch.load("model.pt", weights_only=True), "model.safetensors")"""


class UnknownActivationError(ModelError):
    """The file does not say what lies between its layers, and nobody else has."""


@dataclass(frozen=True)
class SavedNetwork:
    network: Network
    metadata: Mapping[str, str]

    @property
    def estimator(self) -> dict[str, Any]:
        """The `settings` and `fitted` attributes of the estimator that it belongs to, if any."""
        try:
            return dict(json.loads(self.metadata.get("estimator", "{}")))
        except (ValueError, TypeError):
            raise ModelError("It is damaged: its metadata cannot be read.") from None

    @property
    def fitted(self) -> dict[str, Any]:
        return dict(self.estimator.get("fitted", {}))


def write(network: Network, metadata: Mapping[str, str]) -> bytes:
    modules = as_modules(network)
    tensors = {
        f"{index}.{name}": np.ascontiguousarray(array)
        for index, module in enumerate(modules)
        for name, array in module.arrays.items()
    }
    kinds = " ".join(module.kind for module in modules)
    return save(tensors, {**metadata, "format": "pt", "mlp_lab": VERSION, "modules": kinds})


def read(content: bytes, activation: str | None = None) -> SavedNetwork:
    """`activation` follows every hidden layer of a file that does not list its modules."""
    arrays = by_module(tensors_in(content))
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    metadata = header.get("__metadata__") or {}
    if "mlp_lab" not in metadata:
        return SavedNetwork(from_modules(with_activation(arrays, activation)), metadata)
    if metadata["mlp_lab"] != VERSION:
        raise ModelError("It was saved by a later release of MLP Lab. Upgrade to open it.")
    kinds = metadata.get("modules", "").split()
    if max(arrays) >= len(kinds):
        raise ModelError("It is damaged: it holds more layers than it lists.")
    modules = [Module(kind, arrays.get(index, {})) for index, kind in enumerate(kinds)]
    return SavedNetwork(from_modules(modules), metadata)


def tensors_in(content: bytes) -> dict[str, Array]:
    try:
        return load(content)
    except SafetensorError as error:
        if content.startswith(PICKLE_STARTS):
            raise ModelError(
                "It looks like a PyTorch .pt file or another pickle, which can run code, so the "
                f"lab never opens one. If it holds a state_dict, convert it with:\n{CONVERT}"
            ) from None
        raise ModelError(f"It is not a safetensors file, or is cut short ({error}).") from None
    except KeyError as error:
        raise ModelError(f"NumPy has no type {error}. Save model.float() instead.") from None


def by_module(tensors: Mapping[str, Array]) -> dict[int, dict[str, Array]]:
    """By position in the Sequential, as in 0.weight or net.0.weight, or by number: fc1.weight."""
    arrays: dict[int, dict[str, Array]] = {}
    prefixes = set()
    for key, array in sorted(tensors.items()):
        found = re.fullmatch(r"(.*\D|)(\d{1,6})\.(weight|bias)", key)
        if found:
            prefixes.add(found[1])
            arrays.setdefault(int(found[2]), {})[found[3]] = array
        if not found or len(prefixes) > 1:
            raise ModelError(
                f"It holds “{key[:60]}”. The lab opens one torch.nn.Sequential of Linear layers, "
                "whose keys are 0.weight, 0.bias, 2.weight and so on."
            )
    if not arrays:
        raise ModelError("It holds no weights.")
    return dict(sorted(arrays.items()))


def with_activation(arrays: Mapping[int, dict[str, Array]], activation: str | None) -> list[Module]:
    """A skipped position held something without parameters, which is taken for the activation.

    If none is skipped, as in a ModuleList, the model's own `forward` may apply one after each.
    """
    skips_none = max(arrays) - min(arrays) + 1 == len(arrays)
    kinds = {layer.name: kind for kind, layer in ACTIVATION_MODULES.items()}
    modules = []
    for index, following in pairwise([*arrays, max(arrays) + 1]):
        if np.ndim(arrays[index].get("weight", ())) != 2:
            shapes = {name: array.shape for name, array in arrays[index].items()}
            raise ModelError(
                f"Layer {index} has the shapes {shapes}, so it is no Linear layer, and the file "
                "does not say what it is. In Python, `mlp_lab.from_torch(model)` can tell."
            )
        modules.append(Module("Linear", arrays[index]))
        if following > index + 1 or (skips_none and following in arrays):
            if activation and activation not in kinds:
                raise ModelError(f"`activation` is {activation!r}. Use one of {', '.join(kinds)}.")
            if not activation:
                raise UnknownActivationError(
                    "The file does not say which activation lies between its layers. "
                    f"Give `activation`: one of {', '.join(ACTIVATIONS)}."
                )
            modules.append(Module(kinds[activation]))
    return modules
