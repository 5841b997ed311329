"""The one training loop: shuffle, and for each batch go forward, go backward, take a step."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .arrays import Array, PerNetwork
from .kernels import flush_negligible, in_batches
from .losses import LOSSES, LossName
from .network import Network
from .optimizers import OPTIMIZERS, OptimizerName, cosine_decay
from .penalties import Penalty
from .propagation import backward, forward


@dataclass(frozen=True)
class Recipe:
    """How to train. It may differ from one epoch to the next."""

    loss: LossName
    optimizer: OptimizerName = "sgd"
    learning_rate: PerNetwork = 0.1
    batch_size: int = 32
    penalty: Penalty = field(default_factory=Penalty)
    weight_decay: PerNetwork = 0.0  # On every parameter, as in torch.optim.
    cosine_epochs: int | None = None  # The rate decays to zero over this many epochs.
    trainable: Array | None = None  # 0 for each parameter whose gradient is ignored, else 1.
    seed: int = 0
    prepare: Callable[[Array], Array] | None = None  # Makes a batch's inputs from stored ones.

    def __post_init__(self) -> None:
        for name, known in ((self.loss, LOSSES), (self.optimizer, OPTIMIZERS)):
            if name not in known:
                raise ValueError(f"{name!r} is not one of {', '.join(known)}.")

    @cached_property
    def decays(self) -> bool:
        return bool(np.count_nonzero(self.weight_decay))


@dataclass(slots=True)
class Run:
    """All that training changes. Continuing from a copy gives the same weights as not stopping."""

    network: Network
    moments: Array  # the optimizer's memory, (moment_count, ..., parameters)
    diverged_at: Array  # (...), the step that blew each network up, or 0 if none has
    epoch: int = 0
    step: int = 0

    @classmethod
    def start(cls, network: Network, optimizer: OptimizerName) -> "Run":
        """Begin at a copy of `network`, which is left as it is."""
        parameters = network.parameters.copy()
        shape = (OPTIMIZERS[optimizer].moment_count, *parameters.shape)
        moments = np.zeros(shape, parameters.dtype)
        return cls(network.like(parameters), moments, np.zeros(network.stack_shape, int))

    @property
    def diverged(self) -> bool:
        """Whether nothing is left to train."""
        return bool(np.count_nonzero(self.diverged_at) == self.diverged_at.size)


def steps(run: Run, recipe: Recipe, inputs: Array, targets: Array) -> Iterator[None]:
    """Take one epoch's steps, pausing after each. `inputs` has shape (..., examples, inputs)."""
    network, parameters, gradient = run.network, run.network.parameters, run.network.gradient
    loss, optimizer = LOSSES[recipe.loss], OPTIMIZERS[recipe.optimizer]
    is_random = network.architecture.is_random or recipe.batch_size < inputs.shape[-2]
    random = np.random.default_rng((recipe.seed, run.epoch)) if is_random else None
    rate = recipe.learning_rate
    if recipe.cosine_epochs:
        rate = rate * cosine_decay(run.epoch, recipe.cosine_epochs)

    for x, y in batches(inputs, targets, recipe, random):
        trace = forward(network, recipe.prepare(x) if recipe.prepare else x, random)
        backward(network, trace, loss.gradient(trace.outputs, y), gradient)
        if recipe.penalty.is_used:
            recipe.penalty.add_gradient(network, gradient)
        if recipe.decays and optimizer.decoupled_decay:
            parameters *= 1 - rate * recipe.weight_decay
        elif recipe.decays:
            gradient.parameters += recipe.weight_decay * parameters
        if recipe.trainable is not None:
            gradient.parameters *= recipe.trainable
        run.step += 1
        optimizer.update(parameters, gradient.parameters, run.moments, rate, run.step)
        flush_negligible(run.moments, run.step)
        yield


def batches(
    inputs: Array, targets: Array, recipe: Recipe, random: np.random.Generator | None
) -> Iterable[tuple[Array, Array]]:
    """Every example once, in a fresh order. The last batch holds what is left over."""
    count, size = inputs.shape[-2], recipe.batch_size
    if random is None or size >= count:
        return [(inputs, targets)]
    order = random.permutation(count)
    target_axis = -1 if recipe.loss == "cross_entropy" else -2
    xs, ys = in_batches(inputs, order, size, -2), in_batches(targets, order, size, target_axis)
    return zip(xs, ys, strict=True)
