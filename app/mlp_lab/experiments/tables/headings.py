"""Columns' headings: the words in one, and several listed in a sentence."""

import re

from mlp_lab.data.tables.table import quoted

MOST_LISTED = 8
ID_WORDS = frozenset({"id", "pid", "uid", "uuid", "guid", "identifier"})


def words_of(heading: str) -> list[str]:
    """PatientID, patient_id and "Patient id" all give ["patient", "id"]."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"[^\W\d_]+|#", spaced.lower())


def names_an_id(heading: str) -> bool:
    return not ID_WORDS.isdisjoint(words_of(heading))


def listed(names: list[str], asides: list[str] | None = None) -> str:
    shown = [
        quoted(name) + (f" ({asides[at]})" if asides else "")
        for at, name in enumerate(names[:MOST_LISTED])
    ]
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return ", ".join(shown) + more
