"""Every model on every fold, and what the scores then say."""

import math
from collections import defaultdict

import numpy as np

from mlp_lab.engine.arrays import Array
from mlp_lab.progress import Progress, Running, part

from ..contract.experiment import Training, Verdict
from . import giveaways, inspection, last_value, verdict
from .cross_validation import Fold
from .fitting import MODELS, FittedModels
from .options import TableEvaluationRequest
from .problem import TableProblem
from .results import Contender, TableEvaluationResult
from .scores import SCORERS
from .target import Target

SHARES = {"constant": (0, 0), "linear": (0, 0.15), "boosting": (0.15, 0.5), "mlp": (0.5, 1)}


def compare(
    problem: TableProblem, options: TableEvaluationRequest, result: TableEvaluationResult, fits: int
) -> Running[None]:
    """`result` fills up as the scores come in, and is offered as a preview while it has news."""
    shown = None

    def scored() -> int:
        return sum(map(len, result.fold_scores.values()))

    def preview() -> TableEvaluationResult:
        nonlocal shown
        shown = scored()
        return result

    for step in cross_validate(problem, options, result):
        yield Progress(step.done * options.folds / fits, preview if shown != scored() else None)


def record(
    result: TableEvaluationResult, target: Target, name: Contender, answers: Array, fold: Fold
) -> None:
    """Add one model's scores on one fold."""
    for metric in target.metrics:
        if name == "last_value" and metric == "log_loss":
            continue  # It names a class, and gives no probabilities.
        score = SCORERS[metric](answers, target.values[fold.held_out])
        scores = result.all_fold_scores.setdefault(metric, {}).setdefault(name, [])
        scores.append(None if math.isnan(score) else score)
        if known := [each for each in scores if each is not None]:
            result.all_scores.setdefault(metric, {})[name] = float(np.mean(known))
        if metric == target.metric:
            result.fold_scores[name], result.scores[name] = known, float(np.mean(known))


def standings_of(problem: TableProblem, result: TableEvaluationResult) -> verdict.Standings:
    scores = {
        name: np.array([score for score in each if score is not None])
        for name, each in result.all_fold_scores[problem.deciding_metric].items()
    }
    held_out, trained = np.sum([(len(f.held_out), len(f.train)) for f in problem.folds], axis=0)
    return verdict.Standings(problem.deciding_metric, scores, held_out / trained)


def cross_validate(
    problem: TableProblem, options: TableEvaluationRequest, result: TableEvaluationResult
) -> Running[None]:
    target, times = problem.target, problem.split.times
    log_scores: dict[Contender, list[float]] = defaultdict(list)

    def score(name: Contender, answers: Array, fold: Fold) -> None:
        record(result, target, name, answers, fold)
        if result.look and result.look.log_histogram:
            log_scores[name].append(target.log_score(answers, fold))

    previous = None if times is None else last_value.previous_values(problem, times)
    predicted = np.zeros_like(target.values)
    fitted_folds, losses = [], list[dict[str, float]]()

    def try_fold(fold: Fold) -> Running[None]:
        fitted = FittedModels(problem, fold.train, options)
        yield Progress()
        if previous is not None:
            score("last_value", last_value.forecast(problem, previous, fold), fold)
        x = fitted.features(fold.train)
        for name in MODELS:
            start, end = SHARES[name]
            yield from part(fitted.fit(name, x), start, end)
            pieces = []
            for piece in fitted.answers(name, problem.predictors, fold.held_out):
                pieces.append(piece)
                yield Progress(end)
            score(name, answers := np.concatenate(pieces), fold)
            yield Progress(end)
        del x
        predicted[fold.held_out] = target.decided(answers)
        fitted_folds.append(fitted)
        losses.append({})
        metric = problem.deciding_metric
        for column, loss in inspection.losses_when_shuffled(fitted, fold.held_out, metric):
            losses[-1][column] = loss
            yield Progress(1)

    for index, fold in enumerate(problem.folds):
        yield from part(try_fold(fold), index / options.folds, (index + 1) / options.folds)

    for column, gives_away in giveaways.probes(problem):
        if gives_away and column not in result.giveaways:
            result.giveaways.append(column)
        yield Progress(1)
    result.log_scores = {name: float(np.mean(each)) for name, each in log_scores.items()}
    result.inspection = inspection.inspect(problem, fitted_folds, predicted, losses)
    standings = standings_of(problem, result)
    result.best = standings.best(verdict.NAMES)
    result.near_perfect = verdict.is_near_perfect(result)
    diverged_at = np.concatenate([each.diverged_at for each in fitted_folds])
    if step := Training.ending(diverged_at)["step"]:
        result.status, result.step, result.verdict = "diverged", step, Verdict.blown_up(step)
    else:
        result.verdict = verdict.questioned(verdict.judge(standings), result, problem.split.doubt)
