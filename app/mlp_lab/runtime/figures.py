"""What a page tells each figure: its endpoint, its defaults and its controls."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic_core import to_jsonable_python

from mlp_lab.experiments import catalog
from mlp_lab.experiments.contract.experiment import Experiment
from mlp_lab.experiments.contract.uploads import Upload, file_fields


@cache
def figures() -> dict[str, Experiment]:
    return {name: experiment for experiment in catalog().values() for name in experiment.figures}


@cache
def description(name: str) -> dict[str, Any]:
    experiment = figures()[name]
    schema = experiment.request.model_json_schema()
    return {
        "name": name,
        "topic": experiment.topic,
        "question": experiment.figures[name],
        "claim": experiment.claim,
        "endpoint": experiment.name,
        "defaults": to_jsonable_python(experiment.request()),
        "dataFields": experiment.request.data_fields,
        "fileFields": file_fields(experiment.request),
        "formFields": experiment.request.form_fields,
        "fields": dict(fields(schema, schema.get("$defs", {}))),
        "stages": list(experiment.stages.items()),
        "settings": {},
        "controls": None,
    }


def fields(
    schema: dict[str, Any], definitions: dict[str, Any], prefix: str = ""
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each field's JSON Schema by its dotted path, such as `init.std`."""
    for name, field in schema["properties"].items():
        model = field.get("anyOf", [field])[0].get("$ref", "").rpartition("/")[2]
        if model and model != Upload.__name__:  # A file has one control, whatever its parts.
            yield from fields(definitions[model], definitions, f"{prefix}{name}.")
        else:
            yield prefix + name, {key: value for key, value in field.items() if key != "default"}
