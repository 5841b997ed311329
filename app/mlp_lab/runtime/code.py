"""The code behind a figure: a PyTorch script for its settings, and the engine's own NumPy."""

import inspect
import pprint
import textwrap
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from mlp_lab.experiments.contract.experiment import Experiment, Request
from mlp_lab.folders import TEMPLATES

HIGHLIGHTED_CHARACTERS = 50_000


class Listing(BaseModel):
    text: str
    html: str | None
    """Highlighted, unless it is very long."""


class Code(BaseModel):
    pytorch: Listing
    """A script that runs as it is."""
    numpy: Listing
    """The engine's source for the same idea."""


def literal(value: object, indent: int = 0) -> str:
    """Any value from a request as a Python literal, so that text can never become code."""
    text = pprint.pformat(
        to_jsonable_python(value), width=88 - indent, compact=True, sort_dicts=False
    )
    return text.replace("\n", "\n" + " " * indent)


@cache
def scripts() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES / "pytorch"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["py"] = literal
    return environment


def script(experiment: Experiment, request: Request, base_url: str) -> str:
    template = scripts().get_template(f"{experiment.topic}/{experiment.name}.py.jinja")
    return template.render(request=request, url=f"{base_url}api/v1/{experiment.name}")


def source(experiment: Experiment) -> str:
    return "\n\n".join(
        f"# {inspect.unwrap(each).__module__.replace('.', '/')}.py\n"
        + textwrap.dedent(inspect.getsource(each))
        for each in experiment.engine
    )


def listing(text: str) -> Listing:
    if len(text) > HIGHLIGHTED_CHARACTERS:
        return Listing(text=text, html=None)
    return Listing(text=text, html=highlight(text, PythonLexer(), HtmlFormatter(nowrap=True)))


def write(experiment: Experiment, request: Request, base_url: str) -> Code:
    return Code(
        pytorch=listing(script(experiment, request, base_url)), numpy=listing(source(experiment))
    )
