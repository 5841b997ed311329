"""Which dates each fit may learn from, choose on, and forecast."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from mlp_lab.data.markets.panel import WARM_UP
from mlp_lab.engine.arrays import Array

from .examples import ForecastExamples

WindowKind: TypeAlias = Literal["expanding", "rolling"]

VALIDATION_SHARE = 0.25
REFIT_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class WindowRows:
    """Rows of the examples."""

    train: Array
    validation: Array
    test: Array


@dataclass(frozen=True, slots=True)
class Window:
    """Indices of dates. Each part ends where the next begins."""

    train: int
    validation: int
    test: int
    end: int

    def split(self, examples: ForecastExamples) -> WindowRows:
        return WindowRows(
            examples.instructive(examples.between(self.train, self.validation)),
            examples.instructive(examples.between(self.validation, self.test)),
            examples.between(self.test, self.end),
        )


def schedule(
    dates: int, first: int, kind: WindowKind = "expanding", refit_every: int | None = None
) -> list[Window]:
    """Fit once `first` dates are known, and by default again when a fifth as many more are."""
    windows, now = [], first
    while now < dates:
        length = now if kind == "expanding" else first
        start = max(now - length, WARM_UP)
        end = min(now + (refit_every or round(REFIT_SHARE * length)), dates)
        windows.append(Window(start, now - round(VALIDATION_SHARE * (now - start)), now, end))
        now = end
    return windows


def single_split(examples: ForecastExamples, first: int) -> WindowRows:
    """One fit on the first `first` dates, tested on all the rest."""
    dates = int(examples.date[-1]) + 1
    return schedule(dates, first, refit_every=dates)[0].split(examples)
