"""A network small enough to write out as matrices: h = σ(Wx + b), then y = Vh + c."""

from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from pydantic import Field, model_validator

from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import forward

from ..contract import cost
from ..contract.experiment import Experiment, InputError, Model, Request
from ..shared import fields, listings
from ..shared.networks import NetworkSpec

INPUTS, MOST_UNITS, MOST_HIDDEN_LAYERS = 2, 5, 3
TENTHS = np.array([tenth for tenth in range(-9, 13) if tenth]) / 10
"""What a random parameter may be: easy to multiply in one's head, and never zero."""

Index: TypeAlias = Annotated[int, Field(ge=0, lt=MOST_UNITS)]
Value: TypeAlias = Annotated[float, Field(ge=-1000, le=1000)]
Edit: TypeAlias = tuple[Index, Index, Index | Literal["bias"], Value]


class DenseLayerRequest(Request):
    input: Annotated[
        list[Value], Field(title="Input x", min_length=INPUTS, max_length=INPUTS, fail_fast=True)
    ] = [1, 2]
    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=MOST_UNITS)]],
        Field(title="Hidden widths", max_length=MOST_HIDDEN_LAYERS, fail_fast=True),
    ] = [3]
    activation: fields.Activation = "relu"
    edits: Annotated[list[Edit], Field(max_length=100, fail_fast=True)] = []
    """Parameters set by hand: `[layer, row, column or "bias", value]`, counting from 0."""
    seed: fields.Seed = 0
    """Draws every other parameter."""

    @property
    def architecture(self) -> Architecture:
        return Architecture.mlp(INPUTS, self.hidden, 1, self.activation)

    @model_validator(mode="after")
    def _edits_fit(self) -> Self:
        widths = self.architecture.widths
        for index, (layer, row, column, _) in enumerate(self.edits):
            has_row = layer + 1 < len(widths) and row < widths[layer + 1]
            if not has_row or (column != "bias" and column >= widths[layer]):
                shape = "-".join(map(str, widths))
                problem = f"is outside this {shape} network. Layers, rows and columns count from 0."
                raise InputError(f"edits[{index}]", problem)
        return self

    def network(self) -> Network:
        """Each layer is cut from a full-size one, so adding a unit leaves the others alone."""
        network = Network.zeros(self.architecture)
        shape = (MOST_HIDDEN_LAYERS + 1, MOST_UNITS, MOST_UNITS + 1)
        drawn = np.random.default_rng(self.seed).choice(TENTHS, shape)
        for layer, full in zip(network.dense, [*drawn[: len(self.hidden)], drawn[-1]], strict=True):
            outputs, inputs = layer.weights.shape
            layer.weights[:], layer.bias[:] = full[:outputs, :inputs], full[:outputs, -1]
        for index, row, column, value in self.edits:
            if column == "bias":
                network.dense[index].bias[row] = value
            else:
                network.dense[index].weights[row, column] = value
        return network

    def specification(self) -> NetworkSpec:
        return NetworkSpec.of(self.network())

    def cost(self) -> cost.Cost:
        return cost.Cost(seconds=3e-4)


class WorkedLayer(Model):
    weights: list[list[float]]
    """A row for each unit."""
    bias: list[float]
    inputs: list[float]
    preactivations: list[float]
    activations: list[float]


class DenseLayerResult(Model):
    layers: list[WorkedLayer]
    output: float
    widths: list[int]
    weight_count: int
    bias_count: int
    parameter_count: int


def run(request: DenseLayerRequest) -> DenseLayerResult:
    """Build a small dense network, run it on one input, and count its parameters."""
    network, architecture = request.network(), request.architecture
    inputs = np.array([request.input], np.float64)
    trace = forward(network, inputs)
    values = [inputs, *trace.activations[:-1]], trace.preactivations, trace.activations
    return DenseLayerResult(
        layers=[
            WorkedLayer(
                weights=layer.weights.tolist(),
                bias=layer.bias.tolist(),
                inputs=x[0].tolist(),
                preactivations=z[0].tolist(),
                activations=h[0].tolist(),
            )
            for layer, x, z, h in zip(network.dense, *values, strict=True)
        ],
        output=trace.outputs.item(),
        widths=list(architecture.widths),
        weight_count=architecture.weight_count,
        bias_count=architecture.unit_count,
        parameter_count=architecture.parameter_count,
    )


EXPERIMENT = Experiment(
    "dense-layer",
    DenseLayerRequest,
    DenseLayerResult,
    run,
    engine=[*listings.FORWARD],
    figures={"dense-layer": "How do units combine into a layer?"},
    examples={"Two hidden layers, one weight zeroed": {"hidden": [3, 3], "edits": [[0, 0, 1, 0]]}},
)
