"""Two columns of numbers and a label, read from text that someone pasted or saved."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .tables.cells import OTHER_MARK, is_missing, is_number, is_summary, number
from .tables.decoding import decode
from .tables.table import DecimalMark, UnreadableError

MOST_POINTS, MOST_CLASSES = 2000, 5
LABEL_NAME = re.compile("label|class|target|species|category|group", re.IGNORECASE)
ID_NAME = re.compile(r"\b(id|index|number)$", re.IGNORECASE)
DECORATION = re.compile(r"# |```|[-=:]*$")  # a comment, a fence, a rule or nothing

Row = tuple[int, list[str]]  # a line's number, and its cells


@dataclass(frozen=True)
class LabelledPoints:
    inputs: list[list[float]]
    labels: list[int]
    classes: list[str]
    header: list[str]
    chosen: list[int]  # the columns of x, y and the label
    notes: list[str]


def is_data(cells: list[str]) -> bool:
    return len(cells) >= 3 and sum(map(is_number, cells)) >= 2


def split(text: str, separator: str) -> list[Row]:
    if separator == " ":
        text = re.sub(r"(?m)[ \t]+$", "", text).replace("\t", " ")
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error:
        raise UnreadableError(f"Line {reader.line_num} has a quote that never closes.") from None
    return [(line, cells) for line, cells in rows if not DECORATION.match("".join(cells))]


def separator_of(text: str) -> str:
    fits = {each: sum(is_data(cells) for _, cells in split(text, each)) for each in "\t;|, "}
    # Decimal commas split into numbers too, so a comma must clearly beat the others.
    return next(each for each, fit in fits.items() if fit >= 0.6 * max(fits.values()))


def table(rows: list[Row], separator: str) -> tuple[list[str], list[Row]]:
    """The header and the rows below it, all of one width. Titles above it are passed over."""
    data = [at for at, (_, cells) in enumerate(rows[:200]) if is_data(cells)]
    if not data:
        raise UnreadableError(
            "No line has two numbers and a label. Give three columns, such as 1.5, 20, yes."
        )
    width, first = Counter(len(rows[at][1]) for at in data).most_common(1)[0][0], data[0]
    while first and len(rows[first - 1][1]) == width and any(map(is_number, rows[first - 1][1])):
        first -= 1  # A first row with a gap or a slip in it is still data.
    above = [cells for _, cells in rows[:first] if len(cells) >= 3]
    names = max(above, key=lambda cells: sum(not is_missing(c) for c in cells), default=[])
    body = [(line, cells) for line, cells in rows[first:] if cells != names]
    is_numbered = [cells[0] for _, cells in body] == [str(at + 1) for at in range(len(body))]
    if len(names) == width - 1 and separator != "," and is_numbered and body[0][1][-1]:
        names = ["", *names]  # R writes no name above its row numbers.
    width = len(names) or width
    for line, cells in body:
        if any(cells[width:]):
            raise UnreadableError(
                f"Line {line} has {len(cells)} cells where {width} are expected. "
                "If its numbers have commas in them, separate the columns with semicolons or tabs."
            )
    names, *padded = ([*cells, *[""] * width] for cells in [names, *(cells for _, cells in body)])
    while width > 3 and not any(cells[width - 1] for cells in [names, *padded]):
        width -= 1
    header = [name[:80] or f"column {at + 1}" for at, name in enumerate(names[:width])]
    return header, [(line, cells[:width]) for (line, _), cells in zip(body, padded, strict=True)]


def choose(header: list[str], rows: list[Row]) -> list[int]:
    """The label is a column with few values. The first two of numbers are x and y."""
    columns = [[cells[at] for _, cells in rows] for at in range(len(header))]
    filled = [[cell for cell in column if not is_missing(cell)] for column in columns]
    used = [at for at, cells in enumerate(filled) if cells]
    if len(used) < 3:
        empty = next(name for at, name in enumerate(header) if at not in used)
        raise UnreadableError(f"Three columns are needed, and {empty} is empty.")
    numeric = [at for at in used if np.mean([is_number(c) for c in filled[at][:200]]) > 0.5]

    def promise(at: int) -> tuple[bool, ...]:
        is_few = 2 <= len({cell.lower() for cell in filled[at]}) <= MOST_CLASSES
        is_named = bool(LABEL_NAME.fullmatch(header[at]))
        return is_few, is_named, len(filled[at]) > 0.9 * len(rows), at not in numeric

    label = max(reversed(used), key=promise)
    if len(numeric) == 2 and label in numeric:
        label = max(reversed([at for at in used if at not in numeric]), key=promise)
    numeric = [at for at in numeric if at != label]
    if len(numeric) < 2:
        raise UnreadableError("Two columns of numbers are needed besides the label.")
    counters = [[str(start + row) for row in range(len(rows))] for start in (0, 1)]
    measured = [at for at in numeric if not (columns[at] in counters or ID_NAME.search(header[at]))]
    return [*(measured if len(measured) >= 2 else numeric)[:2], label]


def numbers(name: str, cells: list[tuple[int, str]], separator: str) -> tuple[list[float], str]:
    """A column's values, all with one decimal mark, and a note if the mark was in doubt."""
    readings = {mark: [number(cell, mark) for _, cell in cells] for mark in OTHER_MARK}
    usual: DecimalMark = "comma" if separator == ";" else "point"
    other = OTHER_MARK[usual]
    mark = min(usual, other, key=lambda each: readings[each].count(None))
    values = []
    for (line, cell), value in zip(cells, readings[mark], strict=True):
        if value is None or abs(value) > 1e29:
            fault = "is not a number" if not is_number(cell) else "is unlike the numbers around it"
            raise UnreadableError(f"Line {line}: “{cell[:40]}” in {name} {fault}. Correct it.")
        values.append(value)
    if mark == usual and None not in readings[other] and readings[other] != values:
        at = next(at for at, value in enumerate(values) if value != readings[other][at])
        if separator != "," and (mark == "comma" or "," in cells[at][1]):
            return values, f"In {name}, “{cells[at][1]}” was read as {values[at]:g}."
    return values, ""


def classes_of(name: str, cells: list[str]) -> tuple[list[int], list[str]]:
    """Labels that differ only in case, or as 1 and 1.0 do, are one class."""
    keys: list[tuple[float, str]] = []
    for cell in cells:
        value = number(cell.replace(",", "."), "point")
        keys.append((math.inf, cell.casefold().rstrip(".")) if value is None else (value, ""))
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
    text = unicodedata.normalize("NFKC", decode(content))
    separator = separator_of(text[:20_000])
    header, rows = table(split(text, separator), separator)
    totals = [line for line, cells in rows[-2:] if is_summary(cells[0])]
    rows = [row for row in rows if row[0] not in totals] or rows
    chosen = list(wanted or choose(header, rows))
    if max(chosen) >= len(header):
        raise UnreadableError(f"There are only {len(header)} columns, counted from 0.")
    gaps = {line for line, cells in rows if any(is_missing(cells[at]) for at in chosen)}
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
