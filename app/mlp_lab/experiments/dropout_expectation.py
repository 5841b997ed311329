"""The claim: on average, dropout changes nothing."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from mlp_lab.engine.activations import ACTIVATIONS, ActivationName
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.dropout import Dropout
from mlp_lab.engine.propagation import forward

from .common import cost, fields, words
from .common.experiment import (
    Experiment,
    Model,
    Progress,
    Request,
    Running,
    Verdict,
    require_finite,
)
from .common.networks import NetworkSpec

# Eight hidden units whose votes nearly cancel, so that dropout often flips the output's sign.
EXAMPLE = NetworkSpec.by_hand(
    [
        (
            [[1, 0], [0, 1], [0.5, 0.3], [0.2, 0.4], [1, 0.2], [0.3, 0.6], [0.4, 0.3], [0.5, 0.6]],
            [0] * 8,
            "relu",
        ),
        ([[0.9, -0.7, 0.6, -1.0, 0.3, -0.5, 0.8, -0.2]], [0], "identity"),
    ]
)
UNITS_AT_ONCE = 250_000
BINS, CHECKPOINTS = 41, 120
SHOWN, SHOWN_UNITS = 12, 256  # The first draws come back whole, if the network is small.
SURPRISE = 4  # standard errors; chance alone goes further about once in 16,000 runs


class DropoutExpectationRequest(Request):
    data_fields = ("network", "input")

    network: NetworkSpec = EXAMPLE
    """Inverted dropout follows every hidden layer."""
    input: fields.Vector = [1, 1]
    drop: fields.Drop = 0.5
    rescale: Annotated[bool, Field(title="Rescale survivors")] = True
    """Whether surviving units are multiplied by 1/(1 − drop)."""
    after: Annotated[ActivationName, Field(title="After the sum")] = "identity"
    """A further activation, applied to the network's output."""
    samples: Annotated[int, fields.slider("Samples", 10, 100_000, log=True, limits=(2, 10**7))] = (
        4000
    )
    seed: fields.Seed = 0

    @model_validator(mode="after")
    def _input_fits(self) -> Self:
        fields.require_length(
            "input", self.input, self.network.architecture.widths[0], "one for each network input"
        )
        return self

    def cost(self) -> cost.Cost:
        architecture = self.network.architecture
        seconds = 2 * cost.passes(architecture, self.samples, "samples").seconds
        outputs = self.samples * architecture.widths[-1]
        return cost.Cost(seconds + 30 * cost.ELEMENT * outputs, 48 * outputs, "samples")


class Histogram(Model):
    edges: list[float]
    counts: list[int]


class RunningMean(Model):
    samples: list[int]
    mean: list[float]
    standard_error: list[float]


class Draw(Model):
    masks: list[list[float]]
    """What each unit of each hidden layer was multiplied by."""
    output: list[float]


class DropoutExpectationResult(Model):
    clean_output: list[float]
    """With nothing dropped. This and the next three have a value for each output."""
    mean_output: list[float]
    standard_error: list[float]
    standard_deviation: list[float]
    histogram: Histogram
    """Of the first output, as is `running`."""
    running: RunningMean
    clean_hidden: list[list[float]]
    """Each hidden layer's activations with nothing dropped."""
    draws: list[Draw]
    """The first twelve samples, for a network of up to 256 units."""
    verdict: Verdict


