"""Limits on the memory that all users take between them."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mlp_lab.runtime.refusals import RefusalError

SMALL_BODY = 100_000  # bytes; to parse more than this is itself work for a compute process
HELD_BYTES = 250_000_000  # of all the larger bodies that are arriving, queued or running


class BodyBudget:
    """The memory that large bodies may take between them. No browser gets more than half."""

    def __init__(self) -> None:
        self.held: Counter[str] = Counter()

    @contextmanager
    def claim(self, browser: str) -> Iterator[Callable[[int], None]]:
        """Gives a function that grows the claim to so many bytes. All are given back at the end."""
        mine = 0

        def grow(size: int) -> None:
            nonlocal mine
            if size <= SMALL_BODY:
                return
            self.held[browser] += size - mine
            mine = size
            if self.held.total() > HELD_BYTES or self.held[browser] > HELD_BYTES / 2:
                raise RefusalError(503, "Too many uploads are waiting. Send it again in a moment.")

        try:
            yield grow
        finally:
            if mine:
                self.held -= Counter({browser: mine})
