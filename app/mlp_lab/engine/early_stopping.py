"""Keep the weights that did best on validation data, and stop when they stop improving."""

import numpy as np

from .arrays import Array
from .network import Network


class EarlyStopping:
    """Each network of a stack runs out of patience by itself, as it would if trained alone."""

    def __init__(self, network: Network, patience: int) -> None:
        self.patience = patience
        self.best = network.like(network.parameters.copy())
        self.best_loss = np.full(network.stack_shape, np.inf)
        self.best_epoch = np.zeros(network.stack_shape, int)

    def should_stop(self, network: Network, epoch: int, validation_loss: Array) -> bool:
        """Record an epoch. True once no network has improved for `patience` epochs."""
        still_waiting = epoch - self.best_epoch <= self.patience
        improved = np.asarray(still_waiting & (validation_loss < self.best_loss))
        np.copyto(self.best.parameters, network.parameters, where=improved[..., None])
        np.copyto(self.best_loss, validation_loss, where=improved)
        np.copyto(self.best_epoch, epoch, where=improved)
        return bool(np.all(epoch - self.best_epoch >= self.patience))