def run(request: DropoutExpectationRequest) -> Running[DropoutExpectationResult]:
    """Run one input through many randomly thinned copies of a network, and average them."""
    network, after = request.network.build(), ACTIVATIONS[request.after].value
    row, units = np.array([request.input], np.float64), network.architecture.unit_count
    dropout = Dropout(request.drop, np.random.default_rng(request.seed), request.rescale)
    outputs = np.empty((request.samples, network.architecture.widths[-1]))
    draws: list[Draw] = []
    chunk = max(SHOWN, UNITS_AT_ONCE // (units + row.size))
    for start in range(0, request.samples, chunk):
        into = outputs[start : start + chunk]
        with np.errstate(all="ignore"):
            trace = forward(network, row.repeat(len(into), axis=0), dropout)
            into[:] = after(trace[-1].activations)
            require_finite("network", into)
        if start == 0 and units <= SHOWN_UNITS:
            masks = [seen.mask for seen in trace if seen.mask is not None]
            draws = [
                Draw(masks=[mask[index].tolist() for mask in masks], output=output.tolist())
                for index, output in enumerate(into[:SHOWN])
            ]
        yield Progress((start + len(into)) / request.samples)

    with np.errstate(all="ignore"):
        *hidden, last = (seen.activations[0] for seen in forward(network, row))
        clean, mean, deviation = after(last), outputs.mean(axis=0), outputs.std(axis=0, ddof=1)
        require_finite("network", clean, mean, deviation, *hidden)
    error = deviation / np.sqrt(request.samples)
    return DropoutExpectationResult(
        clean_output=clean.tolist(),
        mean_output=mean.tolist(),
        standard_error=error.tolist(),
        standard_deviation=deviation.tolist(),
        histogram=histogram(outputs[:, 0]),
        running=running_mean(outputs[:, 0]),
        clean_hidden=[layer.tolist() for layer in hidden],
        draws=draws,
        verdict=judge(request, clean, mean, error),
    )


def histogram(values: Array) -> Histogram:
    margin = max(np.ptp(values) / 100, np.abs(values).max() / 1e6, 1e-6)
    counts, edges = np.histogram(values, BINS, (values.min() - margin, values.max() + margin))
    return Histogram(edges=edges.tolist(), counts=counts.tolist())


def running_mean(values: Array) -> RunningMean:
    samples = np.unique(np.geomspace(2, len(values), CHECKPOINTS).round().astype(int))
    centered = values - values.mean()  # so that the variance below loses no digits
    mean = centered.cumsum()[samples - 1] / samples
    variance = (np.square(centered).cumsum()[samples - 1] / samples - mean**2).clip(0)
    return RunningMean(
        samples=samples.tolist(),
        mean=(mean + values.mean()).tolist(),
        standard_error=np.sqrt(variance / (samples - 1)).tolist(),
    )


def judge(request: DropoutExpectationRequest, clean: Array, mean: Array, error: Array) -> Verdict:
    """The claim is broken when an output's mean is too far from its clean value to be chance."""
    rounding = 1e-9 * (1 + np.abs(clean))
    surprise = np.abs(mean - clean) / (error + rounding)
    worst = int(surprise.argmax())
    numbers = (
        f"The clean output is {words.number(clean[worst])}. Over {request.samples:,} masks the "
        f"mean is {words.number(mean[worst])} ± {words.number(round(2 * error[worst], 12), 2)}."
    )
    rarer = min(request.drop, 1 - request.drop)
    if 0 < rarer * request.samples < 15:
        return Verdict(outcome="unclear", reason=f"{numbers} That is too few samples to judge.")
    if surprise[worst] <= SURPRISE:
        return Verdict(outcome="holds", reason=f"{numbers} The gap is within sampling error.")
    if request.drop == 1:
        cause = "With every unit dropped, there is no survivor to scale up."
    elif not request.rescale:
        cause = "Nothing makes up for the dropped units."
    else:
        cause = "The mean of a nonlinear function is not that function of the mean."
    return Verdict(outcome="broken", reason=f"{numbers} {cause}")


DIFFERENCE = NetworkSpec.by_hand([([[1, 0], [0, 1]], [0, 0], "relu"), ([[1, -1]], [0], "relu")])

EXPERIMENT = Experiment(
    "dropout-expectation",
    DropoutExpectationRequest,
    DropoutExpectationResult,
    run,
    engine=[Dropout.mask, forward],
    figures={"dropout-expectation": "Does dropout change the answer, on average?"},
    claim="On average, dropout changes nothing.",
    examples={
        "ReLU(h₁ − h₂) is 0 clean and 0.5 on average": {
            "network": DIFFERENCE.model_dump(),
            "input": [1, 1],
        }
    },
)
