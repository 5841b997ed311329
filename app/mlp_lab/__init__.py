"""MLP Lab: learn multilayer perceptrons by experiment."""
