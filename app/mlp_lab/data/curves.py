"""Curves for a network to copy between x = −1 and 1. Each also carries on outside that range."""

from collections.abc import Callable

import numpy as np

from mlp_lab.engine.arrays import Array

CURVES: dict[str, Callable[[Array], Array]] = {
    "wave": lambda x: np.sin(1.5 * np.pi * x),
    "bump": lambda x: 2 * np.exp(-16 * x**2) - 1,
    "ripple": lambda x: 0.8 * np.sin(7 * np.pi * x),
    "step": lambda x: np.where(x > 0, 0.8, -0.8),
}
