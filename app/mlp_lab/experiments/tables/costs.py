"""What comparing the models will take, from a table's sizes, before any is fitted."""

from ..contract.cost import MULTIPLY_ADD, Cost
from . import baselines
from .features import Preparation
from .options import TableEvaluationRequest
from .problem import TableProblem
from .ridge import LARGEST_SPECTRUM

LOWER = "folds, or the number of rows, columns or classes"
USUAL_ITERATIONS = 30  # of a logistic regression


def comparison_cost(problem: TableProblem, options: TableEvaluationRequest, fits: int) -> Cost:
    """`fits` is one for each fold, and one more if a second file is to be predicted."""
    count, columns = len(problem.kept), len(problem.predictors)
    features = Preparation(
        problem.predictors, problem.folds[-1].train, options.standardize
    ).feature_count
    classes = len(problem.target.classes)
    sizes = [len(fold.train) for fold in problem.folds] + [count] * (fits - options.folds)
    seconds = sum(
        count * (6e-8 * columns + 5e-9 * features + 2e-7 * classes + 1e-6)  # preparing and scoring
        + linear_seconds(rows, features, classes)
        + baselines.boosting_seconds(rows, columns, classes)
        for rows in sizes
    )
    cells = problem.table.frame.size
    distinct = sum(column.distinct for column in problem.columns)
    held = 40 * cells + 70 * distinct + 100 * count
    reading = Cost(1e-6 * cells + 4e-3 * columns, held, LOWER)
    # The features stay while each model takes and gives back memory of its own.
    model_bytes = max(
        max(sizes) * (16 * columns + 24 * classes),
        8 * max(sizes) * features if classes else 24 * features**2,
    )
    mlp = options.training_cost(sum(sizes) // fits, features, classes or 1, fits)
    return reading + Cost(seconds, 4 * max(sizes) * features + model_bytes, LOWER) + mlp


def linear_seconds(rows: int, features: int, classes: int) -> float:
    tuned = min(rows, baselines.TUNING_ROWS)
    if classes:
        visited = rows + len(baselines.LOGISTIC_FREEDOMS) * tuned
        return USUAL_ITERATIONS * baselines.iteration_seconds(visited, features, classes)
    tuned = min(tuned, LARGEST_SPECTRUM) if features > LARGEST_SPECTRUM else tuned
    rank = min(tuned, features)
    tuning = 2 * (2 * tuned * features * rank + 4 * rank**3)
    return MULTIPLY_ADD * (tuning + features**2 * (rows + features) / 2)
