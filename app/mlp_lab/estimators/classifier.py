"""An MLP that predicts classes."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.losses import log_softmax

from .base import FLOATS, MLP, PARAMETERS
from .inputs import as_labels, require_numbers


class MLPClassifier(ClassifierMixin, MLP):
    __doc__ = f"""A multilayer perceptron that predicts classes, which may be text.

    For two classes its network gives one logit, that of `classes_[1]`. For more it gives one for
    each of `classes_`. The loss is cross-entropy.{PARAMETERS}"""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """`X` has a row for each example, and `y` its class."""
        self._forget()
        require_numbers("X", X)
        inputs, labels = validate_data(self, X, as_labels(y), dtype=FLOATS)
        check_classification_targets(labels)
        self.classes_, indices = np.unique(labels, return_inverse=True)
        if len(self.classes_) == 1:
            raise ValueError(f"y has only one class, {self.classes_[0]}. It needs two or more.")
        if len(self.classes_) == 2:
            self._fit(inputs, indices[:, None].astype(np.float32), "binary_cross_entropy", 1)
        else:
            self._fit(inputs, indices, "cross_entropy", len(self.classes_))
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The logits: shape (examples,) for two classes, and otherwise (examples, classes)."""
        logits = self._logits(X)
        return logits[:, 1] - logits[:, 0] if logits.shape[1] == 2 else logits

    def predict_log_proba(self, X: ArrayLike) -> Array:
        return log_softmax(self._logits(X))

    def predict_proba(self, X: ArrayLike) -> Array:
        """A row for each example, with the probability of each of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: ArrayLike) -> Array:
        likeliest = self._logits(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _logits(self, X: ArrayLike) -> Array:
        """One for each class. A sigmoid is a softmax against a logit of zero."""
        outputs = self._outputs(X)
        return np.hstack([np.zeros_like(outputs), outputs]) if outputs.shape[1] == 1 else outputs
