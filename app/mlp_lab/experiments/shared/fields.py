"""Request fields that many experiments use. A field's title labels its control on the page."""

from collections.abc import Sized
from typing import Annotated, Any, Self, TypeAlias

from pydantic import Discriminator, Field, Tag, model_validator

from mlp_lab.data.toy import ToyName
from mlp_lab.engine.activations import ActivationName
from mlp_lab.engine.initialization import Initialization, SchemeName
from mlp_lab.engine.optimizers import OptimizerName

from ..contract.experiment import InputError, Model


def slider(
    title: str,
    low: float,
    high: float,
    step: float | None = None,
    *,
    log: bool = False,
    limits: tuple[float, float] | None = None,
) -> Any:
    """A number whose slider runs from `low` to `high`. Typed or sent, it may reach `limits`."""
    least, most = limits or (low, high)
    track: dict[str, Any] = {"low": low, "high": high, "step": step, "log": log}
    return Field(title=title, ge=least, le=most, json_schema_extra={"x-slider": track})


def shown_when(field: str, *values: str) -> Any:
    """A control that only matters, and so only appears, for some values of a sibling field."""
    condition: dict[str, Any] = {"field": field, "values": list(values)}
    return Field(json_schema_extra={"x-when": condition})


Seed: TypeAlias = Annotated[
    int, Field(title="Seed", ge=0, le=2**53 - 1, description="The source of all randomness.")
]
Activation: TypeAlias = Annotated[ActivationName, Field(title="Activation")]
Optimizer: TypeAlias = Annotated[OptimizerName, Field(title="Optimizer")]
Toy: TypeAlias = Annotated[ToyName, Field(title="Data")]
Noise: TypeAlias = Annotated[float, slider("Noise", 0, 2, 0.05)]
TestShare: TypeAlias = Annotated[float, slider("Test share", 0, 0.9, 0.05, limits=(0, 0.99))]
LearningRate: TypeAlias = Annotated[
    float, slider("Learning rate", 1e-4, 10, log=True, limits=(0, 1e30))
]
BatchSize: TypeAlias = Annotated[int, slider("Batch size", 1, 512, log=True, limits=(1, 100_000))]
Epochs: TypeAlias = Annotated[int, slider("Epochs", 1, 2000, log=True, limits=(0, 1_000_000))]
Drop: TypeAlias = Annotated[float, slider("Drop probability", 0, 0.95, 0.05, limits=(0, 1))]
Probability: TypeAlias = Annotated[float, Field(ge=0, le=1)]
DropByLayer: TypeAlias = Annotated[
    Annotated[Probability, Tag("(number)")]
    | Annotated[list[Probability], Field(fail_fast=True), Tag("(list)")],
    Discriminator(lambda drop: "(list)" if isinstance(drop, list | tuple) else "(number)"),
    Field(
        title="Drop probability",
        description="One number for all hidden layers, or a list with one for each.",
        json_schema_extra={"x-slider": {"low": 0, "high": 0.95, "step": 0.05, "log": False}},
    ),
]
WeightDecay: TypeAlias = Annotated[
    float,
    slider("Weight decay", 0, 1, 0.01, limits=(0, 1e6)),
    Field(
        description="As in `torch.optim`: added to the gradient, except that `adamw` shrinks "
        "the weights."
    ),
]
Hidden: TypeAlias = Annotated[
    list[Annotated[int, Field(ge=1, le=4096)]],
    Field(title="Hidden widths", max_length=32, description="The units in each hidden layer."),
    Field(fail_fast=True),
]

Vector: TypeAlias = Annotated[list[float], Field(min_length=1), Field(fail_fast=True)]
Matrix: TypeAlias = Annotated[list[Vector], Field(min_length=1), Field(fail_fast=True)]
Place: TypeAlias = Annotated[
    list[Annotated[float, Field(ge=-1000, le=1000)]],
    Field(min_length=2, max_length=2, description="A point of the plane."),
    Field(fail_fast=True),
]
Pair: TypeAlias = Annotated[
    list[Annotated[float, Field(ge=-1e30, le=1e30)]],
    Field(min_length=2, max_length=2),
    Field(fail_fast=True),
]
"""A point in any units."""


def require_length(field: str, values: Sized, length: int, because: str) -> None:
    if len(values) != length:
        raise InputError(field, f"has length {len(values)}, but needs length {length}: {because}.")


def require_drop_fits(drop: float | list[float] | None, hidden_layers: int) -> None:
    if isinstance(drop, list):
        require_length("drop", drop, hidden_layers, "one for each hidden layer")


def require_columns(field: str, rows: list[list[float]], columns: int, because: str) -> None:
    for index, row in enumerate(rows):
        if len(row) != columns:
            require_length(f"{field}[{index}]", row, columns, because)


class Init(Model):
    """How the starting weights are drawn."""

    scheme: Annotated[SchemeName, Field(title="Initialization")] = "xavier"
    """`xavier` and `he` are Gaussian. `pytorch` is uniform in ±1/√fan_in."""
    std: Annotated[
        float,
        slider("Standard deviation", 1e-3, 10, log=True, limits=(0, 1e6)),
        shown_when("scheme", "normal"),
    ] = 1.0
    """For `normal`."""
    value: Annotated[
        float, slider("Value", -1, 1, 0.01, limits=(-1e6, 1e6)), shown_when("scheme", "constant")
    ] = 0.1
    """For `constant`."""

    @model_validator(mode="after")
    def _no_number_is_ignored_by_accident(self) -> Self:
        if self.model_fields_set and "scheme" not in self.model_fields_set:
            raise InputError("scheme", "is missing. `std` needs normal, and `value` constant.")
        return self

    def build(self) -> Initialization:
        return Initialization(self.scheme, self.std, self.value)
