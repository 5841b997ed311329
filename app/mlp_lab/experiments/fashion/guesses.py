"""A look inside a classifier of clothes: what it confuses, and what its first layer responds to."""

import numpy as np

from mlp_lab.data.fashion import CLASSES, Images
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.losses import softmax
from mlp_lab.engine.network import Network

from ..contract.experiment import Model
from ..shared.images import pictures, weight_pictures

SHOWN = 12  # images for each cell of the confusion matrix, and mistakes overall
UNITS_PER_CLASS = 3


class ImageGuess(Model):
    index: int
    """Its place in the `train` part of fashion-images."""
    label: int
    predicted: int
    confidence: float
    """The probability that the network gives to its prediction."""


class WrongGuess(ImageGuess):
    picture: str
    """784 bytes in base64, row by row."""


class Guesses(Model):
    """On the validation images."""

    confusion: list[list[int]]
    """A row for each true class, and a column for each predicted one."""
    examples: list[ImageGuess]
    """Up to 12 from each cell, the most confident first."""
    mistakes: list[WrongGuess]
    """The 12 most confident."""


class Unit(Model):
    index: int
    picture: str
    """Its 784 fitted weights as signed bytes in base64, scaled so that the largest is ±127."""


class ClassPictures(Model):
    name: str
    average: str
    """The mean validation image of this class."""
    units: list[Unit]
    """Up to three first-layer units that respond strongly to this class."""


def guesses(logits: Array, images: Images, first_index: int) -> Guesses:
    predicted, confidence = logits.argmax(axis=1), softmax(logits).max(axis=1)
    order = np.argsort(-confidence, kind="stable")
    cells = (images.labels * len(CLASSES) + predicted)[order]
    counts = np.bincount(cells, minlength=len(CLASSES) ** 2)

    labels, answers = images.labels.tolist(), predicted.tolist()
    confidences = confidence.round(6).tolist()

    def guess(at: int) -> ImageGuess:
        return ImageGuess(
            index=first_index + at,
            label=labels[at],
            predicted=answers[at],
            confidence=confidences[at],
        )

    wrong = order[(predicted != images.labels)[order]][:SHOWN]
    return Guesses(
        confusion=counts.reshape(len(CLASSES), -1).tolist(),
        examples=[guess(at) for cell in counts.nonzero()[0] for at in order[cells == cell][:SHOWN]],
        mistakes=[
            WrongGuess(**dict(guess(at)), picture=picture)
            for at, picture in zip(wrong, pictures(images.pixels[wrong]), strict=True)
        ],
    )


def class_averages(images: Images) -> Array:
    classes = range(len(CLASSES))
    return np.stack([images.pixels[images.labels == label].mean(axis=0) for label in classes])


def favorites(response: Array) -> list[list[int]]:
    """Each class's units, the strongest first. No unit serves two classes."""
    chosen: list[list[int]] = [[] for _ in CLASSES]
    free = response.copy()
    for _ in range(min(len(response), UNITS_PER_CLASS * len(CLASSES))):
        unit, label = divmod(int(free.argmax()), len(CLASSES))
        chosen[label].append(unit)
        free[unit] = -np.inf
        if len(chosen[label]) == UNITS_PER_CLASS:
            free[:, label] = -np.inf
    return chosen


def class_pictures(network: Network, averages: Array) -> list[ClassPictures]:
    """Each class beside the units whose preactivation it raises most above their average."""
    weights = network.dense[0].weights
    if len(network.dense) > 1:
        chosen = favorites(weights @ (averages - averages.mean(axis=0)).T)
    else:
        chosen = [[label] for label in range(len(CLASSES))]  # Each class has its own output.

    def units(indices: list[int]) -> list[Unit]:
        drawn = zip(indices, weight_pictures(weights[indices]), strict=True)
        return [Unit(index=index, picture=picture) for index, picture in drawn]

    return [
        ClassPictures(name=CLASSES[label], average=average, units=units(chosen[label]))
        for label, average in enumerate(pictures(np.rint(averages).astype(np.uint8)))
    ]
