"""Three ways to read a network's raw outputs, each with the loss that suits it."""

from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import Field

from mlp_lab.engine import losses
from mlp_lab.engine.activations import sigmoid
from mlp_lab.engine.arrays import Array

from ..contract import cost
from ..contract.experiment import Experiment, Model, Request
from ..shared.fields import slider

LIMITS = (-1000, 1000)
SWEEP = np.linspace(-6, 6, 61).round(1)
Raw: TypeAlias = Annotated[float, Field(ge=LIMITS[0], le=LIMITS[1])]


class OutputHeadsRequest(Request):
    value: Annotated[float, slider("Raw output, number", -6, 6, 0.1, limits=LIMITS)] = -1
    """The affine head's output."""
    target: Annotated[float, slider("True number", -6, 6, 0.1, limits=LIMITS)] = 2
    logit: Annotated[float, slider("Logit, yes or no", -6, 6, 0.1, limits=LIMITS)] = 1
    """What the sigmoid is given."""
    label: Annotated[Literal[0, 1], Field(title="Did it rain?")] = 1
    logits: Annotated[
        list[Raw], Field(title="Logits, three classes", min_length=3, max_length=3, fail_fast=True)
    ] = [1.5, 0.5, -1]
    """What the softmax is given."""
    true_class: Annotated[Literal[0, 1, 2], Field(title="True animal")] = 0

    def cost(self) -> cost.Cost:
        return cost.Cost(seconds=3e-4)


class Head(Model):
    prediction: list[float]
    """The number itself, the probability of yes, or a probability for each class."""
    loss: float
    losses: list[float]
    """The loss as the raw output (for softmax, the true class's) takes each value of `sweep`."""


class OutputHeadsResult(Model):
    affine: Head
    sigmoid: Head
    softmax: Head
    loss_by_label: list[float]
    """The sigmoid head's loss if `label` were 0, and if it were 1."""
    loss_by_class: list[float]
    """The softmax head's loss for each possible `true_class`."""
    sweep: list[float]
    sigmoid_curve: list[float]
    """The sigmoid of each value of `sweep`."""


def head(raw: Array, prediction: Array, loss: losses.LossName, target: Array, swept: int) -> Head:
    """Score `raw`, and then copies of it whose entry `swept` runs through the sweep."""
    outputs = np.tile(raw, (1 + len(SWEEP), 1, 1))
    outputs[1:, 0, swept] = SWEEP
    own, *others = (losses.LOSSES[loss].value(outputs, target) + 0).tolist()
    return Head(prediction=prediction.tolist(), loss=own, losses=others)


def run(request: OutputHeadsRequest) -> OutputHeadsResult:
    """Turn raw outputs into a number, a probability or class probabilities, and score each."""
    value, logit, logits = (
        np.array(raw, np.float64) for raw in ([request.value], [request.logit], request.logits)
    )
    target, label, true_class = request.target, request.label, request.true_class
    return OutputHeadsResult(
        affine=head(value, value, "mse", np.array([[target]]), 0),
        sigmoid=head(logit, sigmoid(logit), "binary_cross_entropy", np.array([[label]]), 0),
        softmax=head(
            logits, losses.softmax(logits), "cross_entropy", np.array([true_class]), true_class
        ),
        loss_by_label=[
            float(losses.binary_cross_entropy(logit[None], np.array([[each]]))) for each in (0, 1)
        ],
        loss_by_class=(0 - losses.log_softmax(logits)).tolist(),
        sweep=SWEEP.tolist(),
        sigmoid_curve=sigmoid(SWEEP).tolist(),
    )


EXPERIMENT = Experiment(
    "output-heads",
    OutputHeadsRequest,
    OutputHeadsResult,
    run,
    engine=[
        losses.mse,
        sigmoid,
        losses.binary_cross_entropy,
        losses.log_softmax,
        losses.cross_entropy,
    ],
    figures={"output-heads": "How does a number become an answer?"},
    examples={"Sure, and wrong": {"logit": 5, "label": 0, "logits": [5, 0, -1], "true_class": 1}},
)
