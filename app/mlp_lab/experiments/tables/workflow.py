"""The steps in order: read, look, validate, compare, inspect, predict."""

from functools import cache

import numpy as np

from mlp_lab.data import ames
from mlp_lab.data.tables import Corrections, Table, read_table
from mlp_lab.progress import Progress, Running, part

from ..contract import cost
from ..contract.experiment import InputError, require_affordable
from ..contract.uploads import Upload, read_upload
from . import look, predictions, second_file
from .comparison import compare, standings_of
from .costs import comparison_cost
from .fitting import MODELS, FittedModels
from .options import TableEvaluationRequest
from .problem import TableProblem, pose
from .results import TableEvaluationResult


@cache
def shipped_table() -> Table:
    return read_table(ames.content())


def read(options: TableEvaluationRequest) -> Running[Table]:
    if options.file:
        return (yield from read_upload("file", options.file, options.corrections))
    if options.predict_file:
        why = "The shipped table holds the prices of Kaggle's test houses, so it predicts no file."
        raise InputError("file", f"is missing: send the table to train on. {why}")
    if options.corrections == Corrections():
        return shipped_table()
    return (yield from read_upload("corrections", Upload.of(ames.content()), options.corrections))


def problem_of(table: Table, options: TableEvaluationRequest) -> TableProblem:
    name = options.target or (None if options.file else ames.TARGET)
    if name is None:
        raise InputError("target", "is missing. Name the column to predict.")
    is_ames_price = not options.file and name == ames.TARGET
    log = is_ames_price if options.log_target is None else options.log_target
    return pose(table, name, log, options)


def evaluate(options: TableEvaluationRequest) -> Running[TableEvaluationResult]:
    table = yield from read(options)
    report = table.report
    result = TableEvaluationResult(file_rows=report.rows, **dict(report))
    if options.file and not options.target and not options.compare:
        return result
    problem = problem_of(table, options)
    yield Progress()
    describe(problem, result)
    if options.include_data:
        cells = len(problem.kept) * (len(problem.predictors) + options.folds)
        require_affordable("include_data", cost.reply(cells, "the number of rows", length=8))
        result.data = look.data(problem)
    if not options.compare:
        return result

    fits = options.folds + bool(options.predict_file)
    require_affordable("options", comparison_cost(problem, options, fits))
    yield Progress()
    # A fault in the second file should not wait for the comparison.
    second = None
    if file := options.predict_file:
        second = yield from second_file.read(problem, file, options.corrections)
        predictions.require_small_enough(problem.target, second)

    yield from compare(problem, options, result, fits)
    if second:
        # `last_value` cannot predict a second file, whose own targets are unknown.
        best = standings_of(problem, result).best(MODELS)
        model = best if options.predict_with == "best" else options.predict_with
        fitted = FittedModels(problem, np.arange(len(problem.kept)), options)
        yield from part(fitted.fit(model, fitted.features(fitted.train)), options.folds / fits, 1)
        result.predictions = yield from predictions.write(fitted, model, second)
    return result


def describe(problem: TableProblem, result: TableEvaluationResult) -> None:
    target = problem.target
    result.rows, result.columns = len(problem.kept), problem.columns
    result.notes = [*result.notes, *problem.notes]
    result.target, result.metric = target.name, target.metric
    result.judged_by = problem.deciding_metric
    result.task = "classification" if target.classes else "regression"
    result.look, result.validation = look.look(target), look.validation(problem)
