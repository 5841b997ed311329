"""The parts that a network is made of. Each has its backward pass beside its forward pass."""

from .activation import Activation
from .dense import Dense
from .dropout import Dropout
from .layer import Layer, Parameters
from .normalization import LayerNorm
from .residual import Residual

__all__ = ["Activation", "Dense", "Dropout", "Layer", "LayerNorm", "Parameters", "Residual"]
