"""The answer, in the order of the workflow's steps."""

from typing import Literal, TypeAlias

from mlp_lab.data.tables import Column

from ..common.experiment import Model, Training, Verdict

Task: TypeAlias = Literal["regression", "classification"]
Metric: TypeAlias = Literal["rmse", "log_rmse", "accuracy"]
ModelName: TypeAlias = Literal["constant", "linear", "boosting", "mlp"]


class Histogram(Model):
    edges: list[float]
    counts: list[int]
    mean: float
    median: float
    skewness: float


class Look(Model):
    """The target's values."""

    histogram: Histogram | None = None
    log_histogram: Histogram | None = None
    """Of the natural log, if every value is positive."""
    classes: list[str] = []
    class_counts: list[int] = []


class Validation(Model):
    split: Literal["shuffled", "stratified", "time"]
    date_column: str | None
    train_rows: list[int]
    held_out_rows: list[int]
    sample: list[int]
    """For evenly spaced rows, in order of file or time, the fold that holds each out, or −1."""


class Cell(Model):
    column: str
    text: str
    """As written in the file."""
    is_category: bool
    names: list[str]
    features: list[float]


class WhatIf(Model):
    """Predictions as one number of a row changes and all else stays."""

    column: str
    value: float
    values: list[float]
    predictions: dict[ModelName, list[float]]


class Example(Model):
    """A row, as the fold that held it out prepared and predicted it."""

    line: int
    actual: float | str
    predictions: dict[ModelName, float | str]
    cells: list[Cell]
    what_if: list[WhatIf]


class Miss(Model):
    line: int
    actual: float | str
    predicted: float | str


class Importance(Model):
    column: str
    loss: float
    """How much worse the MLP scores on held-out rows when this column is shuffled."""


class Inspection(Model):
    """The MLP's predictions for held-out rows, in the target's own units."""

    lines: list[int]
    """With `actual` and `predicted`: up to 3,000 rows, the worst misses among them."""
    actual: list[float]
    predicted: list[float]
    confusion: list[list[int]]
    """Rows are actual classes, and columns predicted ones."""
    misses: list[Miss]
    importance: list[Importance]
    examples: list[Example]
    """The first row scored, a few spread over the target's range, and the worst misses."""


class Predictions(Model):
    model: ModelName
    rows: int
    csv: str
    """The second file's identifier (or its row number) and the target, in its own units."""
    first_rows: list[list[str]]
    """The header and the start of `csv`, as cells."""
    notes: list[str]


class Data(Model):
    numbers: list[list[float | None]]
    """A list for each predictor that is a number."""
    categories: list[list[int]]
    most_categories: int
    target: list[float]
    """Numbers, their logs or class indices."""
    train: list[list[int]]
    held_out: list[list[int]]


class Evaluation(Training):
    rows: int
    """Those that have a target."""
    file_rows: int
    columns: list[Column]
    layout: str
    notes: list[str]
    """A sentence for each thing that was left out, changed or in doubt."""
    target: str | None = None
    task: Task | None = None
    metric: Metric | None = None
    giveaways: list[str] = []
    """Columns that predict the target almost perfectly by themselves. They are still used."""
    look: Look | None = None
    validation: Validation | None = None
    scores: dict[ModelName, float] = {}
    """Means over the folds."""
    fold_scores: dict[ModelName, list[float]] = {}
    log_scores: dict[ModelName, float] = {}
    """For a positive target: the log RMSE, even if the log was not fitted."""
    best: ModelName | None = None
    verdict: Verdict | None = None
    """On the claim that the MLP beats every other model."""
    inspection: Inspection | None = None
    predictions: Predictions | None = None
    data: Data | None = None
