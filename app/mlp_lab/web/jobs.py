"""Who runs what, and when: the cache, runs that equal requests share, and the queue."""

import asyncio
import hashlib
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from cachetools import LRUCache
from pydantic_core import to_json

from mlp_lab.experiments.common.experiment import Experiment, InputError, Request
from mlp_lab.experiments.common.uploads import Upload

from .forms import Room
from .pool import Pool
from .refusals import RefusalError, parse

CACHE_BYTES = 64_000_000
QUEUE_LENGTH = 128
SMALL_BODY = 100_000  # bytes; to parse more than this is itself work for a compute process
INSTANT, QUICK, SHORT = 0.0003, 0.02, 2.0  # estimated seconds


class Job:
    """One run and its listeners. It stops when the last of them leaves."""

    task: asyncio.Task[bytes]

    def __init__(self) -> None:
        self.listeners: list[bool] = []  # for each, whether it reads progress
        self.line = b""
        self.news: asyncio.Future[None] = asyncio.Future()

    def report(self, line: bytes) -> None:
        self.line = line
        self.news.set_result(None)
        self.news = asyncio.Future()

    async def progress(self) -> AsyncIterator[bytes]:
        """The latest line whenever there is one, until the end. A slow reader skips lines."""
        sent = b""
        while not self.task.done():
            if self.line is sent:
                events: list[asyncio.Future[Any]] = [self.news, self.task]
                await asyncio.wait(events, return_when=asyncio.FIRST_COMPLETED)
            else:
                sent = self.line
                yield sent


class Lane:
    """So many jobs run at once. The rest wait in order, and are told their place."""

    def __init__(self, width: int) -> None:
        self.slots = asyncio.Semaphore(width)
        self.waiting: list[Job] = []
        self.admitted = 0
        self.capacity = width + QUEUE_LENGTH

    @asynccontextmanager
    async def turn(self, job: Job) -> AsyncIterator[None]:
        self.waiting.append(job)
        if self.slots.locked():
            job.report(to_json({"status": "queued", "place": len(self.waiting)}))
        try:
            await self.slots.acquire()
        finally:
            ahead = self.waiting.index(job)
            del self.waiting[ahead]
            for place, behind in enumerate(self.waiting[ahead:], start=ahead + 1):
                behind.report(to_json({"status": "queued", "place": place}))
        try:
            yield
        finally:
            self.slots.release()


class Order:
    """A request body that has been checked, as far as is quick, and priced."""

    def __init__(
        self, experiment: Experiment, body: bytes, files: dict[str, Upload] | None = None
    ) -> None:
        self.experiment, self.body, self.files = experiment, body, files or {}
        self.request: Request | None = None
        self.seconds = SHORT
        if len(body) <= SMALL_BODY:
            self.request, cost = parse(experiment.request, body)
            self.seconds = cost.seconds
        if self.files:  # Their cost is not known until they are read, so they count as long.
            self.seconds = max(self.seconds, 2 * SHORT)

    def key(self) -> bytes:
        """Equal for equal requests, however their JSON was spelled. Uploads share nothing."""
        if self.files:
            return uuid.uuid4().bytes
        content = self.body if self.request is None else to_json(self.request)
        return self.experiment.name.encode() + hashlib.sha256(content).digest()


class Jobs:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.cache: LRUCache[bytes, bytes] = LRUCache(CACHE_BYTES, lambda value: len(value) + 400)
        self.room = Room()
        self.running: dict[bytes, Job] = {}
        # Short jobs have a lane of their own, so that none waits for a long one to end.
        self.short, self.long = Lane(2 * len(pool.workers)), Lane(len(pool.workers))

    async def at_once(self, order: Order) -> bytes | None:
        """The answer, if it needs no compute process."""
        if order.request is not None and order.seconds <= INSTANT:
            # Handing this to a thread would cost the event loop as much as doing it.
            return finish(order.experiment, order.request)
        key = order.key()
        answer = self.cache.get(key)
        if answer is None and order.request is not None and order.seconds <= QUICK:
            answer = await asyncio.to_thread(finish, order.experiment, order.request)
            self.remember(key, answer)
        return answer

    @contextmanager
    def listen(self, order: Order, *, streaming: bool) -> Iterator[Job]:
        key = order.key()
        job = self.running.get(key) or self.start(key, order)
        job.listeners.append(streaming)
        try:
            yield job
        finally:
            job.listeners.remove(streaming)
            if not job.listeners:
                del self.running[key]
                job.task.cancel()

    def start(self, key: bytes, order: Order) -> Job:
        lane = self.short if order.seconds <= SHORT else self.long
        if lane.admitted >= lane.capacity:
            raise RefusalError(503, "The queue is full. Send the request again in a moment.")
        job = self.running[key] = Job()

        async def work() -> bytes:
            async with lane.turn(job):
                name, body, seconds = order.experiment.name, order.body, order.seconds
                answer = await self.pool.run(
                    name, body, order.files, seconds, lambda: any(job.listeners), job.report
                )
            if not order.files:
                self.remember(key, answer)
            return answer

        def leave(_: object) -> None:
            lane.admitted -= 1

        lane.admitted += 1
        job.task = asyncio.create_task(work())
        job.task.add_done_callback(leave)
        return job

    def remember(self, key: bytes, answer: bytes) -> None:
        if len(answer) <= CACHE_BYTES // 8:
            self.cache[key] = answer


def finish(experiment: Experiment, request: Request) -> bytes:
    try:
        return to_json(experiment.finish(request))
    except InputError as error:
        raise RefusalError(422, str(error)) from None
