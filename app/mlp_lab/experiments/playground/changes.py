"""What can be done to a run while it trains: an edit to a weight, or a new setting."""

from typing import Annotated

from pydantic import Field

from mlp_lab.engine.divergence import BLOWN_UP
from mlp_lab.engine.training import Run

from ..contract.experiment import InputError, Model
from ..shared import fields
from .frame import LayerIndex, UnitIndex
from .settings import L1, L2, Dataset, PlaygroundSettings


class Edit(Model):
    layer: LayerIndex
    unit: UnitIndex
    source: UnitIndex | None = None
    """The unit that the weight comes from, or `null` for the bias."""
    value: Annotated[float, Field(ge=-BLOWN_UP, le=BLOWN_UP)]

    def apply(self, run: Run, field: str) -> None:
        """`field` is where the request holds this edit."""
        try:
            layer = run.network.dense[self.layer]
            if self.source is None:
                layer.bias[self.unit] = self.value
            else:
                layer.weights[self.unit, self.source] = self.value
        except IndexError:
            raise InputError(field, "names a weight that is not there. Count from 0.") from None


Edits = Annotated[list[Edit], Field(max_length=1000), Field(fail_fast=True)]


class NewSettings(Model):
    """The settings that can change in mid-run. One that is left out stays as it is."""

    dataset: Dataset | None = None
    learning_rate: fields.LearningRate | None = None
    batch_size: fields.BatchSize | None = None
    l1: L1 | None = None
    l2: L2 | None = None
    weight_decay: fields.WeightDecay | None = None
    drop: fields.DropByLayer | None = None

    @property
    def given(self) -> dict[str, object]:
        return {name: value for name, value in self if value is not None}

    def replace(self, settings: PlaygroundSettings) -> PlaygroundSettings:
        fields.require_drop_fits(self.drop, len(settings.hidden))
        return settings.model_copy(update=self.given)


class Change(Model):
    epoch: Annotated[int, Field(ge=0, le=10**12)]
    """It is made once this many epochs are done."""
    settings: NewSettings = NewSettings()
    edits: Edits = []
