"""Living with scikit-learn: it takes seconds to load, and it warns and starts threads freely."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from threadpoolctl import threadpool_limits

from mlp_lab.progress import Progress, Running

MODULES = ("scipy.sparse", "scipy.linalg", "scipy.optimize", "scipy.stats", "sklearn.ensemble")


def load() -> Running[None]:
    """Import it a part at a time."""
    for name in MODULES:
        import_module(name)
        yield Progress()
    limit_threads()


@cache
def limit_threads() -> None:
    """It brings OpenMP and a second BLAS, which the process's own limit came too early for."""
    threadpool_limits(limits=1)


@contextmanager
def quietly() -> Iterator[None]:
    """A rough fit or an odd class shows in the held-out score, which is what the reader sees.

    Warning filters belong to the whole process, so never pause inside this.
    """
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        yield
