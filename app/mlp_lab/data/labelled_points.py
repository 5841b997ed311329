"""Two columns of numbers and a label, read from text that someone pasted or saved."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

MOST_POINTS, MOST_CLASSES = 2000, 5
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", "-", "."}
SUMMARIES = {"total", "totals", "sum", "mean", "average"}
UNITS = re.compile(r"^[$€£¥]|(?<=^-)[$€£¥]|[$€£¥%]$")
GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3})")
WITH_POINT = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)?(\.\d*)?([eE][+-]?\d+)?")
WITH_COMMA = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+)?(,\d*)?([eE][+-]?\d+)?")

Row = tuple[int, list[str]]  # a line's number, and its cells


class UnreadableError(ValueError):
    """Says what is wrong with the text, and where."""


@dataclass(frozen=True)
class LabelledPoints:
    inputs: list[list[float]]
    labels: list[int]
    classes: list[str]
    header: list[str]
    chosen: list[int]  # the columns of x, y and the label
    notes: list[str]


def decode(content: bytes) -> str:
    from charset_normalizer import from_bytes

    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UnreadableError("This is a workbook. Save it as CSV, or copy the cells and paste.")
    best = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise UnreadableError("This is not text. Save it as CSV in UTF-8.")
    return str(best).removeprefix("\ufeff")


def number(cell: str, mark: str) -> float | None:
    """The cell's value if it is a number whose decimal mark is `mark`."""
    text = GROUPING.sub("", UNITS.sub("", cell.replace("−", "-")).strip())
    text = re.sub(r"^\((.*)\)$", r"-\1", text)
    if not (WITH_POINT if mark == "." else WITH_COMMA).fullmatch(text):
        return None
    try:
        value = float(text.replace("," if mark == "." else ".", "").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def is_data(cells: list[str]) -> bool:
    return sum(map(is_number, cells)) >= 2


def split(text: str, separator: str) -> list[Row]:
    if separator == " ":
        text = re.sub(r"(?m)[ \t]+$", "", text).replace("\t", " ")
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error:
        raise UnreadableError(f"Line {reader.line_num} has a quote that never closes.") from None
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("# ")]


def table(text: str) -> tuple[list[str], list[Row], str]:
    """The header, the rows below it and the separator: the one that gives the most data rows."""
    start = text[:20_000]
    fits = {
        separator: sum(len(cells) >= 3 and is_data(cells) for _, cells in split(start, separator))
        for separator in "\t;|, "
    }
    # Decimal commas split into numbers too, so a comma must clearly beat the others.
    separator = next(each for each, fit in fits.items() if fit >= 0.6 * max(fits.values()))
    rows = split(text, separator)
    data = [cells for _, cells in rows[:200] if len(cells) >= 3 and is_data(cells)]
    if not data:
        raise UnreadableError(
            "No line has two numbers and a label. Give three columns, such as 1.5, 20, yes."
        )
    width = Counter(map(len, data)).most_common(1)[0][0]
    first = next(at for at, (_, cells) in enumerate(rows) if len(cells) >= 3 and is_data(cells))
    while (
        first and any(map(is_number, rows[first - 1][1])) and all(rows[first - 1][1][2:3] or [""])
    ):
        first -= 1  # A first row with a gap or a slip in it is still data.
    above = [cells for _, cells in rows[:first] if sum(map(bool, cells)) >= 2]
    names = above[-1] if above and len(above[-1]) >= width - 1 else []
    body = [(line, cells) for line, cells in rows[first:] if cells != names]
    if len(names) == width - 1 and any(len(cells) == width and cells[-1] for _, cells in body):
        if separator == "," or not all(cells[0].isdigit() for _, cells in body):
            width -= 1
        else:
            names = ["", *names]  # R writes no name above its row numbers.
    width = max(width, len(names))
    for line, cells in body:
        if any(cells[width:]):
            raise UnreadableError(
                f"Line {line} has {len(cells)} cells where {width} are expected. "
                "If its numbers have commas in them, separate the columns with semicolons or tabs."
            )
    names = [*names, *[""] * width][:width]
    header = [name[:80] or f"column {at + 1}" for at, name in enumerate(names)]
    return header, [(line, [*cells, *[""] * width][:width]) for line, cells in body], separator


