"""Finding a column that says whom each row is about, when one subject has several rows.

A model should be scored on patients that it has never seen, but on new houses in neighborhoods
that it knows. The values alone cannot always tell the two apart, so the heading counts too.
"""

from itertools import islice
from string import ascii_letters, digits

import numpy as np
import pandas as pd

from mlp_lab.data.tables import Column
from mlp_lab.data.tables.headings import ID_WORDS, names_an_id, words_of
from mlp_lab.engine.arrays import Array

from .features import Predictor
from .target import Target

SUBJECTS = """subject subj patient participant person individual respondent user customer client
    student employee player speaker animal household"""
CATEGORIES = """neighborhood neighbourhood district borough city town county state region area zone
    zip zipcode postcode postal category type class brand model occupation species
    year month week day hour time age"""
SUFFIXES = ID_WORDS | {"no", "nr", "num", "number", "#", "code", "key", "name"}
LEAST_NAMED, LEAST_UNNAMED = 5, 10  # different subjects, with and without a telling heading
LEAST_SUSPECTED = 4  # Fewer values under an unknown heading are an ordinary category.
LEAST_REPEATED, LARGEST_SHARE = 0.1, 0.3  # shares of the rows
LEAST_EXPLAINED = 0.1  # a share of the variance of the target's ranks
MOST_EXAMINED, MOST_COMPARED = 10, 30  # columns


def id_prefixes(frame: pd.DataFrame, columns: list[Column], target: Target) -> dict[str, pd.Series]:
    """Row ids without their last part, where that leaves groups: S01_3 may be about subject S01.

    A prefix that only names the class, as in cat_3, is left out.
    """
    ids = (each.name for each in columns if each.why.startswith("an identifier"))
    prefixes = {
        name: frame[name].astype(object).map(prefix_of, na_action="ignore").astype("category")
        for name in islice(ids, MOST_EXAMINED)
        if not repeats(frame[name])
    }
    return {
        name: cells
        for name, cells in prefixes.items()
        if cells.nunique() > len(target.classes) and repeats(cells, LEAST_SUSPECTED)
    }


def prefix_of(row_id: str) -> str | None:
    """S01_3, S01T3 and S01_trial3.wav all give S01."""
    numbered = row_id.rstrip(ascii_letters + ".")
    return numbered.rstrip(digits).rstrip(ascii_letters).rstrip("_-./: ") or None


def subject_column(
    frame: pd.DataFrame, columns: list[Column], predictors: list[Predictor], prefixed: list[str]
) -> str | None:
    """The column that most plainly identifies repeated subjects, if any does.

    The `prefixed` columns hold a part of an id, which their heading does not describe.
    """
    repeating = [each.name for each in columns if each.kind != "date" and repeats(frame[each.name])]
    if named := [name for name in repeating if names_subjects(name) and name not in prefixed]:
        return named[0]
    possible = (name for name in repeating if may_be_subjects(frame[name]))
    evidence = {name: signs(frame[name], predictors) for name in islice(possible, MOST_EXAMINED)}
    best = max(evidence, key=lambda name: evidence[name], default=None)
    return best if best and evidence[best] >= 2 else None


def possible_subject_column(
    frame: pd.DataFrame, columns: list[Column], predictors: list[Predictor], target: Target
) -> str | None:
    """A column that the target depends on, whose few values may be subjects or categories."""

    def has_few(cells: pd.Series) -> bool:
        least = 2 if names_subjects(str(cells.name)) else LEAST_SUSPECTED
        return least <= cells.nunique() < LEAST_UNNAMED and not names_a_category(str(cells.name))

    ranks = pd.Series(target.values).rank()
    for cells in (frame[each.name] for each in columns if each.kind != "date"):
        if not (is_discrete(cells) and has_few(cells)):
            continue
        name, codes = str(cells.name), codes_of(cells)
        within = ranks.groupby(codes).transform("var").mean()
        is_planned = is_designed(codes)
        if within > (1 - LEAST_EXPLAINED) * ranks.var() or not (is_planned or is_label(cells)):
            continue
        evidence = is_planned + is_coded(cells) + recognizability(name, codes, predictors)
        if names_subjects(name) or evidence >= 2:
            return name
    return None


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


def names_a_category(heading: str) -> bool:
    return not set(stem(heading)[-1:]).isdisjoint(CATEGORIES.split())


def is_discrete(cells: pd.Series) -> bool:
    return cells.dtype != float or not (cells % 1 > 0).any()


def repeats(cells: pd.Series, least: int = LEAST_NAMED) -> bool:
    """Whether it holds text or whole numbers, of which some repeat and none dominates."""
    if not is_discrete(cells):
        return False
    sizes = cells.value_counts().to_numpy()
    return bool(
        np.count_nonzero(sizes) >= least
        and sizes[sizes > 1].sum() >= LEAST_REPEATED * len(cells)
        and sizes.max() <= LARGEST_SHARE * len(cells)
    )


def may_be_subjects(cells: pd.Series) -> bool:
    most = len(cells) if names_an_id(str(cells.name)) else len(cells) / 2
    return not names_a_category(str(cells.name)) and LEAST_UNNAMED <= cells.nunique() <= most


def is_designed(codes: Array) -> bool:
    """Whether each value's rows lie together, or nearly all values have equally many rows."""
    sizes = np.bincount(codes)
    lie_together = np.count_nonzero(np.diff(codes)) < len(sizes)
    return bool(lie_together or np.bincount(sizes).max() >= 0.9 * len(sizes))


def is_coded(cells: pd.Series) -> bool:
    """Whether it holds text with digits, such as K07."""
    sample = cells.dropna().head(1000).astype(str)
    return cells.dtype != float and bool(sample.str.contains(r"\d").mean() > 0.9)


def codes_of(cells: pd.Series) -> Array:
    return pd.factorize(cells, sort=True, use_na_sentinel=False)[0]


def recognizability(name: str, codes: Array, predictors: list[Predictor]) -> int:
    """1 if half of the other columns tell these values apart, and 2 if nearly all do."""
    others = [each for each in predictors if each.column != name and each.part == "value"]
    telling = [tells_apart(each.values, codes) for each in others[:MOST_COMPARED]]
    share = np.mean(telling) if telling else 0
    return int(share >= 0.5) + int(share >= 0.8 and len(telling) >= 3)


def signs(cells: pd.Series, predictors: list[Predictor]) -> int:
    """How many signs there are that these values are subjects. Two settle it."""
    name, codes = str(cells.name), codes_of(cells)
    recognizable = recognizability(name, codes, predictors)
    is_many = (codes.max() + 1) ** 2 >= len(codes)  # more values than rows for each
    if names_an_id(name):
        return 1 + is_many + recognizable
    if cells.dtype == float:
        return recognizable + (recognizable > 0 and is_many and is_designed(codes))
    if not is_many:
        return recognizable if is_coded(cells) or is_designed(codes) else 0
    return recognizable + is_coded(cells) + is_designed(codes)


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
