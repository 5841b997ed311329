"""Names for the kinds of array that the engine passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
"""float32 while training, float64 wherever a reader sees every digit."""

PerNetwork: TypeAlias = float | Array
"""One number, or a column of shape (networks, 1) with one for each network of a stack."""
