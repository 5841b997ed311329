"""One network being fitted to images, and its scores so far."""

import math
from collections.abc import Callable, Iterator
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from mlp_lab.data.fashion import CLASSES, PIXELS, Images, brightness
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.epochs import train_epoch_in_parts
from mlp_lab.engine.losses import cross_entropy
from mlp_lab.engine.propagation import predict
from mlp_lab.engine.scaling import Scaler

from ..contract import cost
from ..contract.experiment import Model, Training
from ..shared import fields
from ..shared.network_file import NetworkFile
from ..shared.training import TrainingSettings

SCORED_TRAINING_IMAGES = 2000
SCORING_BATCH = 500
PART_SECONDS = 0.03  # estimated work between two chances to stop

Epochs: TypeAlias = Annotated[int, fields.slider("Epochs", 1, 100, log=True, limits=(0, 1000))]
Center: TypeAlias = Annotated[
    bool, Field(title="Center pixels", description="Subtract the mean training image.")
]
Cosine: TypeAlias = Annotated[
    bool, Field(title="Decay the rate", description="To zero over the run, along a cosine.")
]


class FashionSettings(TrainingSettings):
    """A network, and how it is trained."""

    hidden: fields.Hidden
    init: fields.Init = fields.Init(scheme="normal", std=0.01)
    optimizer: fields.Optimizer = "sgd"
    learning_rate: fields.LearningRate = 0.1
    cosine_decay: Cosine = False
    center: Center = False
    batch_size: fields.BatchSize = 256
    epochs: Epochs = 10

    @property
    def hidden_layers(self) -> int:
        return len(self.hidden)

    @property
    def architecture(self) -> Architecture:
        return self.mlp(PIXELS, self.hidden, len(CLASSES))

    def cost(self, train_size: int, validation_size: int, test_size: int) -> cost.Cost:
        lower = "epochs or hidden, or raise batch_size"
        fitting = cost.training(self.architecture, train_size, self.batch_size, self.epochs, lower)
        scored = (self.epochs + 2) * (SCORED_TRAINING_IMAGES + validation_size) + test_size
        batch = cost.passes(self.architecture, SCORING_BATCH, lower)
        batch_bytes = 5 * PIXELS * min(self.batch_size, train_size)
        # `cost.passes` is for float64, and scoring in float32 takes half as long.
        scoring = cost.Cost(batch.seconds / 2 * scored / SCORING_BATCH, batch.bytes, lower)
        return fitting + scoring + cost.Cost(0, batch_bytes, "batch_size")


class Curve(Model):
    """Before training, and after each epoch, with dropout off."""

    accuracy: list[float] = []
    loss: list[float] = []
    """Cross-entropy."""


class ImageScores(Training):
    parameter_count: int
    epochs_run: int
    steps_run: int
    train_accuracy: float
    """On the first 2,000 training images, like `train_curve`."""
    validation_accuracy: float
    train_curve: Curve
    validation_curve: Curve


def preparation(train: Images, center: bool) -> Callable[[Array], Array]:
    """Bytes to inputs, a batch at a time: the full set as floats would take 190 MB."""
    if not center:
        return brightness
    mean = brightness(train.pixels.mean(axis=0))

    def centered(pixels: Array) -> Array:
        inputs = brightness(pixels)
        inputs -= mean
        return inputs

    return centered


class ImageFit:
    def __init__(self, settings: FashionSettings, train: Images, validation: Images) -> None:
        self.train, self.validation = train, validation
        self.prepare = preparation(train, settings.center)
        self.recipe = settings.recipe(
            "cross_entropy",
            settings.batch_size,
            cosine_epochs=settings.epochs if settings.cosine_decay else None,
            prepare=self.prepare,
        )
        random = np.random.default_rng(settings.seed)
        self.run = settings.start(settings.initialized(settings.architecture, random))
        self.steps_per_epoch = math.ceil(len(train) / settings.batch_size)
        self.train_curve, self.validation_curve = Curve(), Curve()
        self.score()

    def epoch(self) -> Iterator[None]:
        """Train for an epoch, unless training has blown up, and score the outcome."""
        if not self.run.diverged:
            size = self.recipe.batch_size
            step = cost.training(self.run.network.architecture, size, size, 1, "")
            part = math.ceil(PART_SECONDS / step.seconds)
            train = self.train
            yield from train_epoch_in_parts(self.run, self.recipe, train.pixels, train.labels, part)
            self.score()

    @np.errstate(all="ignore")
    def logits(self, images: Images) -> Array:
        """In float64, and finite even where a network that is blowing up overflows."""
        batches = np.split(images.pixels, range(SCORING_BATCH, len(images), SCORING_BATCH))
        logits = np.concatenate([predict(self.run.network, self.prepare(x)) for x in batches])
        return np.nan_to_num(logits).astype(np.float64)

    def score(self) -> None:
        scored = self.train[:SCORED_TRAINING_IMAGES]
        train_logits, self.validation_logits = self.logits(scored), self.logits(self.validation)
        self.train_accuracy = accuracy(train_logits, scored)
        if not self.run.diverged:
            for curve, logits, images in [
                (self.train_curve, train_logits, scored),
                (self.validation_curve, self.validation_logits, self.validation),
            ]:
                curve.accuracy.append(accuracy(logits, images))
                curve.loss.append(round(float(cross_entropy(logits, images.labels)), 5))

    def as_file(self) -> NetworkFile:
        """A network of plain brightness: its first biases do any centering."""
        network = self.run.network.astype(np.float64)
        subtracted = -self.prepare(np.zeros(PIXELS, np.uint8))  # as seen on a black image
        Scaler(subtracted, np.ones(PIXELS)).fold_into_inputs(network)
        return NetworkFile.of(
            network.astype(np.float32),
            {"classes_": CLASSES, "n_iter_": self.run.epoch},
            f"the brightness of {PIXELS} pixels, row by row, from 0 to 1 (each byte / 255)",
            f"the logits of the classes {', '.join(CLASSES)}",
        )

    def scores(self) -> ImageScores:
        return ImageScores(
            **Training.ending(self.run.diverged_at),
            parameter_count=self.run.network.architecture.parameter_count,
            epochs_run=self.run.epoch,
            steps_run=self.run.step,
            train_accuracy=self.train_accuracy,
            validation_accuracy=accuracy(self.validation_logits, self.validation),
            train_curve=self.train_curve.model_copy(deep=True),
            validation_curve=self.validation_curve.model_copy(deep=True),
        )


def accuracy(logits: Array, images: Images) -> float:
    return round(float(np.mean(logits.argmax(axis=1) == images.labels)), 6)
