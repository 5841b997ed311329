"""A network's outputs, and everything it computed on the way."""

from typing import Self

import numpy as np
from pydantic import model_validator

from mlp_lab.engine.propagation import forward

from ..contract import cost
from ..contract.experiment import Experiment, Model, Request, require_finite
from ..shared import listings
from ..shared.fields import Matrix
from ..shared.networks import NetworkSpec

EXAMPLE = NetworkSpec.by_hand([([[2]], [-1], "relu"), ([[2]], [1], "identity")])


class ForwardRequest(Request):
    data_fields = ("network", "inputs")

    network: NetworkSpec = EXAMPLE
    inputs: Matrix = [[3]]
    """A row for each example."""

    @model_validator(mode="after")
    def _inputs_fit(self) -> Self:
        self.network.require_inputs("inputs", self.inputs)
        return self

    def cost(self) -> cost.Cost:
        architecture, rows = self.network.architecture, len(self.inputs)
        lower = "the number of rows in inputs"
        # The last layer's activations are sent twice, and a row takes the memory of four numbers.
        numbers = rows * (2 * architecture.unit_count + architecture.widths[-1])
        brackets = cost.reply(8 * rows * len(architecture.activations), lower, length=1)
        return cost.passes(architecture, rows, lower) + cost.reply(numbers, lower) + brackets


class LayerValues(Model):
    preactivations: list[list[float]]
    """z = Wx + b, a row for each example."""
    activations: list[list[float]]
    """h = σ(z)"""


class ForwardResult(Model):
    outputs: list[list[float]]
    layers: list[LayerValues]
    parameter_count: int


@np.errstate(all="ignore")
def run(request: ForwardRequest) -> ForwardResult:
    """Run a network on some inputs, in float64, and return what every layer computed."""
    network = request.network.build()
    trace = forward(network, np.array(request.inputs, np.float64))
    require_finite("network", *trace.preactivations)
    layers = [
        LayerValues(preactivations=z.tolist(), activations=h.tolist())
        for z, h in zip(trace.preactivations, trace.activations, strict=True)
    ]
    return ForwardResult(
        outputs=layers[-1].activations, layers=layers, parameter_count=network.parameters.size
    )


XOR = NetworkSpec.by_hand([([[1, 1], [1, 1]], [0, -1], "relu"), ([[1, -2]], [0], "identity")])

EXPERIMENT = Experiment(
    "forward",
    ForwardRequest,
    ForwardResult,
    run,
    engine=[*listings.FORWARD],
    examples={
        "XOR from two ReLU units": {
            "network": XOR.model_dump(),
            "inputs": [[0, 0], [0, 1], [1, 0], [1, 1]],
        }
    },
)
