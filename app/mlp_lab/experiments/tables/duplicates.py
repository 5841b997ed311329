"""Rows that are copies of one another. Split between folds, they would reward memorizing."""

import numpy as np
import pandas as pd

from mlp_lab.engine.arrays import Array

from .features import Predictor
from .target import Target

MANY_VALUES = 40


def originals(predictors: list[Predictor], target: Target) -> Array:
    """For each row, the first row that it is a copy of, or else the row itself.

    Copies agree in every predictor. Where the predictors are too coarse to show that, such as
    sex and ticket class alone, copies must also agree in a target that is a number.
    """
    first = first_copies(predictors)
    if target.classes:
        return first
    return np.minimum(first, first_copies([*predictors, Predictor(target.name, target.values)]))


def without_labels(predictors: list[Predictor], subject: str | None) -> list[Predictor]:
    """A row that is entered again may get a new subject, serial number or time stamp."""
    whole = (each for each in predictors if each.part == "days" or not np.any(each.values % 1))
    labels = {subject, *(each.column for each in whole if pd.Index(each.values).is_unique)}
    return [each for each in predictors if each.column not in labels] or predictors


def first_copies(columns: list[Predictor]) -> Array:
    """Equal rows are copies only if chance alone would not be expected to produce even one."""
    count = len(columns[0].values)
    hashes = np.zeros(count, np.uint64)
    for column in columns:
        hashes = pd.util.hash_array(hashes) ^ pd.util.hash_array(column.values)
    _, first, pattern = np.unique(hashes, return_index=True, return_inverse=True)
    if len(first) == count:
        return np.arange(count)
    expected = np.full(count, float(count))
    for column in columns:
        codes, values = pd.factorize(column.values, use_na_sentinel=False)
        share = np.bincount(codes)[codes] / count
        # A fine measurement seldom repeats, so its observed share is mostly owed to the copies.
        expected *= share**2 if len(values) > MANY_VALUES and not column.categories else share
    return np.where(expected < 1, first[pattern], np.arange(count))
