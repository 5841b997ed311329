"""The parts of the engine that many figures show as their source."""

from mlp_lab.engine.layers import Activation, Dense, Dropout
from mlp_lab.engine.layers.layer import backward_through, forward_through

FORWARD = (Dense.forward, Activation.forward, forward_through)
BACKWARD = (Dense.backward, Activation.backward, backward_through)
DROPOUT = (Dropout.forward, Dropout.mask, Dropout.backward)
