"""Graph paper, for seeing what a network does to the plane."""

import numpy as np

from mlp_lab.engine.arrays import Array


def grid_lines(reach: float, lines: int, samples: int) -> Array:
    """Shape (2 · lines, samples, 2): lines across the square within ±`reach`, then lines up it."""
    along, levels = np.linspace(-reach, reach, samples), np.linspace(-reach, reach, lines)
    across = np.stack(np.meshgrid(along, levels), axis=-1)
    return np.concatenate([across, across[..., ::-1]])
