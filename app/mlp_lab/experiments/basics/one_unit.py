"""The smallest network there is: h = max(0, wx + b), then y = vh + c."""

import numpy as np

from mlp_lab.engine.activations import relu
from mlp_lab.engine.propagation import forward, predict

from ..contract import cost
from ..contract.experiment import Experiment, Model
from ..shared import hinge, listings

REACH = hinge.LIMITS[1]  # The curves span every x that may be asked for.


class OneUnitRequest(hinge.InputRequest):
    def cost(self) -> cost.Cost:
        return cost.Cost(seconds=2e-4)


class Row(Model):
    x: float
    preactivation: float
    activation: float
    output: float
    identity_output: float
    """The output if the ReLU were left out."""


class OneUnitResult(Row):
    threshold: float | None
    """The x at which the unit switches. `null` if it is the same for every x within ±1,000."""
    slope: float
    """Where the unit is on, y = slope · x + intercept. Where it is off, y = c."""
    intercept: float
    corners: list[Row]
    """Both ends of the range, and the threshold. Straight lines between them give the curves."""
    table: list[Row]
    """At x = −1, 0, 1 and 2."""
    parameter_count: int


def run(request: OneUnitRequest) -> OneUnitResult:
    """Work through a network of one ReLU unit, at one input and as a formula."""
    w, b, v, c = request.w, request.b, request.v, request.c
    inputs = np.array([request.x, -1, 0, 1, 2, *hinge.corners(w, b, REACH)], np.float64)[:, None]

    network = request.network("relu")
    trace = forward(network, inputs)
    without_relu = predict(request.network("identity"), inputs)
    columns = [inputs, trace.preactivations[0], trace.activations[0], trace.outputs, without_relu]
    rows = [Row(**dict(zip(Row.model_fields, row, strict=True))) for row in np.hstack(columns)]
    return OneUnitResult(
        **dict(rows[0]),
        threshold=hinge.threshold(w, b, REACH),
        slope=v * w,
        intercept=v * b + c,
        table=rows[1:5],
        corners=rows[5:],
        parameter_count=network.parameters.size,
    )


EXPERIMENT = Experiment(
    "one-unit",
    OneUnitRequest,
    OneUnitResult,
    run,
    engine=[relu, *listings.FORWARD],
    figures={"one-unit": "What does one hidden unit compute?"},
    examples={"Below the threshold": {"x": 0}},
    stages={
        "sum": "the weighted sum",
        "relu": "the ReLU",
        "output": "the output",
        "identity": "the network without the ReLU",
        "numbers": "the formula and a table",
    },
)
