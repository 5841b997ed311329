"""A trained network as a safetensors file, for a reply to carry."""

import base64
import json
from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeAlias

from pydantic import Field

from mlp_lab.engine.network import Network
from mlp_lab.exchange import safetensors_file
from mlp_lab.exchange.sequential import as_source

from ..contract.experiment import Model


class NetworkFile(Model):
    """PyTorch and `mlp_lab.load` open it. Its metadata repeats the three descriptions."""

    content: str
    """The safetensors file, in base64."""
    sequential: str
    """The PyTorch model whose `state_dict` it is."""
    inputs: str
    """What the network takes, in words."""
    outputs: str
    """What it gives, in words."""

    @classmethod
    def of(
        cls, network: Network, fitted: Mapping[str, Any], inputs: str, outputs: str, **metadata: str
    ) -> Self:
        """`fitted` holds the attributes that `mlp_lab.load` gives its estimator, as `classes_`."""
        words = {"sequential": as_source(network), "inputs": inputs, "outputs": outputs}
        estimator = json.dumps({"fitted": fitted})
        content = safetensors_file.write(network, {**metadata, **words, "estimator": estimator})
        return cls(content=base64.b64encode(content).decode(), **words)


FileIfAsked: TypeAlias = Annotated[NetworkFile | None, Field(exclude_if=lambda file: file is None)]
