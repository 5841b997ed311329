"""Recognizing a column by its heading, however that is spelled."""

import re


def words(name: str) -> str:
    """“Adj_Close ($)” as “adj close”."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", name.casefold())))


def named(pattern: str, names: list[str]) -> list[str]:
    return [name for name in names if re.fullmatch(pattern, words(name))]


def mentioning(pattern: str, names: list[str]) -> list[str]:
    """The names that have such a word among others, or by itself."""
    return named(f"(.* )?({pattern})( .*)?", names)
