"""Finding a column that says whom each row is about, when one subject has several rows.

A model should be scored on patients that it has never seen, but on new houses in neighborhoods
that it knows. The values alone cannot always tell the two apart, so the heading counts too.
"""

from itertools import islice

import numpy as np
import pandas as pd

from mlp_lab.data.tables import Column
from mlp_lab.data.tables.headings import ID_WORDS, names_an_id, words_of
from mlp_lab.engine.arrays import Array

from .features import Predictor

SUBJECTS = """subject subj patient participant person individual respondent user customer client
    student employee player speaker animal household"""
CATEGORIES = """neighborhood neighbourhood district borough city town county state region area zone
    zip zipcode postcode postal category type class brand model occupation
    year month week day hour time age"""
SUFFIXES = ID_WORDS | {"no", "nr", "num", "number", "#", "code", "key", "name"}
LEAST_NAMED, LEAST_UNNAMED = 5, 10  # different subjects, with and without a telling heading
LEAST_REPEATED, LARGEST_SHARE = 0.1, 0.3  # shares of the rows
MOST_EXAMINED, MOST_COMPARED = 10, 30  # columns


def subject_column(
    frame: pd.DataFrame, columns: list[Column], predictors: list[Predictor]
) -> str | None:
    """The column that most plainly identifies repeated subjects, if any does."""
    repeating = [each.name for each in columns if each.kind != "date" and repeats(frame[each.name])]
    if named := [name for name in repeating if names_subjects(name)]:
        return named[0]
    possible = (name for name in repeating if may_be_subjects(frame[name]))
    evidence = {name: signs(frame[name], predictors) for name in islice(possible, MOST_EXAMINED)}
    best = max(evidence, key=lambda name: evidence[name], default=None)
    return best if best and evidence[best] >= 2 else None


def stem(heading: str) -> list[str]:
    return [word for word in words_of(heading) if word not in SUFFIXES]


def is_label(cells: pd.Series) -> bool:
    """Whether these cells only name things. A number may be a measurement, unless called an id."""
    heading = str(cells.name)
    return cells.dtype != float or names_subjects(heading) or stem(heading) != words_of(heading)


def names_subjects(heading: str) -> bool:
    """True of "Subject", "patient_id" and a bare "ID". Not of "patient_age", or the party "PID"."""
    words = "".join(stem(heading)).removesuffix("id")
    return words in SUBJECTS.split() or "".join(words_of(heading)) in ID_WORDS - {"pid"}


def repeats(cells: pd.Series) -> bool:
    """Whether it holds text or whole numbers, of which some repeat and none dominates."""
    if cells.dtype == float and (cells % 1 > 0).any():
        return False
    sizes = cells.value_counts().to_numpy()
    return bool(
        np.count_nonzero(sizes) >= LEAST_NAMED
        and sizes[sizes > 1].sum() >= LEAST_REPEATED * len(cells)
        and sizes.max() <= LARGEST_SHARE * len(cells)
    )


def may_be_subjects(cells: pd.Series) -> bool:
    is_category = not set(stem(str(cells.name))[-1:]).isdisjoint(CATEGORIES.split())
    most = len(cells) if names_an_id(str(cells.name)) else len(cells) / 2
    return not is_category and LEAST_UNNAMED <= cells.nunique() <= most


def is_designed(codes: Array) -> bool:
    """Whether each value's rows lie together, or nearly all values have equally many rows."""
    sizes = np.bincount(codes)
    lie_together = np.count_nonzero(np.diff(codes)) < len(sizes)
    return bool(lie_together or np.bincount(sizes).max() >= 0.9 * len(sizes))


def signs(cells: pd.Series, predictors: list[Predictor]) -> int:
    """How many signs there are that these values are subjects. Two settle it."""
    name, codes = str(cells.name), pd.factorize(cells, sort=True, use_na_sentinel=False)[0]
    others = [each for each in predictors if each.column != name and each.part == "value"]
    telling = [tells_apart(each.values, codes) for each in others[:MOST_COMPARED]]
    share = np.mean(telling) if telling else 0
    recognizable = int(share >= 0.5) + int(share >= 0.8 and len(telling) >= 3)
    is_many = (codes.max() + 1) ** 2 >= len(codes)  # more values than rows for each
    if names_an_id(name):
        return 1 + is_many + recognizable
    if cells.dtype == float:
        return recognizable + (recognizable > 0 and is_many and is_designed(codes))
    is_coded = cells.dropna().head(1000).astype(str).str.contains(r"\d").mean() > 0.9
    if not is_many:
        return recognizable if is_coded or is_designed(codes) else 0
    return recognizable + int(is_coded) + is_designed(codes)


def tells_apart(values: Array, codes: Array) -> bool:
    """Whether a predictor varies more between subjects than among one subject's rows.

    Each subject is compared with the next in order, so that a smooth trend does not count.
    """
    ranks = pd.Series(values).rank(na_option="top").to_numpy()
    sizes = np.bincount(codes)
    means = np.bincount(codes, ranks) / sizes
    within = np.square(ranks - means[codes]).sum() / (len(codes) - len(sizes))
    between = np.square(np.diff(means)).mean() / 2 - within * np.mean(1 / sizes)
    return bool(between > within)
