"""From columns to a feature vector. All that is learned here comes from the training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.engine.scaling import Scaler

SOFT_LIMIT = 3.0  # standard deviations, which no standardized number quite reaches
LEAST_ROWS = 3  # A rarer category gets no feature of its own.
MOST_CATEGORIES = 40  # for one column
MOST_INDICATORS, MOST_CELLS = 1000, 40_000_000  # for all the columns of categories together
LARGEST = 1e12  # of any feature, so that its square fits in float32
GAP = "(gap)"


@dataclass(frozen=True, slots=True)
class Predictor:
    """A column as the models meet it. A date gives several."""

    column: str
    values: Array  # numbers with NaN for a gap, or indices into `categories`
    categories: tuple[str, ...] | None = None  # The first is always `GAP`.
    part: str = "value"


@dataclass(frozen=True, slots=True)
class NumberCoding:
    median: float
    scaler: Scaler | None  # None leaves the number as it is.
    flags_gaps: bool

    @classmethod
    def fit(cls, values: Array, standardize: bool) -> Self:
        gaps = np.isnan(values)
        median = 0.0 if gaps.all() else float(np.median(values[~gaps]))
        scaler = Scaler.of(np.where(gaps, median, values)) if standardize else None
        return cls(median, scaler, bool(gaps.any()))

    @property
    def feature_count(self) -> int:
        return 1 + self.flags_gaps

    def names(self, predictor: Predictor) -> list[str]:
        return [predictor.part, GAP][: self.feature_count]

    @np.errstate(over="ignore")
    def write(self, values: Array, into: Array) -> None:
        gaps = np.isnan(values)
        z = np.where(gaps, self.median, values)
        if self.scaler:
            z = self.scaler.standardized(z).clip(-LARGEST, LARGEST)
            z /= np.hypot(1, z / SOFT_LIMIT)
        into[:, 0] = z.clip(-LARGEST, LARGEST)
        if self.flags_gaps:
            into[:, 1] = gaps


@dataclass(frozen=True, slots=True)
class CategoryCoding:
    kept: Array  # the categories with a feature of their own. Any other is all zeros.

    @classmethod
    def fit(cls, values: Array, most: int) -> Self:
        counts = np.bincount(values)
        commonest = np.argsort(-counts, kind="stable")[:most]
        return cls(commonest[counts[commonest] >= LEAST_ROWS])

    @property
    def feature_count(self) -> int:
        return len(self.kept)

    def names(self, predictor: Predictor) -> list[str]:
        return [(predictor.categories or ())[index] for index in self.kept]

    def write(self, values: Array, into: Array) -> None:
        into[:] = values[:, None] == self.kept


def most_categories(predictors: list[Predictor]) -> int:
    """How many features one column of categories may have, so that the whole stays bounded."""
    sizes = np.array([len(each.categories) for each in predictors if each.categories])
    allowed = min(MOST_INDICATORS, MOST_CELLS // len(predictors[0].values))
    fitting = (n for n in range(MOST_CATEGORIES, 2, -1) if np.minimum(sizes, n).sum() <= allowed)
    return next(fitting, 2)


class Preparation:
    """How each predictor is coded, and which features it fills."""

    def __init__(self, predictors: list[Predictor], train: Array, standardize: bool) -> None:
        most = most_categories(predictors)
        self.codings = [
            CategoryCoding.fit(each.values[train], most)
            if each.categories
            else NumberCoding.fit(each.values[train], standardize)
            for each in predictors
        ]
        ends = np.cumsum([coding.feature_count for coding in self.codings]).tolist()
        self.places = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        self.feature_count = max(ends[-1], 1)

    def features(self, predictors: list[Predictor], rows: Array) -> Array:
        """Shape (rows, width), in float32."""
        features = np.zeros((len(rows), self.feature_count), np.float32)
        for predictor, coding, place in zip(predictors, self.codings, self.places, strict=True):
            coding.write(predictor.values[rows], features[:, place])
        return features

    def without_limits(self, features: Array) -> Array:
        """A copy with the soft limits undone. They tame outliers, but bend a straight line."""
        at = [
            place.start
            for coding, place in zip(self.codings, self.places, strict=True)
            if isinstance(coding, NumberCoding) and coding.scaler
        ]
        plain = features.copy()
        plain[:, at] /= np.sqrt(np.maximum(1 - np.square(plain[:, at] / SOFT_LIMIT), 1e-6))
        return plain

    @property
    def one_hot_places(self) -> list[slice]:
        pairs = zip(self.codings, self.places, strict=True)
        return [place for coding, place in pairs if isinstance(coding, CategoryCoding)]
