"""Which of a table's columns hold the dates, the assets, their returns and all the rest."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ..tables import Table, UnreadableError
from ..tables.table import quoted

Values: TypeAlias = Literal["prices", "returns"]

ASSET = "asset|ticker|symbol|permno|gvkey|isin|cusip|security|stock|firm|company|portfolio|name|id"
MEANINGS: list[tuple[str, Values]] = [
    ("(log |excess |total |daily |weekly |monthly )?(returns?|ret)( pct| percent)?", "returns"),
    ("adj(usted)? ?close", "prices"),
    ("close( last)?|closing price", "prices"),
    ("prices?|prc|px last|nav", "prices"),
]
QUOTE = r"\b(open|high|low|close|volume|vol|dividends|splits|gains|change)\b"
RISK_FREE = "rf|risk ?free( rate)?"


@dataclass(frozen=True, slots=True)
class Roles:
    date: str
    asset: str | None  # None if each of `values` is an asset
    values: list[str]
    named_as: Values | None  # what their headings say that they hold
    characteristics: list[str]

    def by_column(self, values: Values) -> dict[str, str]:
        return {
            self.date: "date",
            **({self.asset: "asset"} if self.asset is not None else {}),
            **dict.fromkeys(self.values, values),
            **dict.fromkeys(self.characteristics, "characteristic"),
        }


def words(name: str) -> str:
    """“Adj_Close ($)” as “adj close”."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", name.casefold())))


def named(pattern: str, names: list[str]) -> list[str]:
    return [name for name in names if re.fullmatch(pattern, words(name))]


def roles_of(table: Table) -> Roles:
    date = date_column(table)
    asset = asset_column(table, date)
    numbers = [name for name in table.names("number") if name != asset]
    if not numbers:
        raise UnreadableError(
            "It has no column of numbers. It needs prices or returns: a column for each asset, "
            "or the columns date, asset and return."
        )
    for name in named(MEANINGS[0][0], table.names("category")):
        raise UnreadableError(f"{quoted(name)} holds text. Leave only numbers and gaps in it.")
    for pattern, meaning in MEANINGS:
        if found := named(pattern, numbers):
            rest = [name for name in numbers if name != found[0]]
            if meaning == "prices":  # The rest of a quote drifts with the price: no use as it is.
                rest = [
                    name for name in rest if not named(f"(adj |stock |capital )?{QUOTE}", [name])
                ]
            return Roles(date, asset, found[:1], meaning, rest)
    if asset is not None:
        if len(numbers) > 1:
            raise UnreadableError(
                "It is not clear which column to forecast. Call it “return”, or “price”."
            )
        return Roles(date, asset, numbers, None, [])
    for pattern, meaning in MEANINGS:
        found = named(f"(.* )?({pattern})( .*)?", numbers)
        rest = [name for name in numbers if name not in found]
        if found and all(re.search(QUOTE, words(name)) for name in rest):
            return Roles(date, None, found, meaning, [])
    risky = [name for name in numbers if not named(RISK_FREE, [name])]
    return Roles(date, None, risky or numbers, None, [])


def date_column(table: Table) -> str:
    dates = table.names("date")
    if not dates:
        raise UnreadableError(
            "It has no column of dates. Add one called “date”, written like 2024-01-31."
        )
    name = (named("date", dates) or dates)[0]
    column = table.column(name)
    if column.ambiguous:
        raise UnreadableError(
            f"The dates in {quoted(name)}, such as {quoted(table.text[name].max())}, could have "
            "the day or the month first. Say which: set corrections.date_order to day_first or "
            "month_first."
        )
    return name


def asset_column(table: Table, date: str) -> str | None:
    others = [name for name in table.names("category", "number", "ignored") if name != date]
    if found := named("asset", others):
        return found[0]
    if not table.frame[date].dropna().duplicated().any():
        return None
    likely = [name for each in ASSET.split("|") for name in named(f"{each}( id)?", others)]
    repeating = [name for name in likely + table.names("category") if is_shared(table, name)]
    return next(iter(repeating), None)


def is_shared(table: Table, name: str) -> bool:
    """An asset has many rows, unlike a row number."""
    return 2 * table.text[name].nunique() <= len(table.text)
