"""One compute process, seen from the web process: start it, call it, measure it and end it."""

import asyncio
import multiprocessing
import os
import pickle
import signal
import socket
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psutil

from mlp_lab.runtime.refusals import RefusalError

from . import compute
from .messages import LENGTH, encode

T = TypeVar("T")
STOPPED = 503, "A compute process stopped. Send the request again."
READ_AHEAD_BYTES = 2**20


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """A process that starts in here is deaf to Ctrl-C, which would interrupt its imports."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Worker:
    """It talks over a pair of sockets, which every event loop can wait on, on every system."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        """`on_change` is called when the process becomes ready, and when it has ended."""
        # On macOS, NumPy's BLAS is Accelerate. It reads this variable, and ignores threadpoolctl.
        os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
        ours, theirs = socket.socketpair()
        context = multiprocessing.get_context("spawn")
        self.process = context.Process(target=compute.serve, args=[theirs], daemon=True)
        with theirs, ctrl_c_held_back():
            self.process.start()
        self.usage = psutil.Process(self.process.pid)
        self.is_ready = False
        self.ending: tuple[int, str] | None = None  # the refusal that its callers get, once ended
        self.experiments: set[str] = set()  # It has loaded the libraries and data of these.
        self.answers: deque[asyncio.Future[Any]] = deque()
        self.cpu_at_call: float | None = None
        self.writer: asyncio.StreamWriter
        self.listener = asyncio.create_task(self.listen(ours, on_change))

    def call(self, function: Callable[[], T]) -> asyncio.Future[T]:
        """Calls are carried out in order. Cancelling one does not stop the process."""
        answer = asyncio.Future[T]()
        if self.ending:
            answer.set_exception(RefusalError(*self.ending))
        else:
            self.writer.write(encode(function))
            self.answers.append(answer)
        return answer

    async def listen(self, connection: socket.socket, on_change: Callable[[], None]) -> None:
        reader, self.writer = await asyncio.open_connection(sock=connection, limit=READ_AHEAD_BYTES)
        try:
            with suppress(EOFError, OSError):
                self.writer.write(encode(int))  # It answers this as soon as it has started.
                await receive(reader)
                self.is_ready = True
                on_change()
                while True:
                    self.settle(await receive(reader))
        finally:
            self.writer.transport.abort()
            self.end()
            on_change()

    def settle(self, outcome: object) -> None:
        self.cpu_at_call = None
        if self.answers and not (answer := self.answers.popleft()).cancelled():
            if isinstance(outcome, Exception):
                answer.set_exception(outcome)
            else:
                answer.set_result(outcome)

    def end(self, ending: tuple[int, str] = STOPPED) -> None:
        """End the process at once, whatever it is doing, and refuse the calls that it owes."""
        self.ending = self.ending or ending
        self.process.kill()
        while self.answers:
            self.settle(RefusalError(*self.ending))

    def memory(self) -> int:
        """The bytes that it has in memory."""
        with suppress(psutil.Error):
            return self.usage.memory_info().rss
        return 0

    def call_seconds(self) -> float:
        """The processor time of the call under way, counted from when this was first asked.

        Unlike the time on the clock, it does not grow because the machine is busy or asleep.
        """
        with suppress(psutil.Error):
            used = sum(self.usage.cpu_times()[:2])
            if self.cpu_at_call is None:
                self.cpu_at_call = used
            return used - self.cpu_at_call
        return 0


async def receive(reader: asyncio.StreamReader) -> object:
    (length,) = LENGTH.unpack(await reader.readexactly(LENGTH.size))
    return pickle.loads(await reader.readexactly(length))
