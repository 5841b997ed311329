"""Everything that can be set in the playground. Links and model files store these fields."""

from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator

from mlp_lab.data.labeled_points import MOST_CLASSES, MOST_POINTS
from mlp_lab.data.toy import SURFACES, SurfaceName, ToyName
from mlp_lab.engine.activations import ActivationName
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.divergence import BLOWN_UP
from mlp_lab.engine.initialization import initialize
from mlp_lab.engine.losses import LossName
from mlp_lab.engine.network import Network
from mlp_lab.engine.penalties import Penalty
from mlp_lab.engine.training import Recipe

from ..contract import cost
from ..contract.experiment import InputError, Model
from ..shared import fields
from ..shared.fields import Pair, shown_when, slider
from ..shared.plane import dataset_kind
from .presets import CHALLENGES, ChallengeName

MOST_LAYERS, MOST_UNITS = 8, 64
TO_LOWER = "`epochs` or `hidden`, or raise `batch_size`"

FeatureName: TypeAlias = Literal[
    "x1", "x2", "x1_squared", "x2_squared", "x1_x2", "sin_x1", "sin_x2"
]
Name: TypeAlias = Annotated[str, Field(max_length=80)]
L1: TypeAlias = Annotated[float, slider("L1 strength", 0, 0.05, 0.001, limits=(0, 1e6))]
L2: TypeAlias = Annotated[float, slider("L2 strength", 0, 0.2, 0.001, limits=(0, 1e6))]
ONE_FOR_EACH_POINT = "one for each row of inputs"


class OwnData(Model):
    """The reader's own points."""

    inputs: Annotated[list[Pair], Field(max_length=MOST_POINTS), Field(fail_fast=True)]
    """[x, y] for each point, in any units."""
    test: Annotated[list[bool], Field(fail_fast=True)] | None = None
    """Which points are held out. By default, `test_share` of each class."""
    bounds: Annotated[list[Pair], Field(min_length=2, max_length=2)] | None = None
    """The lower and upper corner of the map, which the network sees as −6 and 6."""
    columns: Annotated[list[Name], Field(min_length=2, max_length=2)] | None = None

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.test is not None:
            fields.require_length("test", self.test, len(self.inputs), ONE_FOR_EACH_POINT)
        if self.bounds is not None:
            for axis, (low, high) in enumerate(zip(*self.bounds, strict=True)):
                if high - low < 1e-30 or not all(low <= row[axis] <= high for row in self.inputs):
                    raise InputError("bounds", "must enclose every point. Widen it or omit it.")
        return self


class OwnClasses(OwnData):
    """Points to classify."""

    labels: Annotated[list[Annotated[int, Field(ge=0, lt=MOST_CLASSES)]], Field(fail_fast=True)]
    """Each point's class, counted from 0."""
    classes: Annotated[list[Name], Field(max_length=MOST_CLASSES)] | None = None

    @model_validator(mode="after")
    def _has_every_label(self) -> Self:
        fields.require_length("labels", self.labels, len(self.inputs), ONE_FOR_EACH_POINT)
        return self


class OwnSurface(OwnData):
    """Points with a number to predict."""

    targets: Annotated[list[Annotated[float, Field(ge=-1e30, le=1e30)]], Field(fail_fast=True)]
    """Each point's number, in any units. The network sees them rescaled to run from −1 to 1."""
    target_name: Name | None = None

    @model_validator(mode="after")
    def _has_every_target(self) -> Self:
        fields.require_length("targets", self.targets, len(self.inputs), ONE_FOR_EACH_POINT)
        return self


def kind_of(dataset: object) -> str:
    has_targets = "targets" in dataset if isinstance(dataset, dict) else hasattr(dataset, "targets")
    return "(surface)" if has_targets else dataset_kind(dataset)


Dataset: TypeAlias = Annotated[
    Annotated[Literal[ToyName, SurfaceName], Tag("(name)")]
    | Annotated[OwnClasses, Tag("(points)")]
    | Annotated[OwnSurface, Tag("(surface)")],
    Discriminator(kind_of),
    Field(title="Data"),
]