def choose(columns: list[list[str]]) -> list[int]:
    """The last column with few values is the label. The first two of numbers are x and y."""
    filled = [[cell for cell in column if cell.lower() not in MISSING] for column in columns]
    used = [at for at, cells in enumerate(filled) if cells]
    numeric = [
        at for at in used if sum(map(is_number, filled[at][:200])) > len(filled[at][:200]) / 2
    ]
    few = [at for at in used if 2 <= len(set(filled[at])) <= MOST_CLASSES]
    words = [at for at in few if at not in numeric]
    label = (words or few or used)[-1]
    if len(used) == 3 and len(numeric) == 2:
        label = next(at for at in used if at not in numeric)
    numeric = [at for at in numeric if at != label]
    counters = [[str(start + row) for row in range(len(columns[0]))] for start in (0, 1)]
    if len(numeric) > 2 and columns[numeric[0]] in counters:
        del numeric[0]
    if len(numeric) < 2:
        raise UnreadableError("Two columns of numbers are needed besides the label.")
    return [*numeric[:2], label]


def numbers(name: str, cells: list[tuple[int, str]], separator: str) -> tuple[list[float], str]:
    """A column's values, all with one decimal mark, and a note if the mark was in doubt."""
    readings = {mark: [number(cell, mark) for _, cell in cells] for mark in ".,"}
    usual, other = ",." if separator == ";" else ".,"
    mark = min(usual, other, key=lambda each: readings[each].count(None))
    values = []
    for (line, cell), value in zip(cells, readings[mark], strict=True):
        if value is None or abs(value) > 1e29:
            fault = "is not a number" if not is_number(cell) else "is unlike the numbers around it"
            raise UnreadableError(f"Line {line}: “{cell[:40]}” in {name} {fault}. Correct it.")
        values.append(value)
    if mark == usual and None not in readings[other] and readings[other] != values:
        at = next(at for at, value in enumerate(values) if value != readings[other][at])
        if separator != "," and (mark == "," or "," in cells[at][1]):
            return values, f"In {name}, “{cells[at][1]}” was read as {values[at]:g}."
    return values, ""


def classes_of(name: str, cells: list[str]) -> tuple[list[int], list[str]]:
    """Labels that differ only in case, or as 1 and 1.0 do, are one class."""
    keys: list[tuple[float, str]] = []
    for cell in cells:
        value = number(cell.replace(",", "."), ".")
        keys.append((math.inf, cell.casefold()) if value is None else (value, ""))
    spelled = dict(zip(reversed(keys), reversed(cells), strict=True))
    order = sorted(spelled)
    names = [spelled[key][:80] for key in order]
    if not 2 <= len(order) <= MOST_CLASSES:
        raise UnreadableError(
            f"The label, {name}, needs 2 to {MOST_CLASSES} different values, and has "
            f"{len(order)}: {', '.join(names[:7])}{', …' if len(names) > 7 else '.'}"
        )
    return [order.index(key) for key in keys], names


def read(content: bytes, wanted: Sequence[int] | None = None) -> LabelledPoints:
    """`wanted` gives the columns of x, y and the label, counted from 0."""
    header, rows, separator = table(decode(content))
    totals = [line for line, cells in rows[-2:] if cells[0].lower().rstrip(":") in SUMMARIES]
    rows = [row for row in rows if row[0] not in totals] or rows
    chosen = list(wanted or choose([[cells[at] for _, cells in rows] for at in range(len(header))]))
    if max(chosen) >= len(header):
        raise UnreadableError(f"There are only {len(header)} columns, counted from 0.")
    gaps = {line for line, cells in rows if any(cells[at].lower() in MISSING for at in chosen)}
    rows = [row for row in rows if row[0] not in gaps]
    (xs, x_note), (ys, y_note) = (
        numbers(header[at], [(line, cells[at]) for line, cells in rows], separator)
        for at in chosen[:2]
    )
    labels, classes = classes_of(header[chosen[2]], [cells[chosen[2]] for _, cells in rows])
    notes = [x_note, y_note, *(f"Line {line}, a summary, was left out." for line in totals)]
    if gaps:
        lines = "1 line" if len(gaps) == 1 else f"{len(gaps):,} lines"
        notes.append(f"Left out {lines} with a missing value, starting at line {min(gaps)}.")
    kept = np.sort(np.random.default_rng(0).permutation(len(rows))[:MOST_POINTS]).tolist()
    if len(kept) < len(rows):
        notes.append(f"Kept {MOST_POINTS:,} of the {len(rows):,} rows, chosen at random.")
    inputs, labels = [[xs[at], ys[at]] for at in kept], [labels[at] for at in kept]
    return LabelledPoints(inputs, labels, classes, header, chosen, [note for note in notes if note])
