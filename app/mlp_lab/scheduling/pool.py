"""The compute processes, seen from the web process."""

import asyncio
import itertools
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, TypeVar

from mlp_lab.runtime.refusals import RefusalError

from . import compute
from .submissions import Submission

T = TypeVar("T")
STOPPED = "A compute process stopped. Send the request again."
CALL_SECONDS = 0.002  # what a short call adds to a load
UNPRICED_SECONDS = 4  # and a run whose cost is not known
SLICE_SECONDS, LIVE_SLICE_SECONDS = 0.08, 0.015  # Slices shrink while live frames go between them.


def start_process() -> ProcessPoolExecutor:
    executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), compute.prepare)
    executor.submit(int)  # An executor waits for its first task to start a process.
    return executor


class Worker:
    """An executor of one process, so that a run's slices all go where the run is paused."""

    def __init__(self) -> None:
        self.executor = start_process()
        self.load = 0.0  # the estimated seconds of the runs that it holds
        self.pending: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []
        self.sender: asyncio.Task[None] | None = None

    def alive(self) -> ProcessPoolExecutor:
        """The executor, or a fresh one if its process has died."""
        try:
            self.executor.submit(int)
        except BrokenProcessPool:
            self.executor = start_process()
        return self.executor

    def call(self, function: Callable[[], T]) -> asyncio.Future[T]:
        self.pending.append((function, answer := asyncio.Future[T]()))
        self.sender = self.sender or asyncio.create_task(self.send())
        return answer

    async def send(self) -> None:
        """Calls that gather during one trip share the next: a trip costs a third of a frame."""
        while self.pending:
            (functions, answers), self.pending = zip(*self.pending, strict=True), []
            try:
                outcomes = await asyncio.wrap_future(self.executor.submit(compute.each, functions))
            except BrokenProcessPool:
                self.alive()
                outcomes = [RefusalError(503, STOPPED) for _ in answers]
            except Exception as error:  # A call or its outcome could not be pickled.
                outcomes = [error for _ in answers]
            for answer, outcome in zip(answers, outcomes, strict=True):
                if not answer.cancelled():
                    is_error = isinstance(outcome, Exception)
                    (answer.set_exception if is_error else answer.set_result)(outcome)
        self.sender = None


class Pool:
    def __init__(self, size: int) -> None:
        self.workers = [Worker() for _ in range(size)]
        self.ids = itertools.count()
        self.every_core = asyncio.Lock()  # Runs that use every core take turns, slice by slice.
        self.calls = 0  # the short calls under way
        self.last_call = -1.0

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """One short call on the least busy process, between the slices of its runs."""
        worker = min(self.workers, key=lambda worker: worker.load)
        worker.load += CALL_SECONDS
        self.calls += 1
        self.last_call = time.monotonic()
        try:
            return await worker.call(partial(function, *arguments))
        finally:
            worker.load -= CALL_SECONDS
            self.calls -= 1

    async def run(
        self,
        submission: Submission,
        most_seconds: float,
        wants_previews: Callable[[], bool],
        report: Callable[[bytes], None],
    ) -> bytes:
        """Run an experiment on the least busy process. Cancelled, it stops after this slice."""
        worker, job = min(self.workers, key=lambda worker: worker.load), next(self.ids)
        executor, call = worker.alive(), asyncio.get_running_loop().run_in_executor
        seconds = submission.seconds or UNPRICED_SECONDS
        worker.load += seconds
        try:
            uses_every_core = await call(
                executor,
                compute.begin,
                job,
                submission.experiment.name,
                submission.body,
                submission.files,
                most_seconds,
            )
            while True:
                async with self.every_core if uses_every_core else nullcontext():
                    is_live = time.monotonic() < self.last_call + 1
                    length = LIVE_SLICE_SECONDS if is_live else SLICE_SECONDS
                    finished, line = await call(
                        executor, compute.advance, job, length, wants_previews()
                    )
                if finished:
                    return line
                report(line)
        except BrokenProcessPool:
            raise RefusalError(503, STOPPED) from None
        finally:
            worker.load -= seconds
            with suppress(RuntimeError):  # A broken or closed process holds nothing to drop.
                executor.submit(compute.drop, job)

    def close(self) -> None:
        """End the processes at once: they hold nothing worth waiting for."""
        for worker in self.workers:
            if worker.sender:
                worker.sender.cancel()  # It would replace the process.
        for process in multiprocessing.active_children():
            process.terminate()
        for worker in self.workers:
            worker.executor.shutdown(cancel_futures=True)
