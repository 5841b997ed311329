"""An MLP that predicts numbers."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_array, validate_data

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.scaling import Scaler

from .base import FLOATS, MLP, PARAMETERS
from .inputs import require_numbers


class MLPRegressor(MultiOutputMixin, RegressorMixin, MLP):
    __doc__ = f"""A multilayer perceptron that predicts one number, or several, for each example.

    Its network gives them in the target's own units. The loss is the squared error of the
    standardized target, so always guessing the mean has a loss of 1.{PARAMETERS}"""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """`X` has a row for each example, and `y` a number or a row of numbers."""
        self._forget()
        require_numbers("X", X)
        require_numbers("y", y)
        inputs, given = validate_data(self, X, y, dtype=FLOATS, multi_output=True)
        targets = check_array(given.reshape(len(inputs), -1), dtype=np.float64, input_name="y")
        scaler = Scaler.of(targets)
        self._fit(inputs, scaler.standardized(targets).astype(np.float32), "mse", targets.shape[1])
        scaler.fold_into_outputs(self.network_)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Shape (examples,) for one target, and otherwise (examples, targets)."""
        outputs = self._outputs(X)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs
