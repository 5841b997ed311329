"""Rows of text cells, from separated text or from a workbook."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

from clevercsv import Detector
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from .decoding import ZIP, decode
from .table import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, UnreadableError, quoted

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
SNIFFED_LINES, SNIFFED_CHARACTERS = 80, 20_000
WIDEST_SHEET = 16_384  # A spreadsheet may pad each line with so many empty cells.
UNPACKED_BYTES = 100_000_000
SHARED_TEXT_BYTES = 1_000_000_000
FILLED_CELL = re.compile(rb"<(?:\w{1,9}:)?c\s[^<>]{0,200}?\br=.([A-Z]{1,9})(\d{1,12})[^<>]*(?<!/)>")

Row: TypeAlias = tuple[int, list[str]]  # the line on which it starts, and its cells


@dataclass(frozen=True)
class Source:
    rows: Iterator[Row]
    layout: str
    separator: str = ""
    notes: list[str] = field(default_factory=list)


def open_source(content: bytes) -> Source:
    return workbook(content) if content.startswith(ZIP) else separated(decode(content))


def separated(text: str) -> Source:
    if text.count("\n") > 3 * MOST_ROWS or text.count("\r") > 3 * MOST_ROWS:
        raise UnreadableError(f"The limit is {MOST_ROWS:,} rows. Keep fewer.")
    lines = io.StringIO(text.replace("\r\r\n", "\n"), newline=None).readlines()
    sample = "".join(islice(filter(str.strip, lines), SNIFFED_LINES))
    if not sample:
        raise UnreadableError("The file is empty. Save the table again.")
    if re.match(r'\s*(\{\s*"|\[\s*[\[{]|<[!?a-z]|%PDF)', sample) or re.search("[\1-\7]", sample):
        raise UnreadableError("This is not a table of rows and columns. Save it as CSV or xlsx.")
    if len(sample) > SNIFFED_CHARACTERS:
        sample = sample[:SNIFFED_CHARACTERS].rsplit("\n", 1)[0]
    sampled = sample.splitlines()
    least = max(min(2, len(sampled)), len(sampled) / 5)
    candidates = [each for each in SEPARATORS if sum(each in line for line in sampled) >= least]
    dialect = Detector().detect(sample, delimiters=candidates or ["\t"])
    if dialect is None:
        raise UnreadableError("It is unclear what separates the columns. Save it as CSV or xlsx.")
    separator = dialect.delimiter or ""
    if separator not in SEPARATORS:
        return Source(split(lines, "\0"), "Text in one column")
    return Source(split(lines, separator), f"Text separated by {SEPARATORS[separator]}", separator)


def split(lines: list[str], separator: str) -> Iterator[Row]:
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:  # A stray quote would swallow the rows below it.
                record = lines[start : reader.line_num]
                next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
            if len(cells) > WIDEST_SHEET:
                limit = f"the limit is {MOST_COLUMNS:,} columns"
                raise UnreadableError(f"Line {start + 1:,} has {len(cells):,} cells, and {limit}.")
            if cells and not cells[-1].strip(","):
                cells[-1] = ""  # A spreadsheet that expected commas pads each line with them.
            yield start + 1, cells
            start = reader.line_num
    except csv.Error:
        raise UnreadableError(
            f"Line {start + 1:,} has a quote that never closes, or a cell of over "
            f"{csv.field_size_limit():,} characters. Correct that line."
        ) from None


def require_modest(archive: zipfile.ZipFile) -> None:
    """A small workbook can unpack to gigabytes, and its sheets are held with every empty cell."""
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > UNPACKED_BYTES:
        raise UnreadableError(
            f"This workbook unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
            f"{UNPACKED_BYTES / 1e6:g} MB. Save the sheet as CSV."
        )
    if "xl/workbook.xml" not in archive.namelist():
        raise UnreadableError("This is an archive, but no xlsx workbook. Send a CSV or xlsx file.")
    longest_text = shared_cells = 0
    for member in archive.infolist():
        xml, height, letters = archive.read(member), 0, b""
        if member.filename.lower().endswith("sharedstrings.xml"):
            longest_text = max(map(len, xml.split(b"si>")))
        shared_cells += xml.count(b't="s"')
        for cell in FILLED_CELL.finditer(xml):
            height = max(height, int(cell[2]))
            if (len(cell[1]), cell[1]) > (len(letters), letters):
                letters = cell[1]
        width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        if height * width > MOST_CELLS:
            raise UnreadableError(
                f"A sheet reaches to column {letters.decode()} and row {height:,}, and the limit "
                f"is {MOST_CELLS:,} cells. Delete what lies outside the table."
            )
    if longest_text * shared_cells > SHARED_TEXT_BYTES:
        raise UnreadableError("This workbook holds too much text. Save the sheet as CSV.")


def spelled(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is no thousand.


def workbook(content: bytes) -> Source:
    """The largest sheet that is not hidden."""
    try:
        require_modest(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheet = max(sheets, key=lambda each: each.height * each.width, default=None)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError):
        raise UnreadableError("This workbook is damaged. Save it again, or as CSV.") from None
    if sheet is None or sheet.start is None:
        raise UnreadableError("The workbook is empty. Save the table again.")
    rows = enumerate(sheet.to_python(), start=sheet.start[0] + 1)
    others = ", ".join(quoted(name) for name in names[:10] if name != sheet.name)
    return Source(
        ((line, list(map(spelled, cells))) for line, cells in rows),
        f"Sheet {quoted(sheet.name)} of a workbook",
        notes=[f"Only the largest sheet was read, and not {others}."] if others else [],
    )
