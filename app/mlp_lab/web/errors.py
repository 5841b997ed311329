"""Every error is JSON whose `detail` names the field and the remedy."""

from typing import Any

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from mlp_lab.runtime.refusals import RefusalError, own_fault

from . import pages

RETRY_SECONDS = 2


class Problem(BaseModel):
    detail: str


RESPONSES: dict[int | str, dict[str, Any]] = {
    413: {"model": Problem, "description": "The body is too large."},
    422: {"model": Problem, "description": "The input is bad, or would cost too much."},
    503: {"model": Problem, "description": "The queue is full. See `Retry-After`."},
}


async def respond(_: object, error: RefusalError) -> JSONResponse:
    headers = {"Retry-After": str(RETRY_SECONDS)} if error.status == 503 else None
    return JSONResponse({"detail": error.detail}, error.status, headers)


async def not_found(request: Request, _: HTTPException) -> Response:
    """A browser gets a page that leads back into the lab."""
    if "text/html" in request.headers.get("accept", ""):
        return pages.missing(request)
    return JSONResponse({"detail": "Nothing is at this address. /docs lists the endpoints."}, 404)


async def wrong_method(request: Request, error: HTTPException) -> JSONResponse:
    allowed = (error.headers or {}).get("Allow", "another method")
    detail = f"This address takes {allowed}, not {request.method}. /docs has examples."
    return JSONResponse({"detail": detail}, 405, error.headers)


async def failed(request: Request, error: Exception) -> JSONResponse:
    """Starlette raises the error again afterward, and so uvicorn logs it."""
    return await respond(request, own_fault(error))


HANDLERS: dict[Any, Any] = {RefusalError: respond, 404: not_found, 405: wrong_method, 500: failed}
