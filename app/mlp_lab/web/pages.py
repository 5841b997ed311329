"""The HTML pages. A file in templates/pages is served at its name."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from fastapi import APIRouter
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse

from mlp_lab.experiments.shared.words import NAMES
from mlp_lab.folders import STATIC, TEMPLATES
from mlp_lab.runtime.figures import description, figures

environment = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
environment.globals |= {
    "description": description,
    "names": NAMES,
    "has_style": lambda path: (STATIC / "css" / path).exists(),
}


@dataclass(frozen=True)
class Chapter:
    """The template chapters/<number>-<slug>.html. The closing page has no number."""

    template: str
    number: int | None
    address: str

    def block(self, name: str) -> str:
        template = environment.get_template(self.template)
        return "".join(template.blocks[name](template.new_context()))


@cache
def chapters() -> list[Chapter]:
    found = []
    for file in sorted((TEMPLATES / "chapters").glob("*.html")):
        order, _, slug = file.stem.partition("-")
        number = int(order) if order.isdigit() else None
        found.append(Chapter(f"chapters/{file.name}", number, f"/chapters/{slug}"))
    return found


environment.globals["chapters"] = chapters


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    page = environment.get_template(template).render(
        root=request.scope.get("root_path", ""),
        path=request.url.path,
        room_address=request.app.state.room_address,
        embedded="embed" in request.query_params,
        **values,
    )
    return HTMLResponse(page, status)


def missing(request: Request) -> HTMLResponse:
    return render(request, "missing.html", 404, figures=sorted(figures()))


def add_routes(router: APIRouter) -> None:
    def add_page(path: str, template: str, **values: Any) -> None:
        def page(request: Request) -> HTMLResponse:
            return render(request, template, **values)

        router.add_route(path, page, include_in_schema=False)

    for chapter in chapters():
        add_page(chapter.address, chapter.template, chapter=chapter)
    for file in sorted((TEMPLATES / "pages").glob("*.html")):
        add_page("/" if file.stem == "home" else f"/{file.stem}", f"pages/{file.name}")

    def figure_page(request: Request) -> HTMLResponse:
        name = request.path_params["name"]
        return render(request, "figure.html", name=name) if name in figures() else missing(request)

    router.add_route("/figure/{name}", figure_page, include_in_schema=False)

    async def connection(request: Request) -> JSONResponse:
        """Open pages ask this to learn that the server is there, and how a class reaches it."""
        status = {"class_address": request.app.state.room_address}
        return JSONResponse(status, headers={"Cache-Control": "no-store"})

    router.add_route("/connection.json", connection, include_in_schema=False)
