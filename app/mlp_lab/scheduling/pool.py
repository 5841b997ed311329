"""The compute processes: who gets one, when another starts, and when one is ended.

A process serves one user at a time. So however long a step turns out to be, nobody waits behind
it, and ending the process loses nobody else's work. No estimate has to be right for that.
"""

import asyncio
import logging
import math
import multiprocessing
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any, Literal, TypeVar

from mlp_lab.experiments.contract.cost import LIMIT
from mlp_lab.runtime.refusals import RefusalError

from . import compute
from .worker import STOPPED, Worker

T = TypeVar("T")
Kind = Literal["call", "short run", "long run"]

SLICE_SECONDS = 0.08
WATCH_SECONDS = 0.05  # between two looks at the processes
SLOW_SECONDS = 0.3  # When a process has been busy for so long, another starts in its place.
GRACE_SECONDS = 1  # for the step of a client that has left to end by itself
SURPLUS_SECONDS = 60  # for which processes that are no longer needed are kept
RESTART_SECONDS = 2  # before another try, when a process could not start
LIVE_SECONDS = 1  # After a call, the next is expected for so long.

# Estimates are good to a factor of two, so these leave a margin over the limits on estimates.
RUN_STEP_SECONDS, CALL_SECONDS = 2 * LIMIT.seconds, 10  # of processor time
BUSY_BYTES, IDLE_BYTES = 1.5 * LIMIT.bytes, 0.4 * LIMIT.bytes
ASK_FOR_LESS = "Ask for a smaller network or less data."


@dataclass(eq=False)
class Lease:
    """One user's sole use of a process, for a single call or for a whole run."""

    kind: Kind
    experiment: str = ""
    granted: asyncio.Future[Worker] = field(default_factory=asyncio.Future)
    slow_at: float = math.inf
    deadline: float = math.inf

    @property
    def is_slow(self) -> bool:
        """Whether others should not count on getting its process soon."""
        return self.kind == "long run" or monotonic() > self.slow_at


