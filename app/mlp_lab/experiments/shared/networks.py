"""A network as JSON, and its passage to and from the engine."""

from collections.abc import Iterable
from typing import Annotated, Self, cast

from pydantic import Field, model_validator

from mlp_lab.engine.activations import ActivationName
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.network import Network

from ..contract.experiment import Model
from .fields import Matrix, Vector, require_columns, require_length


class LayerSpec(Model):
    weights: Matrix
    """Shape (outputs, inputs): a row for each unit."""
    bias: Vector
    activation: ActivationName

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        require_columns("weights", self.weights, len(self.weights[0]), "the first row has that")
        require_length("bias", self.bias, len(self.weights), "one for each row of weights")
        return self


class NetworkSpec(Model):
    layers: Annotated[list[LayerSpec], Field(min_length=1, max_length=1000), Field(fail_fast=True)]

    @model_validator(mode="after")
    def _layers_fit_together(self) -> Self:
        for index, layer in enumerate(self.layers[1:], start=1):
            units = len(self.layers[index - 1].bias)
            because = "one for each unit of the layer before (weights are outputs × inputs)"
            require_columns(f"layers[{index}].weights", layer.weights[:1], units, because)
        return self

    @classmethod
    def by_hand(cls, layers: Iterable[tuple[Matrix, Vector, ActivationName]]) -> Self:
        return cls(layers=[LayerSpec(weights=w, bias=b, activation=name) for w, b, name in layers])

    @classmethod
    def of(cls, network: Network) -> Self:
        return cls.by_hand(
            (layer.weights.tolist(), layer.bias.tolist(), cast(ActivationName, name))
            for layer, name in zip(network.dense, network.architecture.activations, strict=True)
        )

    @property
    def architecture(self) -> Architecture:
        widths = (len(self.layers[0].weights[0]), *(len(layer.bias) for layer in self.layers))
        return Architecture.dense(widths, [layer.activation for layer in self.layers])

    def build(self) -> Network:
        return Network.by_hand((each.weights, each.bias, each.activation) for each in self.layers)

    def require_inputs(self, field: str, rows: list[list[float]]) -> None:
        inputs = len(self.layers[0].weights[0])
        require_columns(field, rows, inputs, "one for each input of the network")
