"""Dropout runs each example, at each step, through its own thinned copy of one network."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.random import Generator
from pydantic import Field

from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.initialization import Initialization, initialize
from mlp_lab.engine.layers import Dropout
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import Trace, backward, forward

from ..contract import cost
from ..contract.experiment import Experiment, Model, Request
from ..shared import fields, listings
from ..shared.networks import NetworkSpec

STEPS, LAYERS, UNITS = 4, 2, 5
INPUTS = [[1.0, 0.5], [-0.5, 1.0], [0.5, -1.0]]
ARCHITECTURE = Architecture.mlp(2, [UNITS] * LAYERS, 1, "tanh")  # Only dropout makes a zero.


class Flip(Model):
    """One hidden unit in one pass. Everything is counted from 0."""

    step: Annotated[int, Field(ge=0, lt=STEPS)]
    example: Annotated[int, Field(ge=0, lt=len(INPUTS))]
    layer: Annotated[int, Field(ge=0, lt=LAYERS)]
    unit: Annotated[int, Field(ge=0, lt=UNITS)]


class ThinnedNetworkRequest(Request):
    drop: fields.Drop = 0.5
    flips: Annotated[
        list[Flip], Field(max_length=STEPS * len(INPUTS) * LAYERS * UNITS), Field(fail_fast=True)
    ] = []
    """Units to drop although they survived the draw, or to restore although they did not."""
    seed: fields.Seed = 0

    def cost(self) -> cost.Cost:
        return cost.Cost(2e-3)


class Pass(Model):
    activations: list[list[float]]
    """Each hidden layer's, before its mask."""
    masks: list[list[float]]
    """What each was multiplied by: 0 or 1/(1 − drop) in training, and 1 at test time."""
    passed_on: list[list[float]]
    output: float
    weights_reached: int
    """How many weights get a gradient other than zero from this pass."""


class ThinnedNetworkResult(Model):
    network: NetworkSpec
    """Random, and the same in every pass: no step is taken, so that only the masks differ."""
    inputs: list[list[float]]
    training: list[list[Pass]]
    """For each of four steps, a pass for each example."""
    test: list[Pass]
    weight_count: int
    dropped_share: float
    """Of the hidden units in all the training passes."""


@dataclass(frozen=True)
class Overruled(Dropout):
    """Dropout whose draw is reversed wherever `flips` is true."""

    flips: Array = field(kw_only=True)

    def mask(self, h: Array, random: Generator) -> Array:
        drawn = super().mask(h, random)
        survivor = 1 / (1 - self.drop) if self.drop < 1 else 0
        return np.where(self.flips, np.where(drawn, 0, survivor), drawn)


def run(request: ThinnedNetworkRequest) -> ThinnedNetworkResult:
    """Pass three examples through a 2-5-5-1 network under four steps' masks, and under none."""
    random = np.random.default_rng(request.seed)
    network = initialize(ARCHITECTURE, Initialization("xavier"), random, np.float64)
    flips = np.zeros((STEPS, LAYERS, len(INPUTS), UNITS), bool)
    for flip in request.flips:
        flips[flip.step, flip.layer, flip.example, flip.unit] = True
    thinned = [
        ARCHITECTURE.with_layers([Overruled(request.drop, flips=each) for each in step])
        for step in flips
    ]
    training = [passes(Network(each, network.parameters), random) for each in thinned]
    masks = np.array([[each.masks for each in step] for step in training])
    return ThinnedNetworkResult(
        network=NetworkSpec.of(network),
        inputs=INPUTS,
        training=training,
        test=passes(network, None),
        weight_count=ARCHITECTURE.weight_count,
        dropped_share=np.mean(masks == 0),
    )


def passes(network: Network, random: Generator | None) -> list[Pass]:
    trace = forward(network, np.array(INPUTS), random)
    activations = np.stack(trace.activations[:-1], axis=1)
    masks = np.stack(trace.masks, axis=1) if random else np.ones_like(activations)
    return [
        Pass(
            activations=activations[example].tolist(),
            masks=masks[example].tolist(),
            passed_on=(activations * masks + 0.0)[example].tolist(),
            output=trace.outputs[example, 0],
            weights_reached=weights_reached(network, trace, example),
        )
        for example in range(len(INPUTS))
    ]


def weights_reached(network: Network, trace: Trace, example: int) -> int:
    gradient = Network.zeros(network.architecture)
    backward(network, trace, np.eye(len(INPUTS))[:, [example]], gradient)
    return int(np.count_nonzero(gradient.weights))


EXPERIMENT = Experiment(
    "thinned-network",
    ThinnedNetworkRequest,
    ThinnedNetworkResult,
    run,
    engine=[*listings.DROPOUT],
    figures={"thinned-network": "What does dropout do to a network?"},
    examples={"Overrule one unit": {"flips": [{"step": 0, "example": 0, "layer": 0, "unit": 2}]}},
)
