"""Multipart forms: files, a few plain fields, and all other settings as JSON in `options`."""

import re
from collections.abc import AsyncGenerator, Callable
from typing import Any
from urllib.parse import parse_qsl

from pydantic_core import from_json, to_json
from starlette import requests
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartException, MultiPartParser

from mlp_lab.experiments.contract.experiment import Request
from mlp_lab.experiments.contract.uploads import Upload, file_fields
from mlp_lab.runtime.refusals import RefusalError

from .bodies import chunks, read_body

MULTIPART, URL_ENCODED = "multipart/form-data", "application/x-www-form-urlencoded"
UPLOAD_BYTES = 50_000_000
SETTINGS_BYTES = 1_000_000
MOST_PARTS = 16

Part = tuple[str, str | Upload]  # a field's name, and its text or its file


class Parser(MultiPartParser):
    spool_max_size = UPLOAD_BYTES  # Starlette moves a file to the disk only above this size.
    is_unfinished = False

    def on_part_begin(self) -> None:
        super().on_part_begin()
        self.is_unfinished = True

    def on_end(self) -> None:
        self.is_unfinished = False


async def split(headers: Headers, body: AsyncGenerator[bytes, None]) -> list[Part]:
    parser = Parser(
        headers, body, max_files=MOST_PARTS, max_fields=MOST_PARTS, max_part_size=SETTINGS_BYTES
    )
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise not_a_form(error.message) from None
    try:
        if parser.is_unfinished:
            raise not_a_form("Its end is missing.")
        parts: list[Part] = []
        for name, value in form.multi_items():
            if isinstance(value, str):
                parts.append((name, value))
            elif value.size or value.filename:  # A browser sends an empty file input too.
                file_name = (value.filename or "table.csv")[-255:]
                parts.append((name, Upload.of(await value.read(), file_name)))
        return parts
    finally:
        await form.close()


def not_a_form(reason: str) -> RefusalError:
    advice = "Send one as curl -F does, with each file as -F name=@path."
    return RefusalError(422, f"body: is not a whole multipart form. {reason} {advice}")


async def read(
    model: type[Request], request: requests.Request, grow: Callable[[int], None]
) -> tuple[bytes, dict[str, Upload]]:
    """The settings as JSON, and the files. A body that is no form is taken for the settings."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind == MULTIPART:
        return gather(model, await split(request.headers, chunks(request, UPLOAD_BYTES, grow)))
    body = await read_body(request, SETTINGS_BYTES, grow)
    if not body or (kind == URL_ENCODED and re.match(rb"\w+=", body)):
        return gather(model, [*parse_qsl(body.decode(errors="replace"))])
    if body.lstrip().startswith(b"{") or "json" in kind:
        return body, {}
    raise RefusalError(422, "body: is not JSON. Send a file as a multipart form, as curl -F does.")


def gather(model: type[Request], parts: list[Part]) -> tuple[bytes, dict[str, Upload]]:
    settings: dict[str, Any] = {}
    files: dict[str, Upload] = {}
    known = [*file_fields(model), *model.form_fields, "options"]
    for name, value in parts:
        if name not in known:
            advice = f"Use {', '.join(known)}. Other settings go in options, as JSON."
            raise RefusalError(422, f"{name[:80]}: is not a field of the form. {advice}")
        if value == "":
            continue  # A browser sends the fields that were left empty too.
        if name in file_fields(model):
            if isinstance(value, str):
                raise RefusalError(422, f"{name}: is not a file. With curl, use -F {name}=@path.")
            files[name] = value
            new: dict[str, Any] = {name: value}
        else:
            new = options(text(name, value)) if name == "options" else {name: text(name, value)}
        if twice := sorted(new.keys() & settings.keys()):
            raise RefusalError(422, f"{twice[0][:80]}: is given twice. Send it once.")
        settings |= new
    return to_json(settings), files


def text(name: str, value: str | Upload) -> str:
    """A setting may come from a file, as with `curl -F options=@options.json`."""
    if isinstance(value, str):
        return value
    if value.size > SETTINGS_BYTES:
        raise RefusalError(413, f"{name}: is over the limit of {SETTINGS_BYTES / 1e6:g} MB.")
    return (value._content or b"").decode(errors="replace")


def options(content: str) -> dict[str, Any]:
    try:
        settings = from_json(content, allow_inf_nan=False)
    except ValueError:
        settings = None
    if not isinstance(settings, dict):
        raise RefusalError(422, 'options: is not a JSON object. Send one such as {"seed": 1}.')
    return settings


def documentation(model: type[Request]) -> dict[str, Any] | None:
    """What the form adds to the OpenAPI description of a route."""
    if not file_fields(model):
        return None
    fields = model.model_fields
    binary = {"type": "string", "format": "binary"}
    properties = {
        name: (binary if name in file_fields(model) else {"type": "string"})
        | {"description": fields[name].description or "", "default": ""}
        for name in [*file_fields(model), *model.form_fields]
    }
    rest = ", ".join(f"`{name}`" for name in fields if name not in properties)
    about = f"A JSON object with any of {rest}, as in the JSON body."
    properties["options"] = {"type": "string", "description": about, "default": "{}"}
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return {"requestBody": {"required": False, "content": {MULTIPART: {"schema": schema}}}}
