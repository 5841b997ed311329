"""Every error is JSON whose `detail` names the field and the remedy."""

from typing import Any

from pydantic import BaseModel
from starlette.responses import JSONResponse

from .refusals import RefusalError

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
