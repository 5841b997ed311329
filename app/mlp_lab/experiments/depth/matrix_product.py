"""Each layer multiplies the gradient by one more matrix, so its size changes exponentially."""

from typing import Annotated

import numpy as np

from mlp_lab.engine.analysis.depth import scientific
from mlp_lab.engine.arrays import Array

from ..contract import cost
from ..contract.experiment import Experiment, Model, Request
from ..shared import fields
from ..shared.fields import slider

CORNER = 4  # rows and columns of each matrix that are sent back


class MatrixProductRequest(Request):
    scale: Annotated[float, slider("Scale", 0.1, 3, log=True, limits=(1e-6, 1e6))] = 1.0
    """The standard deviation of every entry. The mean is zero."""
    size: Annotated[int, slider("Layer width", 1, 16, 1, limits=(1, 64))] = 4
    """The rows, and the columns, of each matrix."""
    depth: Annotated[int, slider("Matrices", 1, 200, 1, limits=(1, 500))] = 100
    trials: Annotated[int, slider("Trials", 1, 25, 1)] = 15
    """Each draws new matrices."""
    seed: fields.Seed = 0

    def cost(self) -> cost.Cost:
        entries = self.depth * self.trials * self.size**2
        seconds = 3 * cost.CALLS_PER_LAYER * self.depth + 20 * cost.ELEMENT * entries
        numbers = self.depth * (self.trials + 2 * CORNER**2)
        return cost.Cost(seconds, 8 * entries, "size or depth") + cost.reply(numbers, "depth")


class MatrixProductResult(Model):
    log10_norms: list[list[float]]
    """For each trial, log₁₀ of the product's Frobenius norm after 1, 2, … matrices."""
    log10_median: list[float]
    """The median of those over the trials."""
    growth: float
    """The factor per matrix: the last median norm to the power 1/depth."""
    balanced_scale: float
    """The scale at which these same draws would end on a median norm of 1."""
    matrices: list[list[list[float]]]
    """The first trial's matrices, cut to their first four rows and columns."""
    products: list[list[list[float]]]
    """Its product after each, cut likewise, in units of ten to the power in `exponents`."""
    exponents: list[int]


def run(request: MatrixProductRequest) -> MatrixProductResult:
    """Multiply random square matrices together, and measure the product after each one."""
    shape = (request.depth, request.trials, request.size, request.size)
    matrices = np.random.default_rng(request.seed).normal(0, request.scale, shape)
    corners, log10_norms = multiply(matrices)
    median = np.median(log10_norms, axis=1)
    growth = 10 ** (median[-1] / request.depth)
    log10_peaks = log10_norms[:, 0] + np.log10(np.abs(corners).max(axis=(1, 2)))
    exponents = np.floor(log10_peaks)
    products = corners * 10 ** (log10_norms[:, 0] - exponents)[:, None, None]
    return MatrixProductResult(
        log10_norms=log10_norms.T.round(7).tolist(),
        log10_median=median.round(7).tolist(),
        growth=growth,
        balanced_scale=request.scale / growth,
        matrices=matrices[:, 0, :CORNER, :CORNER].tolist(),
        products=products.round(4).tolist(),
        exponents=exponents.astype(int).tolist(),
    )


def multiply(matrices: Array) -> tuple[Array, Array]:
    """M₁, M₁M₂, M₁M₂M₃, … for `matrices` of shape (depth, trials, size, size).

    Returns a corner of the first trial's products over their norms, and log₁₀ of every norm.
    """
    product, power = np.eye(matrices.shape[-1]), np.zeros(())
    corners, powers = [], []
    for matrix in matrices:
        product, power = scientific(product @ matrix, power)
        corners.append(product[0, :CORNER, :CORNER].copy())
        powers.append(power[:, 0, 0])
    return np.array(corners), np.array(powers)


EXPERIMENT = Experiment(
    "matrix-product",
    MatrixProductRequest,
    MatrixProductResult,
    run,
    engine=[multiply, scientific],
    figures={"matrix-product": "What do a hundred multiplications do?"},
    examples={"Vanishing": {"scale": 0.3}},
)