class PlaygroundSettings(Model):
    dataset: Dataset = "circles"
    """A puzzle to classify, a surface (`plane`, `hills`) to regress on, or your own points."""
    points: Annotated[int, slider("Points", 20, 1000, 10, limits=(2, MOST_POINTS))] = 500
    noise: fields.Noise = 0.1
    test_share: fields.TestShare = 0.5
    data_seed: fields.Seed = 0
    """Draws the points and the split."""
    features: Annotated[
        list[FeatureName], Field(title="Inputs", min_length=1, max_length=7), Field(fail_fast=True)
    ] = ["x1", "x2"]
    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=MOST_UNITS)]],
        Field(title="Hidden widths", max_length=MOST_LAYERS),
        Field(fail_fast=True),
    ] = [4, 2]
    activation: fields.Activation = "tanh"
    layer_activations: Annotated[list[ActivationName], Field(fail_fast=True)] | None = None
    """One for each hidden layer, in place of `activation`."""
    init: fields.Init = fields.Init(scheme="xavier")
    seed: fields.Seed = 0
    """Draws the starting weights, the order of the batches and the dropout masks."""
    optimizer: fields.Optimizer = "sgd"
    learning_rate: fields.LearningRate = 0.05
    batch_size: fields.BatchSize = 20
    l1: L1 = 0
    l2: L2 = 0
    weight_decay: fields.WeightDecay = 0
    drop: fields.DropByLayer = 0
    stop_when: Annotated[
        Literal["never", "epoch", "test_accuracy", "train_loss"], Field(title="Stop at")
    ] = "never"
    stop_epoch: Annotated[
        int, slider("Epoch", 1, 10_000, log=True, limits=(1, 1e9)), shown_when("stop_when", "epoch")
    ] = 500
    stop_accuracy: Annotated[
        float,
        slider("Accuracy", 0.5, 1, 0.01, limits=(0, 1)),
        shown_when("stop_when", "test_accuracy"),
    ] = 0.95
    stop_loss: Annotated[
        float,
        slider("Loss", 1e-4, 1, log=True, limits=(0, 1e6)),
        shown_when("stop_when", "train_loss"),
    ] = 0.01
    challenge: ChallengeName | None = None
    """Hold the settings to this challenge's rules, and score them by a rerun from the seed."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if len(set(self.features)) < len(self.features):
            raise InputError("features", "names an input twice. List each once.")
        fields.require_drop_fits(self.drop, len(self.hidden))
        if self.layer_activations is not None:
            because = "one for each hidden layer"
            layers = len(self.hidden)
            fields.require_length("layer_activations", self.layer_activations, layers, because)
        if self.challenge:
            challenge = CHALLENGES[self.challenge]
            for field, value in challenge.rules.items():
                if getattr(self, field) != value:
                    raise InputError(field, f"is fixed at {value} in this challenge.")
            if challenge.layers not in (None, len(self.hidden)):
                raise InputError(
                    "hidden", f"must have length {challenge.layers} in this challenge."
                )
        return self

    @property
    def alone(self) -> dict[str, Any]:
        """The settings, without the fields that a model file or a request adds to them."""
        return {field: getattr(self, field) for field in PlaygroundSettings.model_fields}

    @property
    def classes(self) -> int:
        """0 for regression."""
        if isinstance(self.dataset, OwnClasses):
            return max(2, max(self.dataset.labels, default=0) + 1, len(self.dataset.classes or ()))
        return 0 if isinstance(self.dataset, OwnSurface) or self.dataset in SURFACES else 2

    @property
    def loss(self) -> LossName:
        if self.classes > 2:
            return "cross_entropy"
        return "binary_cross_entropy" if self.classes else "mse"

    @property
    def architecture(self) -> Architecture:
        """Without dropout, which a run may turn on and off: see `Points.train`."""
        activations = self.layer_activations or [self.activation] * len(self.hidden)
        outputs = self.classes if self.classes > 2 else 1
        widths = (len(self.features), *self.hidden, outputs)
        return Architecture.dense(widths, (*activations, "identity"))

    @property
    def recipe(self) -> Recipe:
        return Recipe(
            self.loss,
            self.optimizer,
            self.learning_rate,
            self.batch_size,
            Penalty(self.l1, self.l2),
            self.weight_decay,
            seed=self.seed,
        )

    @property
    def point_count(self) -> int:
        return len(self.dataset.inputs) if isinstance(self.dataset, OwnData) else self.points

    def training_cost(self, epochs: int) -> cost.Cost:
        held_out = 0 if isinstance(self.dataset, OwnData) else round(self.test_share * self.points)
        trained_on = max(self.point_count - held_out, 1)
        return cost.training(self.architecture, trained_on, self.batch_size, epochs, TO_LOWER)

    def seeded_network(self) -> Network:
        random = np.random.default_rng((self.seed, 0, 2))
        return trainable("init", initialize(self.architecture, self.init.build(), random))


def trainable(field: str, network: Network) -> Network:
    """`network` in float32, unless it would count as diverged before its first step."""
    if np.abs(network.parameters).max() > BLOWN_UP:
        raise InputError(field, f"gives a weight beyond ±{BLOWN_UP:,.0f}. Use smaller ones.")
    return network.astype(np.float32)
