"""The settings that every experiment which trains takes, under the same names.

A request extends `TrainingSettings`, and declares a field again only to change its default. Where
the experiment sets the starting weights itself, or the layers too, it extends a smaller class.
"""

from collections.abc import Sequence
from typing import Any, Self

from numpy.random import Generator
from pydantic import model_validator

from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.initialization import initialize
from mlp_lab.engine.losses import LossName
from mlp_lab.engine.network import Network
from mlp_lab.engine.training import Recipe, Run

from ..contract.experiment import Model
from . import fields


class OptimizerSettings(Model):
    """How the parameters move at each step."""

    optimizer: fields.Optimizer = "adam"
    learning_rate: fields.LearningRate = 0.02
    weight_decay: fields.WeightDecay = 0
    seed: fields.Seed = 0

    def start(self, network: Network) -> Run:
        return Run.start(network, self.optimizer)

    def recipe(self, loss: LossName, batch_size: int, **more: Any) -> Recipe:
        """`more` sets further fields of the recipe, or replaces one."""
        own: dict[str, Any] = {"weight_decay": self.weight_decay, "seed": self.seed}
        return Recipe(loss, self.optimizer, self.learning_rate, batch_size, **(own | more))


class LayerSettings(OptimizerSettings):
    """Also what follows each hidden layer."""

    activation: fields.Activation = "relu"
    drop: fields.DropByLayer = 0

    @property
    def hidden_layers(self) -> int:
        """A request whose network has another number of them overrides this."""
        return 1

    @model_validator(mode="after")
    def _drop_fits_the_layers(self) -> Self:
        fields.require_drop_fits(self.drop, self.hidden_layers)
        return self

    def mlp(self, inputs: int, hidden: Sequence[int], outputs: int) -> Architecture:
        """With no hidden layer, as in a linear baseline, there is nothing to drop."""
        return Architecture.mlp(
            inputs, hidden, outputs, self.activation, self.drop if hidden else 0
        )


class TrainingSettings(LayerSettings):
    """Also how the starting weights are drawn."""

    init: fields.Init = fields.Init(scheme="pytorch")

    def initialized(self, architecture: Architecture, random: Generator) -> Network:
        return initialize(architecture, self.init.build(), random)
