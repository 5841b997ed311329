"""The walk-forward procedure, and all else that the experiments on returns share."""
