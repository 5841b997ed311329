"""Our model: a few small networks, trained as one stack, whose outputs are averaged."""

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.losses import softmax
from mlp_lab.engine.penalties import Penalty
from mlp_lab.engine.propagation import predict
from mlp_lab.progress import Running

from ..shared import ensembles
from .options import TableEvaluationRequest


class Ensemble:
    def __init__(self, options: TableEvaluationRequest, x: Array, y: Array, classes: int) -> None:
        """`classes` is 0 for regression."""
        self.classes = classes
        self.epochs = options.epochs_for(*x.shape)
        centers = options.center_target and not classes
        self.mean = float(y.mean()) if centers else 0.0
        self.deviation = float(y.std()) if centers else 1.0
        random = np.random.default_rng(options.seed)
        architecture = options.mlp(x.shape[1], options.hidden, classes or 1)
        self.run = ensembles.start(options, architecture, options.networks, random)
        self.recipe = options.recipe(
            "cross_entropy" if classes else "mse",
            options.batch_size_for(len(x)),
            penalty=Penalty(l1=options.l1 / len(x)),
            cosine_epochs=self.epochs,
        )

    def fit(self, x: Array, y: Array) -> Running[None]:
        """Yields the share done."""
        if not self.classes:
            y = ((y - self.mean) / self.deviation).clip(-1e30, 1e30).astype(np.float32)[:, None]
        return ensembles.train(self.run, self.recipe, x, y, self.epochs)

    @np.errstate(all="ignore")
    def __call__(self, x: Array) -> Array:
        outputs = np.nan_to_num(predict(self.run.network, x).mean(axis=0)).astype(float)
        if self.classes:
            return softmax(outputs)
        return self.mean + self.deviation * outputs[:, 0]
