"""What is wrong with a lesson, and where."""

from collections.abc import Iterable
from dataclasses import dataclass

from mlp_lab.experiments.contract.shapes import suggestion


@dataclass(frozen=True, order=True)
class Mistake:
    line: int
    cause: str


def unknown(name: str, kind: str, known: Iterable[str]) -> str:
    """The cause of a mistake in a name."""
    return f"“{name:.80}” is not {kind}. {suggestion(name, known)}"
