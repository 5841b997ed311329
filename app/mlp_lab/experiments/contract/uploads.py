"""Files in a request. A request with a field of type `Upload | None` is served as a form."""

from typing import Annotated

from pydantic import Field, PrivateAttr

from mlp_lab.data.tables import Corrections, Table, UnreadableError, reading_table
from mlp_lab.progress import Running

from .experiment import Experiment, InputError, Model, Request


class Upload(Model):
    """A file. Only a form carries its content: its name is enough to write the code."""

    name: Annotated[str, Field(max_length=255)] = "table.csv"
    size: Annotated[int, Field(ge=0, le=2**53, description="In bytes.")] = 0
    _content: bytes | None = PrivateAttr(None)

    @classmethod
    def of(cls, content: bytes, name: str = "table.csv") -> "Upload":
        upload = cls(name=name, size=len(content))
        upload._content = content
        return upload


def file_fields(model: type[Request]) -> list[str]:
    return [name for name, field in model.model_fields.items() if field.annotation == Upload | None]


def steps_with(
    experiment: Experiment, request: Request, files: dict[str, Upload]
) -> Running[Model]:
    return experiment.steps(request.model_copy(update=files))


def read_upload(
    field: str, upload: Upload, corrections: Corrections | None = None, like: Table | None = None
) -> Running[Table]:
    """The table in the request's `field`. See `read_table`."""
    if upload._content is None:
        raise InputError(
            field, f"has no content. Send a multipart form: curl -F {field}=@table.csv"
        )
    try:
        return (yield from reading_table(upload._content, corrections, like))
    except UnreadableError as error:
        raise InputError(field, str(error)) from None
