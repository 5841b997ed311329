"""Serving the lab under a path such as /mlp."""

from fastapi import FastAPI
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send


def with_prefix(app: FastAPI, prefix: str) -> ASGIApp:
    """A proxy strips the prefix from each path, and a browser that comes directly does not."""

    def has_prefix(scope: Scope) -> bool:
        # Under the prefix /lab, a proxy's request for /lab is for the page of that name.
        return f"{scope['path']}/".startswith(f"{prefix}/") and all(
            route.matches(scope)[0] is Match.NONE for route in app.routes
        )

    async def prefixed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            if not has_prefix(scope):
                scope["path"] = prefix + scope["path"]
                scope["raw_path"] = prefix.encode() + scope["raw_path"]
            scope["root_path"] = prefix
        await app(scope, receive, send)

    return prefixed if prefix else app
