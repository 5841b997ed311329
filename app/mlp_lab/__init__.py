"""MLP Lab: learn multilayer perceptrons by experiment.

Each name is imported when it is first used, so that importing the package is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .estimators.classifier import MLPClassifier as MLPClassifier
    from .estimators.fitting import DivergenceError as DivergenceError
    from .estimators.loading import from_torch as from_torch
    from .estimators.loading import load as load
    from .estimators.regressor import MLPRegressor as MLPRegressor
    from .exchange.sequential import ModelError as ModelError
    from .notebook.running import run as run

MODULES = {
    "DivergenceError": ".estimators.fitting",
    "MLPClassifier": ".estimators.classifier",
    "MLPRegressor": ".estimators.regressor",
    "ModelError": ".exchange.sequential",
    "from_torch": ".estimators.loading",
    "load": ".estimators.loading",
    "run": ".notebook.running",
}
__all__ = list(MODULES)


def __getattr__(name: str) -> Any:
    if name not in MODULES:
        raise AttributeError(f"mlp_lab has no {name!r}. It has {', '.join(MODULES)}.")
    return getattr(import_module(MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return list(MODULES)
