"""POST /api/v1/<name> for every experiment in the catalog."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import ExitStack
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response

from mlp_lab.experiments import catalog
from mlp_lab.experiments.contract.experiment import Experiment
from mlp_lab.experiments.contract.uploads import file_fields
from mlp_lab.runtime import code, data_files
from mlp_lab.runtime.validation import parse
from mlp_lab.scheduling.jobs import Jobs
from mlp_lab.scheduling.lanes import Ticket
from mlp_lab.scheduling.submissions import Submission

from . import errors, forms
from .bodies import read_body
from .browsers import browser_of
from .replies import JSON, ZIP, JobResponse, download, paced, whole

BODY_BYTES, CODE_BODY_BYTES = 16_000_000, 1_000_000
FILE: dict[int | str, dict[str, Any]] = {
    200: {"description": "A NumPy .npz file.", "content": {ZIP: {}}}
}


async def read_submission(
    experiment: Experiment, request: Request, grow: Callable[[int], None]
) -> Submission:
    if file_fields(experiment.request):
        return Submission(experiment, *await forms.read(experiment.request, request, grow))
    return Submission(experiment, await read_body(request, BODY_BYTES, grow))


async def answer(experiment: Experiment, request: Request) -> Response:
    jobs: Jobs = request.app.state.jobs
    with ExitStack() as held:
        grow = held.enter_context(jobs.bodies.claim(browser_of(request)))
        submission = await read_submission(experiment, request, grow)
        if result := jobs.at_once(submission):
            return whole(result, request)
        if result := jobs.cache.get(submission.key):
            compressed = await request.app.state.compressor.once(whole(result, request), request)
            return paced(compressed, request)
        return JobResponse(submission, request, held.pop_all())


async def answer_code(experiment: Experiment, request: Request) -> Response:
    body = await read_body(request, CODE_BODY_BYTES)

    def write() -> bytes:
        return to_json(code.write(experiment, parse(experiment.request, body)[0]))

    async with request.app.state.jobs.quick.turn(Ticket(browser_of(request))):
        return Response(await asyncio.to_thread(write), media_type=JSON)


async def answer_data(experiment: Experiment, request: Request) -> Response:
    jobs: Jobs = request.app.state.jobs
    with ExitStack() as held:
        grow = held.enter_context(jobs.bodies.claim(browser_of(request)))
        submission = await read_submission(experiment, request, grow)
        settings = submission.request  # A large body is parsed only in a compute process.
        name = (settings and code.data_file(experiment, settings)) or "data.npz"
        if content := jobs.cache.get(submission.key):
            return paced(download(content, name), request)
        return JobResponse(submission, request, held.pop_all(), name)


def add_route(
    router: APIRouter,
    path: str,
    experiment: Experiment,
    handler: Callable[[Experiment, Request], Awaitable[Response]],
    result: type[BaseModel] | None,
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
        responses=errors.RESPONSES if result else errors.RESPONSES | FILE,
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
        if experiment.data_file:
            writer = data_files.runnable(name + data_files.SUFFIX)
            add_route(
                router,
                f"/api/v1/{writer.name}",
                writer,
                answer_data,
                None,
                tags=["code"],
                summary=f"The data file of the PyTorch script for a {name} request",
                response_class=Response,
                openapi_extra=forms.documentation(experiment.request),
            )
