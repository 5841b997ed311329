"""Sending results and progress, at the pace at which the client reads them."""

import asyncio
from collections.abc import Coroutine
from contextlib import ExitStack, suppress
from time import monotonic
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from mlp_lab.runtime.refusals import RefusalError
from mlp_lab.scheduling.budgets import SMALL_REPLY, STALLED_SECONDS, Reader
from mlp_lab.scheduling.jobs import Job, Jobs
from mlp_lab.scheduling.submissions import Submission

from .browsers import browser_of

JSON, JSON_LINES, ZIP = "application/json", "application/jsonl", "application/zip"
STREAM_HEADERS = [(b"content-type", JSON_LINES.encode()), (b"x-accel-buffering", b"no")]
SILENCE_SECONDS = 60  # A client that reads nothing for so long is dropped.


def wants_lines(request: Request) -> bool:
    return JSON_LINES in request.headers.get("accept", "")


def whole(result: bytes, request: Request) -> Response:
    if wants_lines(request):
        return Response(result + b"\n", media_type=JSON_LINES)
    return Response(result, media_type=JSON)


def download(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=ZIP, headers=headers)


class PacedResponse(Response):
    """Sends a piece at a time. The server would take a copy of all that it was handed at once."""

    def __init__(self, request: Request, ready: Response | None = None) -> None:
        super().__init__()
        self.request, self.ready, self.has_started = request, ready, False
        self.jobs: Jobs = request.app.state.jobs

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        assert self.ready is not None
        await self.while_connected(self.send_whole(self.ready), receive, send)

    async def while_connected(
        self, sending: Coroutine[Any, Any, None], receive: Receive, send: Send
    ) -> None:
        # The body has been read, so the next message can only say that the client has left.
        left = asyncio.ensure_future(receive())
        self.send, self.reader = send, Reader(hang_up=left.cancel)
        sender = asyncio.create_task(sending)
        try:
            await asyncio.wait([left, sender], return_when=asyncio.FIRST_COMPLETED)
            if sender.done():
                with suppress(TimeoutError):
                    sender.result()
        finally:
            left.cancel()
            sender.cancel()
            del sender  # An error's traceback would hold the task, and the task the error.

    async def send_whole(self, response: Response) -> None:
        with self.jobs.replies.claim(self.reader, body := bytes(response.body)):
            await self.start(response.raw_headers)
            await self.write(body, is_last=True)

    async def start(self, headers: list[tuple[bytes, bytes]]) -> None:
        self.has_started = True
        await self.put({"type": "http.response.start", "status": 200, "headers": headers})

    async def write(self, content: bytes, end: bytes = b"", *, is_last: bool = False) -> None:
        for start in range(0, len(content), SMALL_REPLY):
            has_more = start + SMALL_REPLY < len(content)
            piece = content[start : start + SMALL_REPLY] + (b"" if has_more else end)
            more_body = has_more or not is_last
            await self.put({"type": "http.response.body", "body": piece, "more_body": more_body})

    async def put(self, message: Message) -> None:
        async with asyncio.timeout(SILENCE_SECONDS):
            await self.send(message)
        self.reader.last_read = monotonic()


def paced(response: Response, request: Request) -> Response:
    return PacedResponse(request, response) if len(response.body) > SMALL_REPLY else response


class JobResponse(PacedResponse):
    """Listens to a job for exactly as long as the client does."""

    def __init__(
        self, submission: Submission, request: Request, held: ExitStack, file: str | None = None
    ) -> None:
        """With `file`, the result is sent whole, as a download of that name."""
        super().__init__(request)
        self.submission, self.held, self.file = submission, held, file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        browser, streaming = browser_of(self.request), wants_lines(self.request) and not self.file
        with self.held, self.jobs.listen(self.submission, browser, self.held, streaming) as job:
            del self.submission  # A slow reader must not keep its upload in memory.
            sending = self.send_lines(job) if streaming else self.send_result(job)
            await self.while_connected(sending, receive, send)

    async def send_result(self, job: Job) -> None:
        result = await asyncio.shield(job.task)
        await self.send_whole(
            download(result, self.file) if self.file else Response(result, media_type=JSON)
        )

    async def send_lines(self, job: Job) -> None:
        """The result counts toward the budget even while the client is stuck on its progress."""
        progress = asyncio.create_task(self.send_progress(job))
        try:
            result = await asyncio.shield(job.task)
            with self.jobs.replies.claim(self.reader, result):
                await progress
                await self.send_line(result, is_last=True)
        except RefusalError as error:
            if not self.has_started:
                raise  # It is not too late for an HTTP status.
            holds_result = job.task.exception() is None
            async with asyncio.timeout(STALLED_SECONDS if holds_result else None):
                await progress
                await self.send_line(error.as_line(), is_last=True)
        finally:
            progress.cancel()

    async def send_progress(self, job: Job) -> None:
        try:
            async for line in job.progress():
                await self.send_line(line)
        except TimeoutError:
            self.reader.hang_up()

    async def send_line(self, line: bytes, *, is_last: bool = False) -> None:
        if not self.has_started:
            await self.start(STREAM_HEADERS.copy())
        await self.write(line, b"\n", is_last=is_last)
