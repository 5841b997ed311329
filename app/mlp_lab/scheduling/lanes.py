"""A queue in which browsers take turns, however many jobs each has sent."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from mlp_lab.runtime.refusals import RefusalError

QUEUE_LENGTH = 128
ANNOUNCE_SECONDS = 0.4  # Places are told no more often, so a brief wait goes unremarked.


@dataclass(eq=False)
class Ticket:
    browser: str
    tell_place: Callable[[int], None] = lambda place: None
    round: int = 0
    place: int = 0  # the last that it was told
    called: asyncio.Future[None] = field(init=False)


class Lane:
    """So many jobs run at once. The rest wait in rounds, and a round has one from each browser."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.running: list[Ticket] = []
        self.waiting: list[Ticket] = []
        self.round = 0  # that of the latest job to start
        self.announcement: asyncio.TimerHandle | None = None

    @property
    def has_free_slot(self) -> bool:
        return len(self.running) < self.width

    @asynccontextmanager
    async def turn(self, ticket: Ticket) -> AsyncIterator[None]:
        ticket.round, ticket.called = self.next_round(ticket.browser), asyncio.Future()
        self.waiting.append(ticket)
        self.move_up()
        try:
            await ticket.called
            yield
        finally:
            for tickets in (self.waiting, self.running):
                if ticket in tickets:
                    tickets.remove(ticket)
            self.move_up()

    def share(self, ticket: Ticket, browser: str) -> None:
        """Another browser wants this job too, so it waits no longer than that one's own would."""
        if ticket in self.waiting:
            ticket.round = min(ticket.round, self.next_round(browser))
            self.move_up()

    def next_round(self, browser: str) -> int:
        """A browser that is being served sits out a round, so that a newcomer goes first."""
        is_served = any(ticket.browser == browser for ticket in self.running)
        booked = [ticket.round for ticket in self.waiting if ticket.browser == browser]
        return 1 + max([self.round + is_served, *booked])

    def may_start(self, ticket: Ticket) -> bool:
        """One browser cannot fill the lane: while it has two slots, a newcomer gets an extra."""
        if len(self.running) != self.width:
            return self.has_free_slot
        served = {each.browser for each in self.running}
        return len(served) < self.width and ticket.browser not in served

    def move_up(self) -> None:
        self.waiting = sorted(
            (ticket for ticket in self.waiting if not ticket.called.cancelled()),
            key=lambda ticket: ticket.round,
        )
        while ticket := next(filter(self.may_start, self.waiting), None):
            self.waiting.remove(ticket)
            self.running.append(ticket)
            self.round = ticket.round
            ticket.called.set_result(None)
        if len(self.waiting) > QUEUE_LENGTH:
            # The last is the newest job of whoever has most, so nobody can fill it against others.
            full = RefusalError(503, "The queue is full. Send the request again in a moment.")
            self.waiting.pop().called.set_exception(full)
        if self.waiting and not self.announcement:
            loop = asyncio.get_running_loop()
            self.announcement = loop.call_later(ANNOUNCE_SECONDS, self.announce)

    def announce(self) -> None:
        self.announcement = None
        for place, ticket in enumerate(self.waiting, start=1):
            if ticket.place != place:
                ticket.place = place
                ticket.tell_place(place)
