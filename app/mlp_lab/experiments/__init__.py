"""One module for each experiment: its request, its result, its run function, its `EXPERIMENT`."""

import importlib
import pkgutil
from functools import cache

from .common.experiment import Experiment


@cache
def catalog() -> dict[str, Experiment]:
    """Every experiment in this package, by name. Adding the module is all it takes to join."""
    names = (module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg)
    found = (importlib.import_module(f".{name}", __name__).EXPERIMENT for name in names)
    return {experiment.name: experiment for experiment in found}
