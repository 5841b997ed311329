"""Receiving request bodies, within limits on their size and their pace."""

import asyncio
from collections.abc import AsyncGenerator, Callable

from starlette.requests import ClientDisconnect, Request

from mlp_lab.runtime.refusals import RefusalError

SILENCE_SECONDS = 30  # A device that drops off the Wi-Fi closes no connection.


async def chunks(
    request: Request, limit: int, grow: Callable[[int], None]
) -> AsyncGenerator[bytes, None]:
    """The body as it arrives, refused as soon as it is known to be too large."""
    too_large = f"body: is over the limit of {limit / 1e6:g} MB. Send less data."
    if int(request.headers.get("content-length", 0)) > limit:
        raise RefusalError(413, too_large)
    stream, size = request.stream(), 0
    while True:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                chunk = await anext(stream, None)
        except (ClientDisconnect, TimeoutError):
            raise RefusalError(422, "body: was cut off. Send it again.") from None
        if chunk is None:
            return
        if (size := size + len(chunk)) > limit:
            raise RefusalError(413, too_large)
        grow(size)
        yield chunk


async def read_body(
    request: Request, limit: int, grow: Callable[[int], None] = lambda size: None
) -> bytes:
    return b"".join([chunk async for chunk in chunks(request, limit, grow)])
