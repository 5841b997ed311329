"""The smallest network there is: h = max(0, wx + b), then y = vh + c."""

from typing import Annotated

import numpy as np

from mlp_lab.engine.activations import ActivationName, relu
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import forward, predict

from .common import cost
from .common.experiment import Experiment, Model, Request
from .common.fields import slider

LIMITS = (-1000, 1000)
REACH = 1000.0  # The curves span every x that may be asked for.


class OneUnitRequest(Request):
    x: Annotated[float, slider("Input x", -3, 4, 0.1, limits=LIMITS)] = 3
    w: Annotated[float, slider("Weight w", -4, 4, 0.1, limits=LIMITS)] = 2
    b: Annotated[float, slider("Bias b", -4, 4, 0.1, limits=LIMITS)] = -1
    v: Annotated[float, slider("Weight v", -4, 4, 0.1, limits=LIMITS)] = 2
    c: Annotated[float, slider("Bias c", -4, 4, 0.1, limits=LIMITS)] = 1

    def network(self, activation: ActivationName) -> Network:
        hidden = ([[self.w]], [self.b], activation)
        return Network.by_hand([hidden, ([[self.v]], [self.c], "identity")])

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
    threshold = -b / w + 0 if abs(b) < REACH * abs(w) else None
    corners = [-REACH, REACH] if threshold is None else [-REACH, threshold, REACH]
    inputs = np.array([request.x, -1, 0, 1, 2, *corners], np.float64)[:, None]

    network = request.network("relu")
    hidden, last = forward(network, inputs)
    without_relu = predict(request.network("identity"), inputs)
    columns = [inputs, hidden.preactivations, hidden.activations, last.activations, without_relu]
    rows = [Row(**dict(zip(Row.model_fields, row, strict=True))) for row in np.hstack(columns)]
    return OneUnitResult(
        **dict(rows[0]),
        threshold=threshold,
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
    engine=[relu, forward],
    figures={"one-unit": "What does one hidden unit compute?"},
    examples={"Below the threshold": {"x": 0}},
)
