"""What can be seen before any model is compared."""

import numpy as np

from mlp_lab.engine.arrays import Array

from .features import most_categories
from .problem import TableProblem
from .results import TargetHistogram, TargetOverview, TypedColumns, Validation
from .target import Target

BINS, SHOWN_ROWS = 40, 120


def histogram(values: Array) -> TargetHistogram:
    edges = np.linspace(values.min(), values.max(), BINS + 1)
    z = (values - values.mean()) / (values.std() or 1)
    return TargetHistogram(
        edges=edges.tolist(),
        counts=np.histogram(values, edges)[0].tolist(),
        mean=values.mean(),
        median=float(np.median(values)),
        skewness=np.mean(z**3),
    )


def look(target: Target) -> TargetOverview:
    if target.classes:
        return TargetOverview(
            classes=list(target.classes), class_counts=np.bincount(target.values).tolist()
        )
    values = target.in_own_units(target.values)
    logs = histogram(np.log(values)) if values.min() > 0 else None
    return TargetOverview(histogram=histogram(values), log_histogram=logs)


def validation(problem: TableProblem) -> Validation:
    count, split = len(problem.kept), problem.split
    holder = np.full(count, -1)
    for index, fold in enumerate(problem.folds):
        holder[fold.held_out] = index
    if split.times is not None:
        holder = holder[np.argsort(split.times, kind="stable")]
    return Validation(
        split="grouped" if split.group_column else "shuffled" if split.times is None else "time",
        date_column=next(iter(split.date_columns), None),
        date_columns=split.date_columns,
        group_column=split.group_column,
        train_rows=[len(fold.train) for fold in problem.folds],
        held_out_rows=[len(fold.held_out) for fold in problem.folds],
        sample=holder[np.linspace(0, count - 1, min(count, SHOWN_ROWS)).astype(int)].tolist(),
    )


def data(problem: TableProblem) -> TypedColumns:
    numbers = [each.values for each in problem.predictors if not each.categories]
    return TypedColumns(
        numbers=[np.where(np.isnan(each), None, each).tolist() for each in numbers],  # type: ignore[call-overload]
        categories=[each.values.tolist() for each in problem.predictors if each.categories],
        most_categories=most_categories(problem.predictors),
        target=problem.target.values.tolist(),
        train=[fold.train.tolist() for fold in problem.folds],
        held_out=[fold.held_out.tolist() for fold in problem.folds],
    )
