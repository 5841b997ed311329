"""Limits on the memory that all users take between them."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic

from mlp_lab.runtime.refusals import RefusalError

SMALL_BODY = 100_000  # bytes; to parse more than this is itself work for a compute process
HELD_BYTES = 250_000_000  # of all the larger bodies that are arriving, queued or running
SMALL_REPLY = 250_000  # bytes; the system's own buffers take this much at once
UNREAD_BYTES = 150_000_000  # of all the larger replies that clients have not finished reading
STALLED_SECONDS = 2  # A client that has read nothing for so long may lose its reply to another's.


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


@dataclass(eq=False)
class Reader:
    """A client that is being sent a reply."""

    hang_up: Callable[[], object]
    last_read: float = field(default_factory=monotonic)


class ReplyBudget:
    """The memory that large replies may take while they are read. A shared reply counts once."""

    def __init__(self) -> None:
        self.held: dict[Reader, bytes] = {}

    @contextmanager
    def claim(self, reader: Reader, reply: bytes) -> Iterator[None]:
        """Stalled clients make way for a new reply. Those who are reading are never cut off."""
        try:
            if len(reply) > SMALL_REPLY:
                reader.last_read = monotonic()
                self.held[reader] = reply
                self.make_way()
            yield
        finally:
            self.held.pop(reader, None)

    def make_way(self) -> None:
        while sum({id(reply): len(reply) for reply in self.held.values()}.values()) > UNREAD_BYTES:
            slowest = min(self.held, key=lambda reader: reader.last_read)
            if monotonic() < slowest.last_read + STALLED_SECONDS:
                raise RefusalError(503, "Too many large replies are being sent. Ask again soon.")
            del self.held[slowest]
            slowest.hang_up()
