"""Any line made of straight pieces is a sum of ReLU hinges."""

import numpy as np

from ..arrays import Array
from ..network import Network


def through(x: Array, y: Array) -> Network:
    """The network that joins the knots (x, y), left to right: y₀ + Σ vᵢ max(0, x − xᵢ)."""
    slopes = np.diff(y) / np.diff(x)
    turns = np.diff(slopes, prepend=0)  # vᵢ is the change of slope at knot i.
    hidden = (np.ones((len(turns), 1)), -x[:-1])
    return Network.by_hand([(*hidden, "relu"), (turns[None], y[:1], "identity")])
