"""QR codes, which hand a link to the phones in a room."""

from functools import lru_cache
from io import BytesIO

import segno
from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import Response

from mlp_lab.runtime.refusals import RefusalError

MOST_BYTES = 600


@lru_cache(maxsize=64)
def drawing(text: str) -> bytes:
    """Black on white in either theme, since many scanners read nothing else."""
    image = BytesIO()
    segno.make_qr(text).save(image, kind="svg", light="white", omitsize=True, xmldecl=False)
    return image.getvalue()


def add_routes(router: APIRouter) -> None:
    def code(request: Request) -> Response:
        text = request.query_params.get("text", "")
        if not text:
            raise RefusalError(422, "text: is missing. Give the link to draw.")
        if len(text.encode()) > MOST_BYTES:
            raise RefusalError(422, f"text: is too long to scan. Give at most {MOST_BYTES} bytes.")
        return Response(drawing(text), media_type="image/svg+xml")

    router.add_route("/qr.svg", code, include_in_schema=False)
