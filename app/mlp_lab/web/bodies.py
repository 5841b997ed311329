"""Receiving request bodies, within limits on their size and their pace."""

import asyncio
from collections.abc import Callable

from starlette.requests import ClientDisconnect, Request

from mlp_lab.runtime.refusals import RefusalError

SILENCE_SECONDS = 30  # A device that drops off the Wi-Fi closes no connection.


async def read_body(
    request: Request, limit: int, grow: Callable[[int], None] = lambda size: None
) -> bytes:
    """The body, refused as soon as it is known to be too large."""
    too_large = f"body: is over the limit of {limit / 1e6:g} MB. Send less data."
    if int(request.headers.get("content-length", 0)) > limit:
        raise RefusalError(413, too_large)
    body, now = bytearray(), asyncio.get_running_loop().time
    try:
        async with asyncio.timeout(SILENCE_SECONDS) as patience:
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise RefusalError(413, too_large)
                grow(len(body))
                patience.reschedule(now() + SILENCE_SECONDS)
    except (ClientDisconnect, TimeoutError):
        raise RefusalError(422, "body: was cut off. Send it again.") from None
    return bytes(body)
