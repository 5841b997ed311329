import copy
from dataclasses import replace

import numpy as np
import pytest

from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.early_stopping import EarlyStopping
from mlp_lab.engine.epochs import train
from mlp_lab.engine.initialization import Initialization, initialize, orthogonal
from mlp_lab.engine.layers import Dropout
from mlp_lab.engine.optimizers import OPTIMIZERS
from mlp_lab.engine.penalties import Penalty
from mlp_lab.engine.propagation import forward
from mlp_lab.engine.stacks import member, stack, unpadded
from mlp_lab.engine.training import Recipe, Run, batches, steps

INPUTS = np.random.default_rng(0).normal(size=(23, 2))
TARGETS = INPUTS[:, :1] * INPUTS[:, 1:]


def start(hidden=(4,), activation="tanh", dtype=np.float64, drop=0):
    architecture = Architecture.mlp(2, hidden, 1, activation, drop)
    return initialize(architecture, Initialization(), np.random.default_rng(sum(hidden)), dtype)


def trained(network, recipe, epochs=5):
    run = Run.start(network, recipe.optimizer)
    train(run, recipe, INPUTS, TARGETS, epochs)
    return run


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_network_of_a_stack_trains_as_it_would_alone(optimizer):
    networks = [start(hidden, "sigmoid") for hidden in [(1, 3), (4, 2), (2, 2)]]
    rates, strengths = np.array([[0.1], [0.01], [0.05]]), np.array([[0], [0.1], [0.01]])

    def recipe(rate, strength):
        return Recipe("mse", optimizer, rate, 5, Penalty(strength, strength), strength)

    shared = replace(recipe(rates, strengths), trainable=unpadded(networks))
    together = trained(stack(networks), shared).network
    for index, network in enumerate(networks):
        alone = trained(network, recipe(rates[index, 0], strengths[index, 0])).network
        stacked = member(together, index, network.architecture)
        np.testing.assert_allclose(stacked.parameters, alone.parameters, atol=1e-12)


def test_continuing_a_copy_matches_never_stopping():
    recipe = Recipe("mse", "adam", 0.03, 4, cosine_epochs=6, seed=5)
    resumed = copy.deepcopy(trained(start(drop=0.3), recipe, epochs=2))
    train(resumed, recipe, INPUTS, TARGETS, 4)
    unbroken = trained(start(drop=0.3), recipe, epochs=6)
    assert resumed.network.parameters.tolist() == unbroken.network.parameters.tolist()


def test_an_epoch_sees_each_example_once_beside_its_target():
    rows = np.arange(23.0)[:, None]
    seen = list(batches(rows, -rows, Recipe("mse", batch_size=10), np.random.default_rng(0)))
    assert [len(x) for x, _ in seen] == [10, 10, 3]
    assert all((x == -y).all() for x, y in seen)
    order = np.concatenate([x[:, 0] for x, _ in seen]).tolist()
    assert order != sorted(order) == list(range(23))


def test_divergence_names_the_step_and_keeps_the_state_before_it():
    recipe, network = Recipe("mse", "momentum", 2, 4), start(activation="identity")
    run = trained(network, recipe, epochs=50)

    unchecked, history = Run.start(network, "momentum"), []
    with np.errstate(all="ignore"):
        for unchecked.epoch in range(3):
            history += [
                unchecked.network.parameters.copy()
                for _ in steps(unchecked, recipe, INPUTS, TARGETS)
            ]
    first_bad = next(at for at, each in enumerate(history) if not np.abs(each).max() <= 1e6)
    assert run.diverged
    assert run.diverged_at == first_bad + 1 > 1
    assert run.network.parameters.tolist() == history[first_bad - 1].tolist()


