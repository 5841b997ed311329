"""The engine and float64 PyTorch must agree to 1e-9."""

import numpy as np
import pytest
import torch
from torch import nn

from mlp_lab.engine.activations import ACTIVATIONS
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.epochs import each_epoch
from mlp_lab.engine.initialization import Initialization, initialize
from mlp_lab.engine.losses import LOSSES
from mlp_lab.engine.optimizers import OPTIMIZERS
from mlp_lab.engine.penalties import Penalty
from mlp_lab.engine.propagation import backward, forward
from mlp_lab.engine.training import Recipe, Run

MODULES = {
    "identity": nn.Identity(),
    "relu": nn.ReLU(),
    "leaky_relu": nn.LeakyReLU(),
    "elu": nn.ELU(),
    "gelu": nn.GELU(approximate="tanh"),
    "silu": nn.SiLU(),
    "sigmoid": nn.Sigmoid(),
    "tanh": nn.Tanh(),
}
CRITERIA = {
    "mse": nn.MSELoss(),
    "binary_cross_entropy": nn.BCEWithLogitsLoss(),
    "cross_entropy": nn.CrossEntropyLoss(),
}
RULES = {
    "sgd": torch.optim.SGD,
    "momentum": lambda *args, **options: torch.optim.SGD(*args, momentum=0.9, **options),
    "adam": torch.optim.Adam,
    "adamw": torch.optim.AdamW,
}


def agree(ours, theirs):
    np.testing.assert_allclose(ours, theirs.detach().numpy(), rtol=0, atol=1e-9)


def problem(architecture, loss):
    random = np.random.default_rng(1)
    network = initialize(architecture, Initialization(), random, np.float64)
    network.parameters *= 2
    inputs = random.normal(size=(7, 3))
    targets = random.integers(3, size=7) if loss == "cross_entropy" else random.random((7, 3))
    return network, inputs, targets


def twin(network):
    model = nn.Sequential()
    for layer, activation in zip(network.dense, network.architecture.activations, strict=True):
        linear = nn.Linear(*layer.weights.shape[::-1], dtype=torch.float64)
        linear.load_state_dict(
            {"weight": torch.tensor(layer.weights), "bias": torch.tensor(layer.bias)}
        )
        model.extend([linear, MODULES[activation]])
    return model


def flat(tensors):
    """PyTorch's weight, bias, weight, bias… in the engine's order."""
    return torch.cat([tensor.flatten() for tensor in tensors[::2] + tensors[1::2]])


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_outputs_loss_and_gradients(activation, loss):
    architecture = Architecture.dense((3, 5, 4, 3), (activation, "tanh", activation))
    network, inputs, targets = problem(architecture, loss)
    trace, gradient = forward(network, inputs), network.astype(np.float64)
    outputs = trace.outputs
    backward(network, trace, LOSSES[loss].gradient(outputs, targets), gradient)

    model = twin(network)
    expected = CRITERIA[loss](model(torch.tensor(inputs)), torch.tensor(targets))
    expected.backward()
    agree(outputs, model(torch.tensor(inputs)))
    agree(LOSSES[loss].value(outputs, targets), expected)
    agree(gradient.parameters, flat([each.grad for each in model.parameters()]))


@pytest.mark.parametrize("regularized", [False, True])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_ten_steps(activation, loss, optimizer, regularized):
    network, inputs, targets = problem(Architecture.mlp(3, [5, 4], 3, activation), loss)
    l1, l2, decay, cosine = (0.003, 0.02, 0.05, 10) if regularized else (0, 0, 0, None)
    run = Run.start(network, optimizer)
    recipe = Recipe(loss, optimizer, 0.05, 7, Penalty(l1, l2), decay, cosine_epochs=cosine)
    assert list(each_epoch(run, recipe, inputs, targets, 10)) == list(range(1, 11))

    model = twin(network)
    rule = RULES[optimizer](model.parameters(), lr=0.05, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(rule, 10)
    for _ in range(10):
        total = CRITERIA[loss](model(torch.tensor(inputs)), torch.tensor(targets))
        for linear in model[::2]:
            total = total + l1 * linear.weight.abs().sum() + l2 / 2 * linear.weight.square().sum()
        rule.zero_grad()
        total.backward()
        rule.step()
        if cosine:
            schedule.step()
    agree(run.network.parameters, flat(list(model.parameters())))


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activation_at_zero_and_far_out(name):
    z = np.array([-1000, -40, -3, -1e-12, 0, 1e-12, 0.5, 40, 1000.0])
    theirs = torch.tensor(z, requires_grad=True)
    MODULES[name](theirs).sum().backward()
    h = ACTIVATIONS[name].value(z)
    agree(h, MODULES[name](theirs))
    agree(ACTIVATIONS[name].slope(z, h), theirs.grad)


@pytest.mark.parametrize("loss", LOSSES)
def test_logits_of_a_thousand(loss):
    logits = np.array([[1000.0, -1000], [-1000, 1000], [1000, 1000]])
    targets = np.array([1, 1, 0]) if loss == "cross_entropy" else np.eye(2)[[1, 1, 0]]
    theirs = torch.tensor(logits, requires_grad=True)
    expected = CRITERIA[loss](theirs, torch.tensor(targets))
    expected.backward()
    assert np.isfinite(LOSSES[loss].value(logits.astype(np.float32), targets))
    agree(LOSSES[loss].value(logits, targets), expected)
    agree(LOSSES[loss].gradient(logits, targets), theirs.grad)


def test_gradients_through_dropout_masks():
    network, inputs, targets = problem(Architecture.mlp(3, [6, 6], 3, "sigmoid", [0.4, 0.2]), "mse")
    trace = forward(network, inputs, np.random.default_rng(0))
    gradient = network.astype(np.float64)
    backward(network, trace, LOSSES["mse"].gradient(trace.outputs, targets), gradient)

    model = twin(network)
    first = model[:2](torch.tensor(inputs)) * torch.tensor(trace.masks[0])
    outputs = model[4:](model[2:4](first) * torch.tensor(trace.masks[1]))
    CRITERIA["mse"](outputs, torch.tensor(targets)).backward()
    agree(gradient.parameters, flat([each.grad for each in model.parameters()]))


@pytest.mark.parametrize(
    ("scheme", "draw"),
    [
        ("normal", lambda weight: nn.init.normal_(weight, std=0.3)),
        ("xavier", nn.init.xavier_normal_),
        ("he", nn.init.kaiming_normal_),
        ("pytorch", lambda _: nn.Linear(300, 200).weight.detach()),
        ("orthogonal", nn.init.orthogonal_),
        ("constant", lambda weight: nn.init.constant_(weight, 0.2)),
    ],
)
def test_initializations_have_the_same_distribution(scheme, draw):
    torch.manual_seed(0)
    theirs = draw(torch.empty(200, 300)).numpy()
    start = Initialization(scheme, std=0.3, value=0.2)
    (layer,) = initialize(
        Architecture.mlp(300, [], 200, "relu"), start, np.random.default_rng(0)
    ).dense
    places = [0.02, 0.25, 0.5, 0.75, 0.98]
    tolerance = 0.06 * float(theirs.std()) + 1e-7
    assert np.quantile(layer.weights, places) == pytest.approx(
        np.quantile(theirs, places), abs=tolerance
    )
    assert layer.bias.any() == (scheme == "pytorch")