class Pool:
    def __init__(self, size: int) -> None:
        self.size = size
        self.workers: list[Worker] = []
        self.leases: dict[Worker, Lease] = {}
        self.waiting: list[Lease] = []
        self.every_core = asyncio.Lock()  # Runs that use every core take turns, slice by slice.
        self.calls = 0  # the calls that are waiting or under way
        self.last_call = self.next_start = -math.inf
        self.last_needed = monotonic()  # when there was last no process to spare
        self.resize()
        self.watcher = asyncio.create_task(self.watch())

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """One brief call, such as for a frame of a live run."""
        self.calls += 1
        try:
            async with self.lease(Lease("call")) as worker:
                return await worker.call(partial(function, *arguments))
        finally:
            self.calls -= 1
            self.last_call = monotonic()

    async def run(
        self,
        lease: Lease,
        begin: Callable[[], bool],
        wants_previews: Callable[[], bool],
        report: Callable[[bytes], None],
    ) -> bytes:
        """Call `begin` in a process, and advance the run that it sets up to its end."""
        async with self.lease(lease) as worker:
            worker.experiments.add(lease.experiment)
            uses_every_core = await worker.call(begin)
            while True:
                async with self.every_core if uses_every_core else nullcontext():
                    advance = partial(compute.advance, SLICE_SECONDS, wants_previews())
                    finished, line = await worker.call(advance)
                if finished:
                    return line
                report(line)

    @asynccontextmanager
    async def lease(self, lease: Lease) -> AsyncIterator[Worker]:
        self.waiting.append(lease)
        self.assign()
        try:
            yield await lease.granted
        finally:
            if lease in self.waiting:
                self.waiting.remove(lease)
            elif not lease.granted.cancelled() and not lease.granted.exception():
                self.take_back(lease.granted.result(), lease)

    def take_back(self, worker: Worker, lease: Lease) -> None:
        """A process is free once it has finished its step and dropped its run."""
        if worker.ending or (lease.kind == "call" and not worker.answers):
            self.release(worker)
        else:
            lease.kind, lease.deadline = "call", monotonic() + GRACE_SECONDS
            worker.call(compute.drop).add_done_callback(partial(self.release, worker))

    def release(self, worker: Worker, dropped: asyncio.Future[None] | None = None) -> None:
        del self.leases[worker]
        if dropped and (dropped.exception() or worker.memory() > IDLE_BYTES):
            worker.end()  # Only this is sure to give its memory back.
        self.assign()

    def ready(self) -> list[Worker]:
        return [worker for worker in self.workers if worker.is_ready and not worker.ending]

    def idle(self) -> list[Worker]:
        """Those that have loaded least come first."""
        idle = (worker for worker in self.ready() if worker not in self.leases)
        return sorted(idle, key=lambda worker: len(worker.experiments))

    def assign(self) -> None:
        """Give the idle processes to those who have waited longest."""
        while idle := self.idle():
            lease = next(filter(self.may_start, self.waiting), None)
            if lease is None:
                return
            if lease.kind == "call":
                worker = idle[0]
            else:
                worker = max(idle[::-1], key=lambda worker: lease.experiment in worker.experiments)
            self.waiting.remove(lease)
            self.leases[worker], lease.slow_at = lease, monotonic() + SLOW_SECONDS
            lease.granted.set_result(worker)

    def may_start(self, lease: Lease) -> bool:
        """Starting a process takes most of a second, and the heavier work should wait for that.

        So a run leaves one process for live runs while there are any, and a long run leaves
        another for short runs.
        """
        if lease.granted.cancelled():
            return False
        if lease.kind == "call":
            return True
        is_live = self.calls > 0 or monotonic() < self.last_call + LIVE_SECONDS
        uses = [self.leases.get(worker) for worker in self.ready()]
        free_soon = [use for use in uses if not (use and use.is_slow)]
        if lease.kind == "long run":
            return len(free_soon) > is_live + 1
        return sum(not use or use.kind == "call" for use in free_soon) > is_live

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            for worker, lease in self.leases.items():
                if not worker.ending and (breach := self.breach(worker, lease)):
                    worker.end(breach)
            self.resize()

    def breach(self, worker: Worker, lease: Lease) -> tuple[int, str] | None:
        """The refusal for a process that has passed a limit."""
        seconds = CALL_SECONDS if lease.kind == "call" else RUN_STEP_SECONDS
        if monotonic() > lease.deadline:
            return STOPPED
        if worker.memory() > BUSY_BYTES:
            return 422, f"body: took over {BUSY_BYTES / 1e6:,.0f} MB of memory. {ASK_FOR_LESS}"
        if worker.call_seconds() > seconds:
            return 422, f"body: took over {seconds:g} s for a single step. {ASK_FOR_LESS}"
        return None

    def wanted(self) -> int:
        """So many for brief work, and one more in place of each that is taken for longer.

        The lanes bound the number of runs. Nothing bounds the calls, so that is done here.
        """
        slow = [lease.kind for lease in [*self.leases.values(), *self.waiting] if lease.is_slow]
        regular, calls = max(self.size, 2), slow.count("call")
        return regular + len(slow) - calls + min(calls, regular)

    def resize(self) -> None:
        """Replace the processes that have ended, and start or end others to match the need."""
        if any(worker.ending and not worker.is_ready for worker in self.workers):
            self.could_not_start()
        self.workers = [worker for worker in self.workers if not worker.ending]
        multiprocessing.active_children()  # This also collects the processes that have ended.
        wanted = self.wanted()
        if len(self.workers) <= wanted:
            self.last_needed = monotonic()
        elif monotonic() > self.last_needed + SURPLUS_SECONDS and (idle := self.idle()):
            idle[0].end()
        try:
            while len(self.workers) < wanted and monotonic() > self.next_start:
                self.workers.append(Worker(self.assign))
        except OSError:
            self.could_not_start()
        self.assign()

    def could_not_start(self) -> None:
        """Those who wait are told so, since they might otherwise wait for ever."""
        logging.getLogger(__name__).error("A compute process could not start.")
        self.next_start = monotonic() + RESTART_SECONDS
        for lease in [each for each in self.waiting if not each.granted.cancelled()]:
            if not self.ready() or not self.may_start(lease):
                self.waiting.remove(lease)
                lease.granted.set_exception(RefusalError(*STOPPED))

    async def close(self) -> None:
        """End the processes at once: they hold nothing worth waiting for."""
        self.watcher.cancel()
        for worker in self.workers:
            worker.end()
        await asyncio.gather(*(worker.listener for worker in self.workers), return_exceptions=True)