def test_one_network_blowing_up_leaves_the_rest_of_its_stack_alone():
    network = start(activation="relu")
    rates = [0.01, 1000]
    run = trained(stack([network] * 2), Recipe("mse", "sgd", np.array(rates)[:, None], 4))
    assert run.diverged_at[0] == 0 < run.diverged_at[1]
    for index, rate in enumerate(rates):
        alone = trained(network, Recipe("mse", "sgd", rate, 4))
        np.testing.assert_allclose(run.network.parameters[index], alone.network.parameters)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_float32_stays_float32(name):
    network = start((3,), name, np.float32, drop=0.5)
    trace = forward(network, INPUTS.astype(np.float32), np.random.default_rng(0))
    slope = ACTIVATIONS[name].slope(trace.preactivations[0], trace.activations[0])
    assert trace.outputs.dtype == slope.dtype == np.float32


@pytest.mark.parametrize("drop", [0, 0.1, 0.5, 0.9])
def test_dropout_keeps_the_mean_and_adds_the_known_variance(drop):
    mask = Dropout(drop).mask(np.ones((1000, 201)), np.random.default_rng(0))
    assert (mask == 0).mean() == pytest.approx(drop, abs=0.005)
    assert mask.mean() == pytest.approx(1, abs=0.02)
    assert mask.var() == pytest.approx(drop / (1 - drop), rel=0.03)


def test_each_network_has_its_own_drop_probability_and_one_drops_everything():
    mask = Dropout(np.array([[0], [1]])).mask(np.ones((2, 1000, 300)), np.random.default_rng(0))
    assert (mask[0] == 1).all()
    assert (mask[1] == 0).all()


def test_early_stopping_keeps_each_networks_best_epoch():
    network = stack([start()] * 2)
    stopping = EarlyStopping(network, patience=2)
    # The first runs out of patience at epoch 4, so its late improvement must not count.
    losses, stops = [[5, 5], [3, 4], [4, 3], [4, 2], [1, 3], [1, 3]], []
    for epoch, loss in enumerate(losses, start=1):
        network.parameters[:] = epoch
        stops.append(stopping.should_stop(network, epoch, np.array(loss)))
    assert stops == [False] * 5 + [True]
    assert stopping.best.parameters[:, 0].tolist() == stopping.best_epoch.tolist() == [2, 4]


@pytest.mark.parametrize("shape", [(3, 7), (7, 3), (4, 4)])
def test_orthogonal_weights_have_singular_values_of_one(shape):
    weights = orthogonal(*shape, np.random.default_rng(0))
    assert weights.shape == shape
    np.testing.assert_allclose(np.linalg.svd(weights, compute_uv=False), 1)


def test_lists_and_flat_whole_numbers_train_as_arrays_do():
    network, labels = start(dtype=np.float32), (TARGETS[:, 0] > 0).astype(int)
    plain, arrays = Run.start(network, "sgd"), Run.start(network, "sgd")
    train(plain, Recipe("mse"), INPUTS.tolist(), labels.tolist())
    train(arrays, Recipe("mse"), INPUTS.astype("f4"), labels[:, None].astype("f4"))
    assert plain.network.parameters.tolist() == arrays.network.parameters.tolist()
    assert plain.network.parameters.tolist() != network.parameters.tolist()


@pytest.mark.parametrize(
    ("recipe", "inputs", "targets", "message"),
    [
        (("mse",), INPUTS.T, TARGETS, r"inputs must have shape \(examples, 2\), not \(2, 23\)"),
        (("mse",), INPUTS, TARGETS[:5], r"targets must have shape \(23, 1\)"),
        (("mse", "adam"), INPUTS, TARGETS, "not started for adam"),
        (("squared",), INPUTS, TARGETS, "'squared' is not one of mse"),
        (("cross_entropy",), INPUTS, TARGETS, "23 whole numbers"),
        (("cross_entropy",), INPUTS, [1] * 23, "from 0 to 0"),
    ],
)
def test_misuse_is_explained(recipe, inputs, targets, message):
    with pytest.raises(ValueError, match=message):
        train(Run.start(start(), "sgd"), Recipe(*recipe), inputs, targets)
