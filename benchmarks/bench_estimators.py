"""`fit` and then `predict`, against scikit-learn's MLP at equal settings, on the same data."""

import subprocess
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from sklearn import datasets, neural_network
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.preprocessing import scale

import mlp_lab
from mlp_lab.data import fashion
from mlp_lab.engine.arrays import Array

from .report import race, table

RATE = 0.003


@dataclass(frozen=True)
class Case:
    name: str
    inputs: Array
    targets: Array
    hidden: tuple[int, ...]
    batch_size: int
    epochs: int


def cases() -> Iterator[Case]:
    inputs, targets = datasets.make_moons(1000, noise=0.2, random_state=0)
    yield Case("Moons", inputs, targets, (16, 16), 32, 50)
    inputs, targets = datasets.load_breast_cancer(return_X_y=True)
    yield Case("Breast cancer", inputs, targets, (32, 32), 32, 50)
    inputs, targets = datasets.make_friedman1(5000, noise=1, random_state=0)
    yield Case("Friedman", inputs, scale(targets), (32, 32), 32, 20)
    inputs, targets = datasets.load_digits(return_X_y=True)
    yield Case("Digits", inputs, targets, (64,), 32, 30)
    images = fashion.load("train")
    yield Case("Fashion-MNIST sample", images.inputs(), images.labels, (512, 256), 128, 5)


def row(case: Case) -> list[str]:
    """scikit-learn does not standardize, so both are given standardized data."""
    inputs = scale(case.inputs.astype(float)).astype(case.inputs.dtype)
    x, test_x, y, _ = train_test_split(inputs, case.targets, random_state=0)
    kind = "MLPRegressor" if case.targets.dtype.kind == "f" else "MLPClassifier"
    ours = getattr(mlp_lab, kind)(
        case.hidden,
        learning_rate=RATE,
        batch_size=case.batch_size,
        epochs=case.epochs,
        progress=False,
    )
    theirs = getattr(neural_network, kind)(
        hidden_layer_sizes=case.hidden,
        learning_rate_init=RATE,
        batch_size=case.batch_size,
        max_iter=case.epochs,
        n_iter_no_change=case.epochs,
        random_state=0,
    )

    def whole(model: Any) -> Any:
        return lambda: model.fit(x, y).predict(test_x)

    times = race({"ours": whole(ours), "theirs": whole(theirs)})
    folds = KFold(5, shuffle=True, random_state=0)
    scores = [cross_val_score(each, inputs, case.targets, cv=folds) for each in (ours, theirs)]
    return [
        f"{case.name}, {x.shape[0]:,} × {x.shape[1]}",
        "-".join(map(str, case.hidden)),
        *(f"{1000 * time:,.0f}" for time in times.values()),
        f"{times['theirs'] / times['ours']:.1f}x",
        " and ".join(f"{each.mean():.3f}" for each in scores),
    ]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    header = ["Data", "Hidden", "MLP Lab", "scikit-learn", "Lead", "5-fold accuracy or R²"]
    table("Estimators, ms from fit to predict", header, map(row, cases()))
    times = race(
        {
            code: partial(subprocess.run, [sys.executable, "-c", code], check=True)
            for code in ("pass", "import mlp_lab", "from mlp_lab import MLPClassifier")
        }
    )
    print(
        "", *(f"`python -c '{code}'` takes {time:.2f} s." for code, time in times.items()), sep="\n"
    )
