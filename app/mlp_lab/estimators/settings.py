"""An estimator's settings, checked when `fit` is called."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, InstanceOf, ValidationError

from mlp_lab.engine.activations import ActivationName
from mlp_lab.engine.initialization import Initialization, SchemeName
from mlp_lab.engine.layers import Activation
from mlp_lab.engine.optimizers import OptimizerName

Count = Annotated[int, Field(ge=1)]
Strength = Annotated[float, Field(ge=0)]
Probability = Annotated[float, Field(ge=0, lt=1)]


def as_list(value: Any) -> Any:
    return value if hasattr(value, "__len__") else [value]


class EstimatorSettings(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    hidden: Annotated[list[Count], BeforeValidator(as_list)]
    activation: ActivationName | InstanceOf[Activation]
    optimizer: OptimizerName
    learning_rate: Annotated[float, Field(gt=0)]
    batch_size: Count | None
    epochs: Count
    seed: Annotated[int, Field(ge=0)] | None
    init: SchemeName | InstanceOf[Initialization]
    drop: Annotated[list[Probability], BeforeValidator(as_list)]
    weight_decay: Strength | None
    l1: Strength
    l2: Strength
    cooldown: Annotated[float, Field(ge=0, le=1)]
    early_stopping: bool
    validation_share: Annotated[float, Field(gt=0, lt=1)]
    patience: Count
    progress: bool

    @classmethod
    def checked(cls, given: dict[str, Any]) -> Self:
        try:
            settings = cls.model_validate(given)
        except ValidationError as error:
            problem = error.errors()[0]
            name, rule = str(problem["loc"][0]), problem["msg"].removeprefix("Input ")
            raise ValueError(f"{name}={given[name]!r} cannot be used: it {rule}.") from None
        if len(settings.drop) not in (1, len(settings.hidden)):
            raise ValueError(
                f"drop={given['drop']!r} cannot be used: give one number, or one for each of the "
                f"{len(settings.hidden)} hidden layers."
            )
        return settings

    @property
    def initialization(self) -> Initialization:
        return Initialization(self.init) if isinstance(self.init, str) else self.init
