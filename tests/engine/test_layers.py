"""Networks built layer by layer, alone and in stacks, against float64 PyTorch."""

import pickle

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from mlp_lab.engine.activations import ACTIVATIONS, sigmoid
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.epochs import train
from mlp_lab.engine.initialization import Initialization, initialize
from mlp_lab.engine.layers import Activation, Dense, Dropout, Layer, LayerNorm, Residual
from mlp_lab.engine.losses import mse_gradient
from mlp_lab.engine.propagation import backward, forward, predict
from mlp_lab.engine.stacks import member, stack, unpadded
from mlp_lab.engine.training import Recipe, Run

RANDOM = np.random.default_rng(0)
INPUTS, TARGETS = RANDOM.normal(size=(9, 3)), RANDOM.normal(size=(9, 2))
TANH, SIGMOID = ACTIVATIONS["tanh"], ACTIVATIONS["sigmoid"]

SOFTPLUS = Activation("softplus", lambda z: np.logaddexp(0, z), lambda z, h: sigmoid(z))


class PReLU(Layer):
    """A layer from outside the engine, as in docs/engine.md."""

    shapes = {"leak": (1,)}
    starting_values = {"leak": 0.25}

    def forward(self, parameters, x, random):
        slope = np.where(x > 0, 1, parameters.leak[..., None])
        return slope * x, (x, slope)

    def backward(self, parameters, seen, upstream, gradient):
        x, slope = seen
        gradient.leak[..., 0] = (upstream * np.minimum(x, 0)).sum(axis=(-2, -1))
        return upstream * slope


class Shortcut(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


def module(layer):
    match layer:
        case Dense():
            return nn.Linear(layer.inputs, layer.outputs)
        case LayerNorm():
            return nn.LayerNorm(layer.width)
        case Residual():
            return Shortcut(*map(module, layer.layers))
        case PReLU():
            return nn.PReLU()
    return {"tanh": nn.Tanh, "sigmoid": nn.Sigmoid, "softplus": nn.Softplus}[layer.name]()


def arrays(network):
    """In PyTorch's order, layer by layer."""
    layers = zip(network.architecture.every_layer, network.of_every_layer, strict=True)
    return [getattr(own, name) for layer, own in layers for name in layer.shapes]


def twin(network):
    model = nn.Sequential(*map(module, network.architecture.layers)).double()
    for theirs, ours in zip(model.parameters(), arrays(network), strict=True):
        theirs.data = torch.tensor(ours)
    return model


def agree(ours, theirs):
    for array, tensor in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(array, tensor.detach().numpy(), rtol=0, atol=1e-9)


def started(layers, seed=0):
    """Moved off its start, where a normalization's scale and shift would do nothing."""
    random = np.random.default_rng(seed)
    network = initialize(Architecture(layers), Initialization(), random, np.float64)
    network.parameters += random.normal(0, 0.3, network.parameters.shape)
    return network


def deep(width):
    block = [LayerNorm(width), Dense(width, 2 * width), SIGMOID, Dense(2 * width, width)]
    nested = Residual([Residual(block), TANH, PReLU()])
    return [Dense(3, width), SIGMOID, Residual(block), nested, LayerNorm(width), Dense(width, 2)]


SQUARE = st.recursive(
    st.sampled_from([Dense(3, 3), LayerNorm(3), TANH, SOFTPLUS, PReLU()]),
    lambda inner: st.lists(inner, min_size=1, max_size=3).map(Residual),
    max_leaves=4,
)


@given(st.lists(SQUARE, max_size=4), st.integers(0, 99))
def test_any_row_of_layers_gives_pytorchs_outputs_and_gradients(layers, seed):
    network = started([*layers, Dense(3, 2)], seed)
    trace, model = forward(network, INPUTS), twin(network)
    backward(network, trace, mse_gradient(trace.outputs, TARGETS), network.gradient)

    outputs = model(torch.tensor(INPUTS))
    nn.functional.mse_loss(outputs, torch.tensor(TARGETS)).backward()
    agree([trace.outputs], [outputs])
    agree(arrays(network.gradient), [each.grad for each in model.parameters()])


def test_each_network_of_a_padded_stack_trains_as_pytorch_trains_it_alone():
    networks = [started(deep(width), width) for width in (2, 5, 3)]
    run = Run.start(stack(networks), "adam")
    recipe = Recipe("mse", "adam", 0.01, trainable=unpadded(networks))
    train(run, recipe, INPUTS, TARGETS, epochs=10)
    for index, network in enumerate(networks):
        model = twin(network)
        optimizer = torch.optim.Adam(model.parameters(), 0.01)
        for _ in range(10):
            optimizer.zero_grad()
            nn.functional.mse_loss(model(torch.tensor(INPUTS)), torch.tensor(TARGETS)).backward()
            optimizer.step()
        agree(arrays(member(run.network, index, network.architecture)), list(model.parameters()))


def test_parameters_start_as_in_pytorch_and_lie_weights_first_then_biases():
    layers = [Dense(1, 1), LayerNorm(1), PReLU(), Dense(1, 1)]
    network = initialize(Architecture(layers), Initialization("constant", value=7), RANDOM)
    assert network.parameters.tolist() == [7, 7, 0, 0, 1, 0, 0.25]
    assert network.weights.tolist() == [7, 7]


def test_each_hidden_layer_and_each_network_has_its_own_drop_probability():
    drops = [[0.1, 0.8], [0.5, 0.3]]
    networks = [started(Architecture.mlp(3, [500, 500], 2, "tanh", each).layers) for each in drops]
    stacked = stack(networks)
    masks = forward(stacked, INPUTS, np.random.default_rng(0)).masks
    dropped = np.transpose([(mask == 0).mean(axis=(1, 2)) for mask in masks])
    np.testing.assert_allclose(dropped, drops, atol=0.03)
    np.testing.assert_array_equal(forward(stacked, INPUTS).outputs, predict(stacked, INPUTS))


def test_dropout_inside_a_residual_block_is_on_in_training():
    def trained(drop):
        run = Run.start(started([Dense(3, 2), Residual([Dense(2, 2), Dropout(drop)])]), "sgd")
        train(run, Recipe("mse"), INPUTS, TARGETS)
        return run.network.parameters

    assert not np.allclose(trained(0.5), trained(0))


def test_a_deep_network_stays_in_float32_and_survives_pickling():
    network = pickle.loads(pickle.dumps(started(deep(4)[:3]).astype(np.float32)))
    before = predict(network, INPUTS.astype(np.float32))
    network.parameters[:] = 0
    assert before.dtype == np.float32
    assert (predict(network, INPUTS) == 0.5).all()


def test_networks_of_different_kinds_are_not_stacked():
    with pytest.raises(ValueError, match="Activation layers differ"):
        stack([started([Dense(3, 2), each]) for each in (TANH, SIGMOID)])
