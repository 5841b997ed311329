"""What calamine does not tell: the cost of loading a workbook, and how its cells are shown."""

import re
import zipfile
from collections import defaultdict
from xml.etree import ElementTree
from xml.parsers import expat

from mlp_lab.progress import Progress, Running

from .table import MOST_CELLS, MOST_ROWS, UnreadableError

UNPACKED_BYTES = 100_000_000
# A workbook may unpack to 100 times its size, and a sheet may span 100 cells for each value.
MOST_GROWTH, SMALL = 100, 1_000_000


def require_modest_size(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    unpacked = sum(each.file_size for each in members)
    limit = min(UNPACKED_BYTES, SMALL + MOST_GROWTH * sum(each.compress_size for each in members))
    if unpacked > limit:
        raise UnreadableError(
            f"This workbook unpacks to {unpacked / 1e6:,.0f} MB, and the limit for its size is "
            f"{limit / 1e6:.0f} MB. Save the sheet as CSV."
        )
    if "xl/workbook.xml" not in archive.namelist():
        raise UnreadableError("This is an archive, but no xlsx workbook. Send a CSV or xlsx file.")
    texts = (archive.read(each) for each in members if "sharedstrings" in each.filename.lower())
    longest_text = max((len(text) for xml in texts for text in xml.split(b"si>")), default=0)
    uses = sum(archive.read(each).count(b't="s"') for each in members)
    if longest_text * uses > 10 * limit:  # Each use of a shared text becomes a copy.
        raise UnreadableError("This workbook holds too much text. Save the sheet as CSV.")


def elements(archive: zipfile.ZipFile, path: str, query: str) -> list[dict[str, str]]:
    """The attributes of each element that is found, without their namespaces."""
    xml = archive.read(path) if path in archive.namelist() else b"<none/>"
    found = ElementTree.fromstring(xml).iterfind(query)
    return [{key.rpartition("}")[2]: value for key, value in each.items()} for each in found]


def visible_sheets(archive: zipfile.ZipFile) -> dict[str, str]:
    """The path of each, by its name."""
    paths = {
        link["Id"]: "xl/" + link["Target"].removeprefix("/").removeprefix("xl/")
        for link in elements(archive, "xl/_rels/workbook.xml.rels", "*")
        if link["Type"].endswith("/worksheet")
    }
    return {
        sheet["name"]: paths[sheet["id"]]
        for sheet in elements(archive, "xl/workbook.xml", "{*}sheets/*")
        if sheet["id"] in paths and sheet.get("state", "visible") == "visible"
    }


def number_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """The styles that change what a number means, by number: `%`, or zeros as in `00000`."""
    formats = {"9": "%", "10": "%"}  # These two are built in.
    for each in elements(archive, "xl/styles.xml", "{*}numFmts/*"):
        code = re.sub(r'"[^"]*"|[\\_*].', "", each["formatCode"])  # Literal text scales nothing.
        formats[each["numFmtId"]] = (
            "%" if "%" in code else code * bool(re.fullmatch("0{,20}", code))
        )
    styles = elements(archive, "xl/styles.xml", "{*}cellXfs/*")
    return {str(at): formats.get(each.get("numFmtId", ""), "") for at, each in enumerate(styles)}


class SheetScan:
    """One pass over a sheet. Rows and columns count from 0, and lines from 1."""

    def __init__(self, styles: dict[str, str]) -> None:
        self.styles = styles
        self.formats: defaultdict[int, dict[int, str]] = defaultdict(dict)  # by row and column
        self.hidden_rows: list[int] = []
        self.row = self.column = -1
        self.height = self.width = self.values = 0

    def read(self, xml: bytes) -> Running[None]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self.visit
        for start in range(0, len(xml), SMALL):
            parser.Parse(xml[start : start + SMALL])
            yield Progress()
        # calamine holds every cell of the rectangle around the values, empty or not.
        most = min(MOST_CELLS, SMALL // 10 + MOST_GROWTH * self.values)
        if self.height > MOST_ROWS or self.height * self.width > most:
            raise UnreadableError(
                f"The sheet reaches to row {self.height:,} and column {self.width:,}, which is too "
                "far for so few values. Delete what lies outside the table."
            )

    def visit(self, tag: str, attributes: dict[str, str]) -> None:
        """A row or a cell without an address follows the one before it."""
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.column += 1
            if address := attributes.get("r"):
                letters = address.rstrip("0123456789")
                self.row, self.column = int(address[len(letters) :]) - 1, -1
                for letter in letters[:9].upper():
                    self.column = 26 * (self.column + 1) + ord(letter) - ord("A")
            if number_format := self.styles.get(attributes.get("s", "0")):
                self.formats[self.row][self.column] = number_format
        elif tag in ("v", "is"):
            self.values += 1
            self.height = max(self.height, self.row + 1)
            self.width = max(self.width, self.column + 1)
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
            if attributes.get("hidden") in ("1", "true"):
                self.hidden_rows.append(self.row + 1)
