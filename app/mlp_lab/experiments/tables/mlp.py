"""Our model: a few small networks, trained as one stack, whose outputs are averaged."""

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.losses import softmax
from mlp_lab.engine.penalties import Penalty
from mlp_lab.engine.propagation import predict
from mlp_lab.engine.scaling import Scaler
from mlp_lab.engine.training import Run
from mlp_lab.progress import Running

from ..shared.ensembles import Ensemble
from .baselines import Predict
from .options import TableEvaluationRequest

UNSCALED = Scaler(np.array(0.0), np.array(1.0))


def mlp(
    options: TableEvaluationRequest, x: Array, y: Array, classes: int
) -> Running[tuple[Predict, Run]]:
    """`classes` is 0 for regression."""
    ensemble = Ensemble(options, options.hidden, options.networks, options.epochs_for(*x.shape))
    run = ensemble.start(x.shape[1], classes or 1, np.random.default_rng(options.seed))
    recipe = options.recipe(
        "cross_entropy" if classes else "mse",
        options.batch_size_for(len(x)),
        penalty=Penalty(l1=options.l1 / len(x)),
        cosine_epochs=ensemble.epochs,
    )
    scaler = Scaler.of(y) if options.center_target else UNSCALED
    if not classes:
        y = scaler.standardized(y).clip(-1e30, 1e30).astype(np.float32)[:, None]
    yield from ensemble.train(run, recipe, x, y)

    @np.errstate(all="ignore")
    def answer(x: Array) -> Array:
        outputs = np.nan_to_num(predict(run.network, x).mean(axis=0)).astype(float)
        return softmax(outputs) if classes else scaler.restored(outputs[:, 0])

    return answer, run
