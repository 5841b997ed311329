"""Who may use the lab: its own pages, and programs that are not browsers.

Any site that a user visits can make the browser send requests to the lab. It may do so openly,
and the browser then names that site in `Origin`. Or it may point a name of its own at the lab's
address (DNS rebinding), and the browser then gives that name in `Host`.
"""

import asyncio
import ipaddress
import socket
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from .policy import with_policy

# Routers and operating systems add these to a machine's name. Nobody can register one.
LOCAL_SUFFIXES = ("", ".local", ".localdomain", ".lan", ".home", ".home.arpa", ".internal")
FOREIGN_HOST = (
    "Host: is not a name of this lab. Open the lab at the address that it printed. "
    "If the name is a proxy's or an alias, start the lab with --public-name and that name."
)
CROSS_SITE = (
    "Origin: is another site, and only the lab's own pages may ask it to compute. "
    "Embed a figure in an iframe, or send the request from a script."
)


def name_in(url: str) -> str:
    """The host of a URL, in lower case and without a port. It is empty if there is none."""
    with suppress(ValueError):
        return (urlsplit(url).hostname or "").removesuffix(".")
    return ""


@cache
def qualified_name() -> str:
    """This machine's name with its domain. Finding it can take seconds on a poor network."""
    return socket.getfqdn().lower()


async def is_this_machine(name: str) -> bool:
    """A numeric address always counts: a page that was loaded from it is the lab's own."""
    with suppress(ValueError):
        ipaddress.ip_address(name)
        return True
    if name == "localhost" or name.endswith(".localhost"):
        return True
    machine = socket.gethostname().lower()
    label = machine.partition(".")[0]
    if name == machine or name in (label + suffix for suffix in LOCAL_SUFFIXES):
        return True
    return name.startswith(f"{label}.") and name == await asyncio.to_thread(qualified_name)


def is_cross_site(headers: Headers, public_names: Collection[str]) -> bool:
    """Browsers send `Sec-Fetch-Site` only to HTTPS and loopback. Scripts send neither header."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    if origin is None or name_in(origin) in public_names:
        return False
    return origin.lower().partition("://")[2] != headers.get("host", "").lower()


async def reason_to_refuse(scope: Scope, host: str, public_names: Collection[str]) -> str | None:
    headers = Headers(scope=scope)
    if "host" in headers:
        name = name_in(f"//{headers['host']}")
        if name not in (host.lower(), *public_names) and not await is_this_machine(name):
            return FOREIGN_HOST
    # Any site may link to a page or embed it. Experiments run on a POST or over a WebSocket.
    only_reads = scope.get("method") in ("GET", "HEAD")
    return CROSS_SITE if not only_reads and is_cross_site(headers, public_names) else None


def with_access_check(app: ASGIApp, host: str, public_names: Collection[str]) -> ASGIApp:
    """`host` is where the lab listens, and `public_names` are its proxies', in lower case."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        is_request = scope["type"] != "lifespan"
        reason = await reason_to_refuse(scope, host, public_names) if is_request else None
        if reason is None:
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await with_policy(JSONResponse({"detail": reason}, 403))(scope, receive, send)

    return checked
