"""Telling one user from another, so that they can take turns."""

from starlette.requests import Request


def browser_of(request: Request) -> str:
    """Whose turn a request takes. Pages send a random token, since a class may share an address."""
    address = request.client.host if request.client else ""
    return request.headers.get("x-browser-token", address)[:64]
