"""Turning settings as Python spells them, with arrays, paths and data frames, into a request."""

import os
from collections.abc import Mapping
from numbers import Number
from pathlib import Path
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from mlp_lab.experiments.contract.experiment import Experiment, InputError, Request
from mlp_lab.experiments.contract.uploads import Upload, file_fields
from mlp_lab.runtime.validation import parse


def request_for(experiment: Experiment, settings: Mapping[str, Any]) -> Request:
    """It is checked as the API checks it, and holds the contents of its files."""
    files = {
        field: as_upload(field, settings[field])
        for field in file_fields(experiment.request)
        if settings.get(field) is not None
    }
    plain = {field: as_plain(field, value) for field, value in {**settings, **files}.items()}
    return parse(experiment.request, to_json(plain))[0].model_copy(update=files)


def files_of(request: Request) -> dict[str, Upload]:
    return {field: value for field, value in request if isinstance(value, Upload)}


def settings_of(request: Request) -> dict[str, Any]:
    """The reverse of `request_for`."""
    return to_jsonable_python(request) | files_of(request)


def as_plain(field: str, value: object) -> Any:
    def as_list(part: Any) -> Any:
        if isinstance(part, range):
            return list(part)
        array = part.to_numpy() if hasattr(part, "to_numpy") else part
        if hasattr(array, "tolist"):
            return array.tolist()
        problem = f"cannot hold a {type(part).__name__}. Use numbers, text, lists, dicts or arrays."
        raise InputError(field, problem)

    return to_jsonable_python(value, fallback=as_list)


def as_upload(field: str, value: Any) -> Upload:
    if isinstance(value, Upload):
        return value
    if isinstance(value, str | os.PathLike):
        path = Path(value).expanduser()
        return Upload.of(path.read_bytes(), path.name)
    import pandas as pd  # It is slow to import, and most runs do without it.

    if not isinstance(value, pd.DataFrame | pd.Series):
        kind = type(value).__name__
        raise InputError(field, f"should be a path or a pandas data frame, but is of type {kind}.")
    frame = pd.DataFrame(value)
    if all(isinstance(name, Number) for name in frame.columns):
        raise InputError(field, "has no column names. Give the data frame's columns text names.")
    # An index of unnamed whole numbers only counts the rows. Any other, such as dates, is data.
    only_counts = frame.index.name is None and pd.api.types.is_integer_dtype(frame.index)
    return Upload.of(frame.to_csv(index=not only_counts).encode(), f"{field}.csv")
