"""The network of one hidden unit, y = v σ(wx + b) + c, which several experiments share."""

from typing import Annotated

import numpy as np

from mlp_lab.engine.activations import ActivationName
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.network import Network

from ..contract.experiment import Model, Request
from .fields import slider

LIMITS = (-1000, 1000)
ORDER = ("w", "v", "b", "c")
"""As they lie in a network's flat array: weights first."""
SHOWN_AS_ZERO = 5e-10


class HingeParameters(Model):
    """A number for each of the four parameters."""

    w: float
    b: float
    v: float
    c: float

    @classmethod
    def of(cls, flat: Array) -> "HingeParameters":
        return cls(**dict(zip(ORDER, flat.tolist(), strict=True)))


class HingeRequest(Request):
    w: Annotated[float, slider("Weight w", -4, 4, 0.1, limits=LIMITS)] = 2
    b: Annotated[float, slider("Bias b", -4, 4, 0.1, limits=LIMITS)] = -1
    v: Annotated[float, slider("Weight v", -4, 4, 0.1, limits=LIMITS)] = 2
    c: Annotated[float, slider("Bias c", -4, 4, 0.1, limits=LIMITS)] = 1

    @property
    def bias(self) -> float:
        return self.b

    def network(self, activation: ActivationName = "relu") -> Network:
        hidden = ([[self.w]], [self.bias], activation)
        return Network.by_hand([hidden, ([[self.v]], [self.c], "identity")])


class InputRequest(HingeRequest):
    """The network with one input."""

    x: Annotated[float, slider("Input x", -3, 4, 0.1, limits=LIMITS)] = 3

    @property
    def bias(self) -> float:
        """b, less any rounding error that would keep wx + b from being the zero that it is by hand.

        In binary, 1.1 × 3 − 3.3 is 4 × 10⁻¹⁶, which would switch a ReLU on.
        """
        product = self.w * self.x
        return 0 - product if abs(product + self.b) < SHOWN_AS_ZERO else self.b


class ExampleRequest(InputRequest):
    """The network with one example to learn from."""

    target: Annotated[float, slider("Target t", -5, 15, 0.1, limits=LIMITS)] = 9

    def example(self) -> tuple[Array, Array]:
        return np.array([[self.x]], np.float64), np.array([[self.target]], np.float64)


def threshold(w: float, b: float, reach: float) -> float | None:
    """The x at which a ReLU unit switches, if that is within ±`reach`."""
    return -b / w + 0 if abs(b) < reach * abs(w) else None


def corners(w: float, b: float, reach: float) -> list[float]:
    """The inputs within ±`reach` between which a ReLU unit's graph is straight."""
    kink = threshold(w, b, reach)
    return [-reach, reach] if kink is None else [-reach, kink, reach]
