"""The same training in JAX: one jitted function for an epoch, which scans over its batches.

Nothing runs outside `jit`, since each loose operation would be compiled too. Batches are shuffled
on the host, which compiles faster than `jax.random.permutation` and gives the engine's order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.layers import Dropout
from mlp_lab.engine.network import Network
from mlp_lab.engine.optimizers import OPTIMIZERS, cosine_decay

from .watch import Fit

Tree = Any


@dataclass(frozen=True)
class Program:
    """What a compiled epoch depends on, besides shapes. `knobs` holds what it does not."""

    activations: tuple[str, ...]
    loss: str
    optimizer: str
    batch_size: int


def loss_of(program: Program, layers: Tree, knobs: Tree, x: Any, y: Any, step: Any) -> Any:
    for index, ((weights, bias), name) in enumerate(zip(layers, program.activations, strict=True)):
        x = getattr(jax.nn, name)(x @ weights + bias)
        if "drop" in knobs and index < len(layers) - 1:
            key = jax.random.fold_in(jax.random.key(0), step * len(layers) + index)
            x = x * jax.random.bernoulli(key, 1 - knobs["drop"], x.shape) / (1 - knobs["drop"])
    if program.loss == "mse":
        return jnp.mean((x - y) ** 2)
    if program.loss == "binary_cross_entropy":
        return jnp.mean(jax.nn.softplus(x) - y * x)
    return -jnp.mean(jnp.sum(jax.nn.log_softmax(x) * jax.nn.one_hot(y, x.shape[-1]), axis=-1))


def take_step(program: Program, knobs: Tree, state: Tree, x: Any, y: Any) -> Tree:
    layers, moments, step = state
    step, each, rate = step + 1, jax.tree.map, knobs["rate"]
    gradient = jax.grad(partial(loss_of, program))(layers, knobs, x, y, step)
    if "l1" in knobs:
        pairs = zip(gradient, layers, strict=True)
        gradient = [(g + knobs["l1"] * jnp.sign(w), by_bias) for (g, by_bias), (w, _) in pairs]
    if "decay" in knobs:
        gradient = each(lambda g, p: g + knobs["decay"] * p, gradient, layers)
    if "trainable" in knobs:
        gradient = each(jnp.multiply, gradient, knobs["trainable"])
    if program.optimizer == "sgd":
        move = gradient
    elif program.optimizer == "momentum":
        move = each(lambda v, g: 0.9 * v + g, moments[0], gradient)
        moments = [move]
    else:
        first = each(lambda m, g: 0.9 * m + 0.1 * g, moments[0], gradient)
        second = each(lambda v, g: 0.999 * v + 0.001 * g * g, moments[1], gradient)
        a, b, moments = 1 / (1 - 0.9**step), 1 / (1 - 0.999**step), [first, second]
        move = each(lambda m, v: a * m / (jnp.sqrt(b * v) + 1e-8), first, second)
    return each(lambda p, by: p - rate * by, layers, move), moments, step


def epoch(program: Program, state: Tree, knobs: Tree, x: Any, y: Any, order: Any) -> Tree:
    if order is None:
        return take_step(program, knobs, state, x, y)

    def on_batch(state: Tree, chosen: Any) -> tuple[Tree, None]:
        return take_step(program, knobs, state, x[chosen], y[chosen]), None

    whole = len(order) - len(order) % program.batch_size
    state, _ = jax.lax.scan(on_batch, state, order[:whole].reshape(-1, program.batch_size))
    return on_batch(state, order[whole:])[0] if whole < len(order) else state


@cache
def compiled(program: Program, axes: tuple[int | None, ...] | None) -> Callable[..., Tree]:
    function = partial(epoch, program)
    return jax.jit(jax.vmap(function, axes) if axes else function, donate_argnums=0)


def forget() -> None:
    """The next training compiles from nothing, as a new architecture would."""
    compiled.cache_clear()
    jax.clear_caches()


def as_layers(network: Network) -> Tree:
    layers = network.astype(np.float32).dense
    return [(layer.weights.mT.copy(), layer.bias.copy()) for layer in layers]


def trainer(fit: Fit) -> Callable[[], Network]:
    """Puts the data on the device, as floats. The result trains on it: with `vmap` for a stack."""
    recipe, start, shape = fit.recipe, fit.start, fit.start.stack_shape
    assert recipe.optimizer != "adamw", "No default uses it."
    assert not np.any(recipe.penalty.l2), "No default uses it."
    inputs = recipe.prepare(fit.inputs) if recipe.prepare else fit.inputs
    x, y = jax.device_put((inputs, fit.targets))
    layers = start.architecture.layers
    drop = next((layer.drop for layer in layers if isinstance(layer, Dropout)), 0.0)
    count, target_axes = x.shape[-2], 1 if recipe.loss == "cross_entropy" else 2
    axes = (0, 0, 0 if x.ndim > 2 else None, 0 if y.ndim > target_axes else None, None)
    program = Program(
        start.architecture.activations, recipe.loss, recipe.optimizer, recipe.batch_size
    )

    def per_network(value: float | Array) -> Array:
        return np.broadcast_to(value, (*shape, 1))[..., 0].astype(np.float32)

    def train() -> Network:
        wanted = {"drop": drop, "l1": recipe.penalty.l1, "decay": recipe.weight_decay}
        knobs: Tree = {name: per_network(value) for name, value in wanted.items() if np.any(value)}
        if recipe.trainable is not None:
            knobs["trainable"] = as_layers(start.like(recipe.trainable))
        knobs["rate"] = rate = per_network(recipe.learning_rate)
        moment_count, layers = OPTIMIZERS[recipe.optimizer].moment_count, as_layers(start)
        moments = [jax.tree.map(np.zeros_like, layers) for _ in range(moment_count)]
        state, knobs = jax.device_put(((layers, moments, np.zeros(shape, np.int32)), knobs))
        one_epoch, order = compiled(program, axes if shape else None), None
        for index in range(fit.epochs):
            if recipe.batch_size < count:
                random = np.random.default_rng((recipe.seed, index))
                order = random.permutation(count).astype(np.int32)
            if recipe.cosine_epochs:
                knobs["rate"] = np.asarray(rate * cosine_decay(index, recipe.cosine_epochs))
            state = one_epoch(state, knobs, x, y, order)
        trained = start.like(np.empty_like(start.parameters))
        for layer, (weights, bias) in zip(
            trained.dense, jax.block_until_ready(state[0]), strict=True
        ):
            layer.weights[:], layer.bias[:] = np.asarray(weights).mT, bias
        return trained

    return train
