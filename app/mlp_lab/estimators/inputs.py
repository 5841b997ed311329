"""What scikit-learn's own checks of `X` and `y` would get wrong, or explain badly."""

from typing import Any

import numpy as np
import pandas as pd

DATES = "mM"  # NumPy's kinds for durations and dates


def require_numbers(name: str, values: Any) -> None:
    """Dates would pass as counts of whatever unit they are stored in, which may later differ."""
    if isinstance(values, pd.DataFrame):
        for column, cells in values.items():
            require_numbers(f"The column {column!r} of {name}", cells)
    elif isinstance(values, pd.Series | pd.Index | np.ndarray):
        if values.dtype.kind in DATES:
            raise ValueError(
                f"{name} holds dates or durations. Turn them into numbers, such as days since 2020."
            )
        if isinstance(values, pd.Series) and values.dtype.kind == "O":
            try:
                values.dropna().astype(float)
            except ValueError:
                raise ValueError(
                    f"{name} holds text or categories, where numbers are needed. For inputs, put "
                    "scikit-learn's OneHotEncoder in front. For a target, use MLPClassifier."
                ) from None


def as_labels(y: Any) -> Any:
    """Labels in their own type. scikit-learn turns pandas' booleans and integers into floats."""
    if not isinstance(y, pd.Series | pd.api.extensions.ExtensionArray | np.ndarray | list):
        return y
    if gaps := np.count_nonzero(pd.isna(y)):
        raise ValueError(f"y lacks {gaps:,} of its labels (NaN or None). Leave those rows out.")
    labels = np.asarray(y)
    if labels.dtype != object or labels.ndim != 1:
        return labels
    labels = pd.Series(labels).infer_objects().to_numpy()
    if labels.dtype == object and not all(isinstance(label, str) for label in labels):
        raise ValueError(
            "Unknown label type: y must hold only text, or only whole numbers. "
            "Convert it with y.astype(str)."
        )
    return labels
