"""Which rows train, and which are held out to score them."""

from dataclasses import dataclass

import numpy as np

from mlp_lab.engine.arrays import Array


@dataclass(frozen=True, slots=True)
class Fold:
    train: Array
    held_out: Array


def shuffled(groups: Array, classes: Array, count: int, random: np.random.Generator) -> list[Fold]:
    """Deal whole groups out like cards, a class at a time and the largest groups first.

    `groups` numbers each row's group from 0. A group of several classes counts as its rarest.
    """
    sizes = np.bincount(groups)
    rarest_first = np.argsort(np.bincount(classes)[classes], kind="stable")
    _, first = np.unique(groups[rarest_first], return_index=True)
    strata = classes[rarest_first[first]]
    order = random.permutation(len(sizes))
    order = order[np.lexsort((-sizes[order], strata[order]))]
    fold_of_group = np.empty(len(sizes), int)
    fold_of_group[order] = np.arange(len(sizes)) % count
    fold = fold_of_group[groups]
    return [Fold(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]


def without_copies(fold: Fold, originals: Array) -> Fold:
    """The fold, less the training rows that have the same original as a held-out row."""
    is_copy = np.isin(originals[fold.train], originals[fold.held_out])
    return Fold(fold.train[~is_copy], fold.held_out)


def in_time_order(times: Array, count: int) -> list[Fold]:
    """Train on the past and score on what comes next. No date is split between the two."""
    distinct, rank = np.unique(times, return_inverse=True)
    size = len(distinct) // (count + 1)
    stretch = count - 1 - (len(distinct) - 1 - rank) // size  # The earliest are negative.
    return [Fold(np.flatnonzero(stretch < k), np.flatnonzero(stretch == k)) for k in range(count)]
