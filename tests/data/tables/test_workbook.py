"""A workbook means what the CSV file saved from it means, and a small file stays cheap."""

import io
import subprocess
import sys
import zipfile

import pytest

from mlp_lab.data.tables import Corrections, UnreadableError, read_table

STYLES = {"date": 14, "percent": 164, "duration": 46, "zip": 165, "literal": 166}
FORMATS = {164: "0.0%", 165: "00000", 166: "0&quot;%&quot;"}


def sheet(rows, hidden=(), merged=()):
    """A cell is text, a number, None, or a number with the name of its style."""

    def cell(address, value):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
        value, style = value if isinstance(value, tuple) else (value, None)
        number = [None, *STYLES].index(style)
        return "" if value is None else f'<c r="{address}" s="{number}"><v>{value}</v></c>'

    body = "".join(
        f'<row r="{line}" hidden="{int(line in hidden)}">'
        + "".join(cell(f"{chr(65 + at)}{line}", value) for at, value in enumerate(row))
        + "</row>"
        for line, row in enumerate(rows, start=1)
    )
    merges = "".join(f'<mergeCell ref="{each}"/>' for each in merged)
    return f"<sheetData>{body}</sheetData><mergeCells>{merges}</mergeCells>"


def workbook(**sheets):
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationship Id="{}" Type="{}/{}" Target="{}"/>'.format
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(link(name, kind, "worksheet", f"worksheets/{name}.xml") for name in sheets)
    root = link("book", kind, "officeDocument", "xl/workbook.xml")
    formats = "".join(f'<numFmt numFmtId="{id}" formatCode="{FORMATS[id]}"/>' for id in FORMATS)
    styles = "".join(f'<xf numFmtId="{id}"/>' for id in (0, *STYLES.values()))
    files = {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": f"<styleSheet><numFmts>{formats}</numFmts>"
        f"<cellXfs>{styles}</cellXfs></styleSheet>",
    }
    files |= {
        f"xl/worksheets/{n}.xml": f"<worksheet>{xml}</worksheet>" for n, xml in sheets.items()
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in files.items():
            archive.writestr(name, xml)
    return content.getvalue()


@pytest.mark.parametrize(
    ("style", "stored", "saved", "expected"),
    [
        ("percent", [0.029, 0.01234], ["2.9%", "1.234%"], [2.9, 1.234]),
        ("literal", [3, 5], ["3%", "5%"], [3, 5]),
        ("duration", [1.5, 1 / 24], ["36:00:00", "1:00:00"], [129_600, 3600]),
        ("zip", [2134, 10001], ["02134", "10001"], ["02134", "10001"]),
        ("date", [45292, 45323], ["2024-01-01", "2024-02-01"], None),
        (None, [1.234, 2.345], ["1.234", "2.345"], [1.234, 2.345]),
    ],
)
def test_the_same_values_mean_the_same_in_either_format(style, stored, saved, expected):
    xlsx = workbook(Data=sheet([["x", "y"], [(stored[0], style), 5], [(stored[1], style), 3]]))
    text = "x,y\n{},5\n{},3\n".format(*saved).encode()
    expected = expected or list(read_table(text).frame["x"])
    for first, second in (xlsx, text), (text, xlsx):
        table = read_table(first)
        assert list(table.frame["x"]) == list(read_table(second, like=table).frame["x"]) == expected


def test_the_fullest_sheet_is_read_unless_another_is_chosen():
    data = sheet(
        [[], [None, "Sales"], [], [None, "a", "b"], [None, 1.234, "2,5"], [None, 2.345, "3,5"]]
    )
    content = workbook(Small=sheet([["c"], [7]]), Data=data)
    table = read_table(content)
    assert table.frame.to_dict("list") == {"a": [1.234, 2.345], "b": [2.5, 3.5]}
    assert (list(table.lines), table.report.sheets) == ([5, 6], ["Small", "Data"])
    assert "Only “Data” was read" in table.report.notes[0]
    assert list(read_table(content, Corrections(sheet="Small")).frame) == ["c"]
    assert read_table(content, Corrections(sheet="Other"), like=table).report.sheet == "Data"
    with pytest.raises(UnreadableError, match="no sheet “Other”, only “Small”, “Data”"):
        read_table(content, Corrections(sheet="Other"))


def test_merged_labels_fill_their_rows_and_hidden_rows_are_mentioned():
    rows = [["region", "x"], ["north", 4], [None, 2], [None, 7], ["south", 1], [None, 9]]
    table = read_table(workbook(Data=sheet(rows, hidden=[3], merged=["A2:A4"])))
    assert list(table.text["region"]) == ["north", "north", "north", "south", ""]
    assert "1 hidden row too, from line 3" in table.report.notes[0]


def test_a_heading_may_be_merged_down_or_across():
    rows = [
        ["town", "Ask", None, "Bid"],
        [None, "low", "high", "low"],
        ["a", 1, 2, 3],
        ["b", 4, 6, 5],
    ]
    table = read_table(workbook(Data=sheet(rows, merged=["A1:A2", "B1:C1"])))
    assert list(table.frame) == ["town", "Ask low", "Ask high", "Bid low"]


def test_without_calamine_a_workbook_is_refused_and_text_is_read(monkeypatch):
    monkeypatch.delitem(sys.modules, "mlp_lab.data.tables.workbook", raising=False)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(UnreadableError, match="python_calamine is missing"):
        read_table(workbook(Data=sheet([["x"], [1]])))
    assert read_table(b"x\n1").report.rows == 1


CORNER = '<sheetData><row><c><v>1</v></c></row><row r="{}">{}</row></sheetData>'.format
FAR = CORNER(1048576, '<c r="N1048576"><v>1</v></c>')
COSTLY = {
    "a far cell": (lambda: workbook(A=FAR), "row 1,048,576 and column 14"),
    "no addresses": (
        lambda: workbook(A=CORNER(900_000, "<c/>" * 80 + "<c><v>1</v></c>")),
        "too far",
    ),
    "many sheets": (lambda: workbook(**{f"S{at}": FAR for at in range(100)}), "too far"),
    "empty cells": (lambda: workbook(A=CORNER(2, "<c/>" * 5_000_000)), "unpacks to 20 MB"),
    "one long line": (lambda: b"1," * 24_500_000, "Line 1 has 49,000,000 characters"),
}
CAPPED = """
import resource, sys
import mlp_lab.data.tables.reading, python_calamine, chardet, psutil
from mlp_lab.data.tables import read_table
me = psutil.Process()
memory, seconds = me.memory_info().vms + 400_000_000, round(me.cpu_times().user) + 3
resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
read_table(sys.stdin.buffer.read())
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory.")
@pytest.mark.parametrize(("content", "cause"), COSTLY.values(), ids=COSTLY)
def test_a_costly_file_is_refused_under_a_cap_on_memory_and_time(content, cause):
    done = subprocess.run([sys.executable, "-c", CAPPED], input=content(), capture_output=True)
    assert cause in done.stderr.decode()
