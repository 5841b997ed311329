"""The loss, and its derivative with respect to every parameter."""

from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator

from mlp_lab.engine.losses import LOSSES, LossName
from mlp_lab.engine.penalties import Penalty
from mlp_lab.engine.propagation import backward, forward

from ..contract import cost
from ..contract.experiment import Experiment, InputError, Model, Request, require_finite
from ..shared import listings
from ..shared.fields import Matrix, require_columns, require_length, slider
from ..shared.networks import NetworkSpec

EXAMPLE = NetworkSpec.by_hand(
    [([[0.5, 0.25], [-0.5, 1]], [0.5, -0.5], "relu"), ([[1, -1]], [0], "identity")]
)


def target_kind(targets: Any) -> str:
    flat = isinstance(targets, list) and targets and not isinstance(targets[0], list)
    return "(classes)" if flat else "(rows)"


Targets: TypeAlias = Annotated[
    Annotated[Matrix, Tag("(rows)")]
    | Annotated[list[float], Field(fail_fast=True), Tag("(classes)")],
    Discriminator(target_kind),
]


class BackpropRequest(Request):
    data_fields = ("network", "inputs", "targets")

    network: NetworkSpec = EXAMPLE
    inputs: Matrix = [[1, 2]]
    """A row for each example."""
    targets: Targets = [[1.0]]
    """A row for each example or, for `cross_entropy`, a class index for each."""
    loss: Annotated[LossName, Field(title="Loss")] = "mse"
    """Both cross-entropies read the network's outputs as logits."""
    l2: Annotated[float, slider("L2 strength", 0, 1, 0.01, limits=(0, 1e6))] = 0
    """Adds (l2 / 2) Σ‖W‖² over the weights, and not the biases."""

    @model_validator(mode="after")
    def _data_fits(self) -> Self:
        self.network.require_inputs("inputs", self.inputs)
        require_length("targets", self.targets, len(self.inputs), "one for each row of inputs")
        check_targets(self.targets, self.loss, outputs=self.network.architecture.widths[-1])
        return self

    def cost(self) -> cost.Cost:
        architecture = self.network.architecture
        one_way = cost.passes(architecture, len(self.inputs), "the number of rows in inputs")
        return one_way + one_way + cost.reply(architecture.parameter_count, "the size of network")


def check_targets(targets: list[Any], loss: LossName, outputs: int) -> None:
    has_rows = isinstance(targets[0], list)
    if loss == "cross_entropy":
        if has_rows:
            raise InputError("targets", "cross_entropy takes class indices, such as [0, 2, 1].")
        for index, label in enumerate(targets):
            if label % 1 or not 0 <= label < outputs:
                classes = f"a class from 0 to {outputs - 1}, one for each output of the network"
                raise InputError(f"targets[{index}]", f"is {label:g}, but must be {classes}.")
        return
    if not has_rows:
        raise InputError("targets", f"{loss} takes a row for each example, such as [[0], [1]].")
    require_columns("targets", targets, outputs, "one for each output of the network")
    if loss == "binary_cross_entropy" and not 0 <= np.min(targets) <= np.max(targets) <= 1:
        raise InputError("targets", "binary_cross_entropy takes targets from 0 to 1.")


class LayerGradient(Model):
    weights: list[list[float]]
    bias: list[float]


class BackpropResult(Model):
    loss: float
    """With the L2 term."""
    gradients: list[LayerGradient]
    """∂loss/∂parameter, in the shape of the network."""


@np.errstate(all="ignore")
def run(request: BackpropRequest) -> BackpropResult:
    """Find the loss and its gradient by backpropagation, in float64."""
    network, targets = request.network.build(), np.array(request.targets, np.float64)
    loss, penalty = LOSSES[request.loss], Penalty(l2=request.l2)
    gradient = network.like(np.empty_like(network.parameters))

    trace = forward(network, np.array(request.inputs, np.float64))
    outputs = trace.outputs
    total = loss.value(outputs, targets) + penalty.value(network)
    backward(network, trace, loss.gradient(outputs, targets), gradient)
    penalty.add_gradient(network, gradient)

    require_finite("network", total, gradient.parameters, *trace.preactivations)
    return BackpropResult(
        loss=float(total),
        gradients=[
            LayerGradient(weights=layer.weights.tolist(), bias=layer.bias.tolist())
            for layer in gradient.dense
        ],
    )


SOFTMAX = NetworkSpec.by_hand([([[1, 0], [0, 1], [-1, -1]], [0, 0, 0], "identity")])

EXPERIMENT = Experiment(
    "backprop",
    BackpropRequest,
    BackpropResult,
    run,
    engine=[*listings.FORWARD, *listings.BACKWARD],
    examples={
        "Three classes, with L2": {
            "network": SOFTMAX.model_dump(),
            "inputs": [[1, 2], [-1, 0]],
            "targets": [1, 2],
            "loss": "cross_entropy",
            "l2": 0.1,
        }
    },
)
