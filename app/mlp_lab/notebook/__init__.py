"""Experiments from Python: `mlp_lab.run`, and its results as live figures in a notebook."""
