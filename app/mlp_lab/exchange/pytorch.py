"""To and from a `torch.nn.Sequential`. Only this module needs PyTorch to be installed."""

from collections.abc import Iterator

import torch
from torch import nn

from mlp_lab.engine.network import Network

from .sequential import OPTIONS, ModelError, Module, as_modules, from_modules


def to_torch(network: Network) -> nn.Sequential:
    """In PyTorch's default dtype, which is float32 unless it has been changed."""
    model = nn.Sequential()
    for module in as_modules(network):
        made = getattr(nn, module.kind)(*module.sizes, **OPTIONS.get(module.kind, {}))
        made.load_state_dict({name: torch.tensor(array) for name, array in module.arrays.items()})
        model.append(made)
    return model


def from_torch(model: nn.Module) -> Network:
    return from_modules([described(each, index) for index, each in enumerate(unnested(model))])


def unnested(model: nn.Module) -> Iterator[nn.Module]:
    """A subclass with a `forward` of its own could do anything, so it is not looked into."""
    if isinstance(model, nn.Sequential) and type(model).forward is nn.Sequential.forward:
        for each in model:
            yield from unnested(each)
    else:
        yield model


def described(module: nn.Module, index: int) -> Module:
    kind = type(module).__name__
    if not isinstance(module, nn.Module):
        raise ModelError(f"A torch.nn.Sequential is needed, and this is of type {kind}.")
    if type(module) is not getattr(nn, kind, None):
        raise ModelError(
            f"Layer {index} is {kind}, whose forward pass is its own. "
            "Put the layers that it uses in a torch.nn.Sequential."
        )
    if kind in ("Dropout", "Flatten"):  # They do nothing to a row of numbers outside training.
        return Module("Identity")
    for option, value in OPTIONS.get(kind, {}).items():
        if getattr(module, option) != value:
            raise ModelError(f"Layer {index} is {module}. The lab's has {option}={value!r}.")
    state = module.state_dict()
    return Module(kind, {name: tensor.cpu().double().numpy() for name, tensor in state.items()})
