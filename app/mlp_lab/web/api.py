"""POST /api/v1/<name> for every experiment in the catalog."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import ExitStack
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from mlp_lab.experiments import catalog
from mlp_lab.experiments.common.experiment import Experiment
from mlp_lab.experiments.common.uploads import file_fields
from mlp_lab.runtime import code
from mlp_lab.runtime.refusals import RefusalError
from mlp_lab.runtime.validation import parse
from mlp_lab.scheduling.jobs import Job, Jobs
from mlp_lab.scheduling.lanes import Ticket
from mlp_lab.scheduling.submissions import Submission

from . import errors, forms
from .bodies import read_body
from .browsers import browser_of

JSON, JSON_LINES = "application/json", "application/jsonl"
BODY_BYTES, CODE_BODY_BYTES = 16_000_000, 1_000_000


async def read_submission(
    experiment: Experiment, request: Request, grow: Callable[[int], None]
) -> Submission:
    if not file_fields(experiment.request):
        return Submission(experiment, await read_body(request, BODY_BYTES, grow))
    content_type = request.headers.get("content-type", "")
    limit = forms.UPLOAD_BYTES if forms.MULTIPART in content_type.lower() else forms.SETTINGS_BYTES
    body = await read_body(request, limit, grow)
    read = partial(forms.read, experiment.request, content_type, body)
    return Submission(experiment, *(read() if len(body) < 1000 else await asyncio.to_thread(read)))


async def answer(experiment: Experiment, request: Request) -> Response:
    jobs: Jobs = request.app.state.jobs
    with ExitStack() as held:
        grow = held.enter_context(jobs.bodies.claim(browser_of(request)))
        submission = await read_submission(experiment, request, grow)
        if result := jobs.at_once(submission):
            return whole(result, request)
        if result := jobs.cache.get(submission.key):
            return await request.app.state.compressor.once(whole(result, request), request)
        return JobResponse(submission, request, held.pop_all())


def wants_lines(request: Request) -> bool:
    return JSON_LINES in request.headers.get("accept", "")


def whole(result: bytes, request: Request) -> Response:
    if wants_lines(request):
        return Response(result + b"\n", media_type=JSON_LINES)
    return Response(result, media_type=JSON)


class JobResponse(Response):
    """Listens to a job for exactly as long as the client does."""

    def __init__(self, submission: Submission, request: Request, held: ExitStack) -> None:
        super().__init__()
        self.submission, self.request, self.held = submission, request, held

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        jobs: Jobs = self.request.app.state.jobs
        browser, streaming = browser_of(self.request), wants_lines(self.request)
        with self.held, jobs.listen(self.submission, browser, self.held, streaming) as job:
            del self.submission  # A slow reader must not keep its upload in memory.
            # The body has been read, so the next message can only say that the client has left.
            left = asyncio.ensure_future(receive())
            reply = asyncio.create_task(self.reply(job, scope, receive, send))
            try:
                await asyncio.wait([left, reply], return_when=asyncio.FIRST_COMPLETED)
                if reply.done():
                    reply.result()
            finally:
                left.cancel()
                reply.cancel()

    async def reply(self, job: Job, scope: Scope, receive: Receive, send: Send) -> None:
        # Nothing is sent before the first line, so that an early refusal still has its status.
        first_line = await anext(job.progress(), b"") if wants_lines(self.request) else b""
        if first_line:
            headers = {"X-Accel-Buffering": "no"}
            stream = StreamingResponse(lines(job), media_type=JSON_LINES, headers=headers)
            await stream.stream_response(send)
        else:
            await whole(await asyncio.shield(job.task), self.request)(scope, receive, send)


async def lines(job: Job) -> AsyncIterator[bytes]:
    async for line in job.progress():
        yield line + b"\n"
    try:
        yield job.task.result() + b"\n"
    except RefusalError as error:
        yield error.as_line() + b"\n"


async def answer_code(experiment: Experiment, request: Request) -> Response:
    body = await read_body(request, CODE_BODY_BYTES)
    base_url = str(request.base_url)

    def write() -> bytes:
        return to_json(code.write(experiment, parse(experiment.request, body)[0], base_url))

    async with request.app.state.jobs.quick.turn(Ticket(browser_of(request))):
        return Response(await asyncio.to_thread(write), media_type=JSON)


def add_route(
    router: APIRouter,
    path: str,
    experiment: Experiment,
    handler: Callable[[Experiment, Request], Awaitable[Response]],
    result: type[BaseModel],
    **documentation: Any,
) -> None:
    """FastAPI documents the route from a signature. `handler` serves it, from the raw bytes."""

    class RawRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            return partial(handler, experiment)  # type: ignore[return-value]

    def signature(body: Any) -> None: ...

    examples = {"The page's example": {}, **experiment.examples}
    body = Body(openapi_examples={title: {"value": value} for title, value in examples.items()})
    signature.__annotations__["body"] = Annotated[experiment.request, body]
    router.add_api_route(
        path,
        signature,
        methods=["POST"],
        response_model=result,
        responses=errors.RESPONSES,
        operation_id=path.removeprefix("/api/v1/").replace("/", "-"),
        route_class_override=RawRoute,
        **documentation,
    )


def add_routes(router: APIRouter) -> None:
    for name, experiment in catalog().items():
        description = inspect.getdoc(experiment.run) or ""
        add_route(
            router,
            f"/api/v1/{name}",
            experiment,
            answer,
            experiment.result,
            tags=["experiments"],
            summary=description.partition("\n")[0].removesuffix("."),
            description=description,
            openapi_extra=forms.documentation(experiment.request),
        )
    for name, experiment in catalog().items():
        add_route(
            router,
            f"/api/v1/{name}/code",
            experiment,
            answer_code,
            code.Code,
            tags=["code"],
            summary=f"The PyTorch and NumPy for a {name} request",
        )
