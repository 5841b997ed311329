"""Work that yields the share of it that is done, joined into the progress of a longer run."""

from collections.abc import Callable, Generator
from typing import TypeVar

from ..contract.experiment import Model, Progress

T = TypeVar("T")


def part(work: Generator[float, None, T], start: float, end: float) -> Generator[float, None, T]:
    """`work` as the stretch of a longer job that runs from the share `start` to the share `end`."""
    while True:
        try:
            done = next(work)
        except StopIteration as finished:
            return finished.value
        yield start + done * (end - start)


def reported(
    work: Generator[float, None, T], preview: Callable[[], Model] | None = None
) -> Generator[Progress, None, T]:
    while True:
        try:
            done = next(work)
        except StopIteration as finished:
            return finished.value
        yield Progress(done, preview)
