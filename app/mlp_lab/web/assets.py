"""Where the static files and templates are, and how browsers may cache them."""

import mimetypes
from pathlib import Path
from typing import Any

from starlette.responses import Response
from starlette.staticfiles import StaticFiles

PACKAGE = Path(__file__).parents[1]
# A wheel carries both folders inside the package. A checkout has them at its top.
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1]
STATIC, TEMPLATES = ROOT / "static", ROOT / "templates"

# Windows takes these from its registry, where .js is often text/plain, which stops modules.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("font/woff2", ".woff2")


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=STATIC)

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        """Have browsers check back each time, so that an upgrade never mixes old and new code."""
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response
