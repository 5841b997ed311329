"""Every activation function beside its derivative."""

from typing import Annotated

import numpy as np

from mlp_lab.engine.activations import ACTIVATIONS, ActivationName, gelu_gate
from mlp_lab.engine.layers import Activation

from ..contract import cost
from ..contract.experiment import Experiment, Model, Request
from ..shared import fields

FLAT = 0.02
NUDGE = 0.5
# Two more samples lie on either side of zero, where a slope may jump.
Z = np.sort(np.append(np.arange(-120, 121) / 20, [-1e-9, 1e-9]))


class ActivationsRequest(Request):
    activation: fields.Activation = "sigmoid"
    z: Annotated[float, fields.slider("Preactivation z", -6, 6, 0.1, limits=(-1000, 1000))] = 1

    def cost(self) -> cost.Cost:
        return cost.Cost(seconds=1.5e-3)


class ActivationCurve(Model):
    values: list[float]
    slopes: list[float]


class ActivationsResult(Model):
    value: float
    slope: float
    nudged: list[float]
    """The values at z − 0.5 and z + 0.5."""
    steepest: float
    """The largest slope among the samples."""
    flat: list[list[float]]
    """Each stretch of the samples, as [from, to], where the slope is within ±`flat_below`."""
    flat_below: float = FLAT
    samples: list[float]
    """The z of each point on the curves, from −6 to 6."""
    curves: dict[ActivationName, ActivationCurve]


def sample(activation: Activation) -> ActivationCurve:
    h = activation.value(Z)
    slopes = activation.slope(Z, h)
    return ActivationCurve(values=h.round(7).tolist(), slopes=slopes.round(7).tolist())


def run(request: ActivationsRequest) -> ActivationsResult:
    """Give one activation's value and slope at z, and the curves of all eight."""
    activation = ACTIVATIONS[request.activation]
    z = request.z + np.array([0, -NUDGE, NUDGE])
    h = activation.value(z)
    curves = {name: sample(each) for name, each in ACTIVATIONS.items()}
    slopes = np.array(curves[request.activation].slopes)
    edges = np.flatnonzero(np.diff(np.abs(slopes) < FLAT, prepend=False, append=False))
    return ActivationsResult(
        value=h[0],
        slope=activation.slope(z, h)[0],
        nudged=h[1:].tolist(),
        steepest=slopes.max(),
        flat=Z[edges.reshape(-1, 2) - (0, 1)].tolist(),
        samples=Z.tolist(),
        curves=curves,
    )


EXPERIMENT = Experiment(
    "activations",
    ActivationsRequest,
    ActivationsResult,
    run,
    engine=[
        *(
            part
            for each in ACTIVATIONS.values()
            for part in (each.value, each.slope)
            if part is not np.tanh
        ),
        gelu_gate,
    ],
    figures={"activations": "What should go between the layers?"},
    examples={"Saturated": {"activation": "tanh", "z": 4}},
)
