"""The answer, in the order of the workflow's steps."""

from typing import Literal, TypeAlias

from mlp_lab.data.tables import Column

from ..contract.experiment import Model, Training, Verdict

Task: TypeAlias = Literal["regression", "classification"]
Metric: TypeAlias = Literal["rmse", "log_rmse", "r2", "accuracy", "log_loss", "auc"]
ModelName: TypeAlias = Literal["constant", "linear", "boosting", "mlp"]
Contender: TypeAlias = Literal[ModelName, "last_value"]


class TargetHistogram(Model):
    edges: list[float]
    counts: list[int]
    mean: float
    median: float
    skewness: float


class TargetOverview(Model):
    """The target's values."""

    histogram: TargetHistogram | None = None
    log_histogram: TargetHistogram | None = None
    """Of the natural log, if every value is positive."""
    classes: list[str] = []
    class_counts: list[int] = []


class Validation(Model):
    split: Literal["shuffled", "time", "grouped"]
    """Shuffled and grouped folds share out each class as evenly as they can."""
    date_column: str | None
    """The first of `date_columns`."""
    date_columns: list[str]
    """The date, or its parts, that time folds follow. With none, they follow the rows' order."""
    group_column: str | None
    """The column whose equal values grouped folds keep together."""
    train_rows: list[int]
    held_out_rows: list[int]
    sample: list[int]
    """For evenly spaced rows, in order of file or time, the fold that holds each out, or −1."""


class PreparedCell(Model):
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


class WorkedRow(Model):
    """A row, as the fold that held it out prepared and predicted it."""

    line: int
    actual: float | str
    predictions: dict[ModelName, float | str]
    cells: list[PreparedCell]
    what_if: list[WhatIf]


class Miss(Model):
    line: int
    actual: float | str
    predicted: float | str


class Importance(Model):
    column: str
    loss: float
    """How much worse the MLP scores on held-out rows when this column is shuffled, by the
    result's `judged_by`."""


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
    examples: list[WorkedRow]
    """The first row scored, a few spread over the target's range, and the worst misses."""


class Predictions(Model):
    model: ModelName
    rows: int
    csv: str
    """For each row of the second file, its key (its id, else its date, else its line) and the
    target, in its own units."""
    full_csv: str | None
    """All the second file's columns, the prediction and each class's probability. Null if it
    would be too large."""
    first_rows: list[list[str]]
    """The header and the start of `csv`, as cells."""
    notes: list[str]
    warnings: list[str]
    """Reasons to doubt these predictions, such as values far outside the first file's range."""


class TypedColumns(Model):
    numbers: list[list[float | None]]
    """A list for each predictor that is a number."""
    categories: list[list[int]]
    most_categories: int
    target: list[float]
    """Numbers, their logs or class indices."""
    train: list[list[int]]
    held_out: list[list[int]]


class TableEvaluationResult(Training):
    rows: int
    """Those that have a target."""
    file_rows: int
    columns: list[Column]
    layout: str
    encoding: str | None = None
    """The code page of a text file that is not Unicode."""
    sheet: str | None = None
    sheets: list[str] = []
    """The sheets of a workbook that could have been read."""
    notes: list[str]
    """A sentence for each thing that was left out, changed or in doubt."""
    target: str | None = None
    task: Task | None = None
    metric: Metric | None = None
    judged_by: Metric | None = None
    """The score that decides `best` and `verdict`. It is `metric` unless classes are uneven."""
    giveaways: list[str] = []
    """Columns that predict the target almost perfectly by themselves. They are still used."""
    near_perfect: bool = False
    """Whether some model's score is so good that the columns may hold the answer."""
    look: TargetOverview | None = None
    validation: Validation | None = None
    scores: dict[Contender, float] = {}
    """`metric`, as means over the folds. Only time folds have `last_value`."""
    fold_scores: dict[Contender, list[float]] = {}
    all_scores: dict[Metric, dict[Contender, float]] = {}
    """`scores` for each metric: with R² for numbers, and with log loss and AUC for classes."""
    all_fold_scores: dict[Metric, dict[Contender, list[float | None]]] = {}
    """A fold whose held-out targets are all the same has no R² or AUC."""
    log_scores: dict[Contender, float] = {}
    """For a positive target: the log RMSE, even if the log was not fitted."""
    best: Contender | None = None
    verdict: Verdict | None = None
    """On the claim that the MLP beats every other model."""
    inspection: Inspection | None = None
    predictions: Predictions | None = None
    data: TypedColumns | None = None
