"""The table as its PyTorch script reads it: typed, and dealt into folds, with nothing fitted."""

from mlp_lab.progress import Running

from ..contract.experiment import Arrays, DataFile
from ..shared.data_files import named_by
from .features import most_categories
from .options import TableEvaluationRequest

FIELDS = {"file", "corrections", "target", "task", "log_target"}
FOLD_FIELDS = {"folds", "split", "group_by", "seed"}


def arrays(request: TableEvaluationRequest) -> Running[Arrays]:
    from .workflow import problem_of, read  # They import pandas, which is slow to load.

    problem = problem_of((yield from read(request)), request)
    target, folds = problem.target, list(enumerate(problem.folds))
    return {
        **{f"column_{at}": each.values for at, each in enumerate(problem.predictors)},
        **{f"train_{at}": fold.train for at, fold in folds},
        **{f"held_out_{at}": fold.held_out for at, fold in folds},
        "names": [each.column for each in problem.predictors],
        "most_categories": most_categories(problem.predictors),
        "folds": len(folds),
        "target": target.values,
        "classes": len(target.classes),
        "metric": target.metric,
    }


TABLE = DataFile(named_by("table", FIELDS | FOLD_FIELDS), arrays)
