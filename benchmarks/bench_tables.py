"""The table workflow: its speed on a warm server, how it scales, and its accuracy.

Set MLP_LAB_KAGGLE_TRAIN to the path of Kaggle's House Prices train.csv to score that file too.
"""

import json
import os
import statistics
import time
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx2
import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from mlp_lab.data import ames
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.tables.fitting import MODELS, FittedModels
from mlp_lab.experiments.tables.options import EPOCHS, TableEvaluationRequest
from mlp_lab.experiments.tables.problem import pose
from mlp_lab.experiments.tables.table_evaluation import EXPERIMENT
from mlp_lab.experiments.tables.workflow import shipped_table

from .lab import serve
from .report import against, peak_megabytes, race, seconds, table

SEEDS = (0, 1, 2)
ROWS = 3000


def streamed(client: httpx2.Client, seed: int) -> tuple[float, float]:
    """Seconds to the first fitted model's score, and to the whole result."""
    start, first = time.perf_counter(), 0.0
    headers = {"Accept": "application/jsonl"}
    with client.stream(
        "POST", "/api/v1/table-evaluation", json={"seed": seed}, headers=headers
    ) as response:
        for line in map(json.loads, response.raise_for_status().iter_lines()):
            if not first and "linear" in line.get("preview", line).get("scores", {}):
                first = time.perf_counter() - start
    return first, time.perf_counter() - start


def latency() -> Iterator[list[str]]:
    with (
        serve("--workers", "1") as server,
        httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client,
    ):
        cold, *warm = (streamed(client, seed) for seed in (99, *SEEDS))
    for index, (name, limit) in enumerate([("First scores", 1), ("Whole comparison", 5)]):
        median = statistics.median(each[index] for each in warm)
        yield [name, f"{cold[index]:.2f}", f"{median:.2f}", against(f"{limit} s", median <= limit)]


def against_scikit_learn() -> list[str]:
    """One fold's networks. scikit-learn has no L1 penalty or schedule, so it does a little less."""
    options = TableEvaluationRequest()
    problem = pose(shipped_table(), ames.TARGET, True, options)
    fitted = FittedModels(problem, problem.folds[0].train, options)
    x, y = fitted.features(fitted.train), problem.target.values[fitted.train]
    z = ((y - y.mean()) / y.std()).astype(np.float32)
    model = MLPRegressor(
        hidden_layer_sizes=options.hidden,
        batch_size=options.batch_size_for(len(x)),
        learning_rate_init=options.learning_rate,
        max_iter=EPOCHS,
        n_iter_no_change=EPOCHS,
    )
    contenders = {
        "ours": lambda: list(fitted.fit("mlp", x)),
        "theirs": lambda: [model.fit(x, z) for _ in range(options.networks)],
    }
    ours, theirs = race(contenders, rounds=3).values()
    lead = theirs / ours
    return [f"{ours:.2f}", f"{theirs:.2f}", f"{lead:.1f}x", against("3x", lead >= 3)]


def measured(rows: int, categories: int) -> tuple[float, float]:
    """Seconds and peak MB for a made-up table of 12 numbers and one column of categories."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 12)).round(3)
    frame = pd.DataFrame(x).add_prefix("x")
    frame["shop"] = [f"s{each}" for each in random.integers(0, categories, rows)]
    frame["y"] = (x[:, 0] * x[:, 1] + x[:, 2] + random.normal(size=rows)).round(3)
    file = Upload.of(frame.to_csv(index=False).encode())
    settings = {"file": file, "target": "y", "corrections": {"kinds": {"shop": "category"}}}
    run = partial(EXPERIMENT, **settings)
    return seconds(run), peak_megabytes(run)


def scaling() -> Iterator[list[str]]:
    previous = None
    for rows, categories, limit in [(ROWS, 10, 0), (10 * ROWS, 10, 10), (10 * ROWS, 5000, 3)]:
        now, target = measured(rows, categories), ""
        if previous:
            slower, larger = np.divide(now, previous)
            met = against(f"{limit}x", max(slower, larger) <= limit)
            target = f"{slower:.1f}x the time, {larger:.1f}x the memory; {met}"
        yield [f"{rows:,}", f"{categories:,}", f"{now[0]:.1f}", f"{now[1]:.0f}", target]
        previous = now


def accuracy() -> Iterator[list[str]]:
    cases: list[tuple[str, Upload | None, float]] = [("Ames", None, 0.125)]
    if path := os.environ.get("MLP_LAB_KAGGLE_TRAIN"):
        cases.append(("Kaggle", Upload.of(Path(path).read_bytes()), 0.130))
    for name, file, limit in cases:
        for seed in SEEDS:
            scores = EXPERIMENT(file=file, target=ames.TARGET, log_target=True, seed=seed).scores
            met = against(f"{limit:.3f}", scores["mlp"] <= limit)
            yield [name, str(seed), *(f"{scores[model]:.4f}" for model in MODELS), met]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    table("Ames over HTTP, seconds", ["Until", "Cold", "Warm", "Target"], latency())
    header = ["MLP Lab", "scikit-learn", "Lead", "Target"]
    table("One fold's networks, seconds", header, [against_scikit_learn()])
    header = ["Rows", "Categories", "Seconds", "Peak MB", "Against the row above"]
    table("Scaling", header, scaling())
    table("Five-fold log RMSE", ["Table", "Seed", *MODELS, "Target"], accuracy())
