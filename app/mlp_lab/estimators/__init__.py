"""The engine behind scikit-learn's `fit` and `predict`, for use from Python."""
