"""Multipart forms: files, a few plain fields, and all other settings as JSON in `options`.

Starlette's own form reader is not used, because it spools large files to disk.
"""

import re
from typing import Any
from urllib.parse import parse_qsl

from pydantic_core import from_json, to_json
from python_multipart import FormParser
from python_multipart.multipart import Field, File, parse_options_header

from mlp_lab.experiments.common.experiment import Request
from mlp_lab.experiments.common.uploads import Upload, file_fields
from mlp_lab.runtime.refusals import RefusalError

MULTIPART, URL_ENCODED = "multipart/form-data", "application/x-www-form-urlencoded"
UPLOAD_BYTES = 50_000_000
SETTINGS_BYTES = 1_000_000
MOST_PARTS = 16

Part = tuple[str, str | None, bytes]  # a field's name, the name of its file if any, its content


def split(body: bytes, boundary: bytes | None) -> list[Part]:
    parts: list[Part] = []
    ended: list[bool] = []

    def keep(part: Field | File) -> None:
        if len(parts) == MOST_PARTS:
            raise RefusalError(422, f"body: has over {MOST_PARTS} fields. Put settings in options.")
        name = (part.field_name or b"").decode(errors="replace")
        if isinstance(part, Field):
            parts.append((name, None, part.value or b""))
        else:
            part.file_object.seek(0)
            file_name = (part.file_name or b"").decode(errors="replace")
            parts.append((name, file_name, part.file_object.read()))
            part.file_object.truncate(0)  # Not `close`: some versions of the parser flush it later.

    in_memory = {"MAX_MEMORY_FILE_SIZE": len(body)}
    try:
        parser = FormParser(
            MULTIPART, keep, keep, lambda: ended.append(True), boundary, config=in_memory
        )
        parser.write(body)
        if ended or body.strip() == b"--%s--" % (boundary or b""):
            return parts.copy()
    except ValueError:
        pass
    finally:
        parts.clear()  # The parser refers to itself, so it lives until the next garbage collection.
    raise RefusalError(422, "body: is not a whole multipart form. Send one as curl -F does.")


def read(model: type[Request], content_type: str, body: bytes) -> tuple[bytes, dict[str, Upload]]:
    """The settings as JSON, and the files. A body that is no form is taken for the settings."""
    kind, parameters = parse_options_header(content_type)
    parts: list[Part]
    if not body:
        parts = []
    elif kind.lower() == MULTIPART.encode():
        parts = split(body, parameters.get(b"boundary"))
    elif kind.lower() == URL_ENCODED.encode() and re.match(rb"\w+=", body):
        pairs = parse_qsl(body.decode(errors="replace"))
        parts = [(name, None, value.encode()) for name, value in pairs]
    elif body.lstrip().startswith(b"{") or b"json" in kind:
        return body, {}
    else:
        raise RefusalError(
            422, "body: is not JSON. Send a file as a multipart form, as curl -F does."
        )

    settings: dict[str, Any] = {}
    files: dict[str, Upload] = {}
    known = [*file_fields(model), *model.form_fields, "options"]
    for name, file_name, content in parts:
        if name not in known:
            advice = f"Use {', '.join(known)}. Other settings go in options, as JSON."
            raise RefusalError(422, f"{name[:80]}: is not a field of the form. {advice}")
        if not content and not file_name:
            continue  # A browser sends the fields that were left empty too.
        if name in file_fields(model):
            if file_name is None and b"\n" not in content:
                raise RefusalError(422, f"{name}: is not a file. With curl, use -F {name}=@path.")
            new: dict[str, Any] = {name: Upload.of(content, (file_name or "table.csv")[-255:])}
            files |= new
        elif len(content) > SETTINGS_BYTES:
            raise RefusalError(413, f"{name}: is over the limit of {SETTINGS_BYTES / 1e6:g} MB.")
        else:
            new = (
                options(content) if name == "options" else {name: content.decode(errors="replace")}
            )
        if twice := sorted(new.keys() & settings.keys()):
            raise RefusalError(422, f"{twice[0][:80]}: is given twice. Send it once.")
        settings |= new
    return to_json(settings), files


def options(content: bytes) -> dict[str, Any]:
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
