"""The points of a run, the inputs that a network is given for them, and its scores."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlp_lab.data.split import hold_out
from mlp_lab.data.toy import EXTENT, TOYS, surface, toy
from mlp_lab.engine.arrays import Array
from mlp_lab.engine.epochs import each_epoch
from mlp_lab.engine.losses import LOSSES
from mlp_lab.engine.network import Network
from mlp_lab.engine.propagation import Trace, forward
from mlp_lab.engine.scaling import Scaler
from mlp_lab.engine.training import Run

from ..contract.experiment import Model
from ..shared.plane import SQUARE
from .settings import FeatureName, OwnClasses, OwnData, OwnSurface, PlaygroundSettings

FEATURES: dict[FeatureName, Callable[[Array, Array], Array]] = {
    "x1": lambda x1, x2: x1,
    "x2": lambda x1, x2: x2,
    "x1_squared": lambda x1, x2: x1 * x1,
    "x2_squared": lambda x1, x2: x2 * x2,
    "x1_x2": lambda x1, x2: x1 * x2,
    "sin_x1": lambda x1, x2: np.sin(x1),
    "sin_x2": lambda x1, x2: np.sin(x2),
}


class Data(Model):
    inputs: list[list[float]]
    """In their own units."""
    targets: list[float]
    """A class, or for regression a height, as the network sees it."""
    target_range: list[float] | None
    """For your own targets, the two that the network sees as −1 and 1."""
    test: list[bool]
    bounds: list[list[float]]
    """The lower and upper corner of the map. The network sees them as −6 and 6."""
    classes: int
    """0 for regression."""


class Scores(Model):
    """With nothing dropped and no penalty added. `null` where there is nothing to score."""

    train_loss: float | None
    test_loss: float | None
    train_accuracy: float | None
    test_accuracy: float | None


def features(places: Array, names: Sequence[FeatureName]) -> Array:
    """A network's inputs for `places` in the square, shape (places, names)."""
    return np.column_stack([FEATURES[name](*places.T) for name in names])


def accuracy(outputs: Array, labels: Array) -> float:
    guesses = outputs[:, 0] > 0 if outputs.shape[1] == 1 else outputs.argmax(axis=1)
    return np.count_nonzero(guesses == labels.ravel()) / len(labels)


@np.errstate(all="ignore")
def finite_pass(network: Network, inputs: Array) -> Trace:
    """In float32 if that holds it, and else in float64, where no allowed network overflows."""
    trace = forward(network, inputs)
    if sum(np.vdot(z, z) for z in trace.preactivations) < np.inf:
        return trace
    return forward(network, inputs.astype(np.float64))


def enclosing(places: Array) -> Array:
    """Bounds with a tenth to spare on each side."""
    if not len(places):
        return SQUARE
    spread, size = np.ptp(places, axis=0), np.abs(places).max(axis=0)
    margin = np.where(spread > np.maximum(1e-12 * size, 1e-29), spread / 10, np.maximum(size, 1))
    corners = [places.min(axis=0) - margin, places.max(axis=0) + margin]
    return np.clip(corners, -1e30, 1e30)


def rescaled(source: OwnSurface) -> tuple[Array, list[float]]:
    """The targets from −1 to 1, as on the built-in surfaces, and both ends in their own units."""
    low, high = min(source.targets, default=-1), max(source.targets, default=1)
    if low == high:
        low, high = low - max(abs(low), 1), high + max(abs(high), 1)
    return 2 * (np.array(source.targets) - low) / (high - low) - 1, [low, high]


class Points:
    """The points that some settings give, split and ready to train on."""

    def __init__(self, settings: PlaygroundSettings) -> None:
        self.settings, self.classes = settings, settings.classes
        source, self.bounds = settings.dataset, SQUARE
        self.target_range: list[float] | None = None
        # A stream of its own, so that equal seeds do not tie the weights to the points.
        random = np.random.default_rng((settings.data_seed, 0, 1))
        if isinstance(source, OwnData):
            places = np.reshape(source.inputs, (-1, 2))
            if isinstance(source, OwnClasses):
                self.values = np.array(source.labels, int)
            else:
                self.values, self.target_range = rescaled(source)
            self.bounds = np.array(source.bounds) if source.bounds else enclosing(places)
        elif source in TOYS:
            places, self.values = toy(source, settings.points, settings.noise, random)
        else:
            places, heights = surface(source, settings.points, settings.noise, random)
            self.values = heights.round(3)
        self.places = places if isinstance(source, OwnData) else places.round(2)
        if isinstance(source, OwnData) and source.test is not None:
            self.test = np.array(source.test, bool)
        else:
            groups = self.values if self.classes else np.zeros(len(places), int)
            self.test = hold_out(groups, settings.test_share, random)
        inputs = self.inputs(self.places).astype(np.float32)
        targets = self.values if self.classes > 2 else self.values[:, None].astype(np.float32)
        self.training = inputs[~self.test], targets[~self.test]
        order = self.test.argsort(kind="stable")
        self.scored = inputs[order], targets[order]  # the training points, then the test points
        self.recipe = settings.recipe
        self.architecture = settings.architecture.with_dropout(settings.drop)

    def train(self, run: Run, epochs: int) -> Iterator[int]:
        """Carry on `run` under these settings, and yield the number of each epoch that ends."""
        if run.network.architecture != self.architecture:
            run.network = Network(self.architecture, run.network.parameters)
        return each_epoch(run, self.recipe, *self.training, epochs)

    @property
    def map_scaler(self) -> Scaler:
        """From the data's own units to the square that the network sees."""
        low, high = self.bounds
        return Scaler((low + high) / 2, (high - low) / (2 * EXTENT))

    @property
    def target_scaler(self) -> Scaler:
        """From a target's own units to the network's. It changes nothing but your own targets."""
        low, high = self.target_range or (-1, 1)
        return Scaler(np.array([(low + high) / 2]), np.array([(high - low) / 2]))

    def inputs(self, places: Array) -> Array:
        """A network's inputs for places in the data's own units."""
        square = self.map_scaler.standardized(places)
        return features(square.clip(-EXTENT, EXTENT), self.settings.features)

    def trace(self, network: Network) -> Trace:
        """One pass over every point, which serves both the scores and the picture."""
        return finite_pass(network, self.scored[0])

    def score(self, trace: Trace, *, test: bool) -> tuple[float | None, float | None]:
        """The loss and the accuracy."""
        count = len(self.training[0])
        rows = slice(count, None) if test else slice(count)
        outputs, targets = trace.outputs[rows].astype(np.float64), self.scored[1][rows]
        if not len(outputs):
            return None, None
        loss = float(LOSSES[self.recipe.loss].value(outputs, targets))
        return loss, accuracy(outputs, targets) if self.classes else None

    def data(self) -> Data:
        return Data(
            inputs=self.places.tolist(),
            targets=self.values.tolist(),
            target_range=self.target_range,
            test=self.test.tolist(),
            bounds=self.bounds.tolist(),
            classes=self.classes,
        )
