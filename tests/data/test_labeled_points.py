import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.data.labeled_points import read
from mlp_lab.data.tables import UnreadableError

SPELLINGS = {
    "plain": "x,y,kind\n1.5,-20,cat\n1200.25,3,dog\n",
    "no header": "1.5, -20, cat\n1200.25, 3, dog",
    "semicolons and decimal commas": "x;y;kind\r\n1,5;-20;cat\r\n1.200,25;3;dog\r\n",
    "tabs and grouping": "x\ty\tkind\n1.5\t−20\tcat\n1,200.25\t3\tdog\n",
    "spaces": "  1,5   -20  cat\n1200,25  3  dog  \n",
    "quotes": '"x","y","kind"\n"1,5","-20","cat"\n"1 200,25","3","dog"\n',
    "title, BOM and empty rows": "\ufeffPets, 2024\n\nx,y,kind\n1.5,-20,cat\n,,\n1200.25,3,dog\n\n",
    "label first": "kind,x,y\ncat,1.5,-20\ndog,1200.25,3\n",
    "pandas index": ",x,y,kind\n0,1.5,-20,cat\n1,1200.25,3,dog\n",
    "R row numbers": "x y kind\n1 1.5 -20 cat\n2 1200.25 3 dog\n",
    "money and a total": "x,y,kind\n$1.50,(20),cat\n$1200.25,3,dog\nTotal,-17,\n",
    "markdown": "| x | y | kind |\n|---|---|---|\n| 1.5 | -20 | cat |\n| 1200.25 | 3 | dog |\n",
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_points(text):
    points = read(text.encode())
    assert points.inputs == [[1.5, -20], [1200.25, 3]]
    assert (points.labels, points.classes) == ([0, 1], ["cat", "dog"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_encodings(encoding):
    points = read("größe;y;art\n1;2;Bär\n3;4;Möwe\n5;6;bär\n".encode(encoding))
    assert (points.header[0], points.classes, points.labels) == (
        "größe",
        ["Bär", "Möwe"],
        [0, 1, 0],
    )


@pytest.mark.parametrize("classes", [["EU", "NA"], ["+", "-"], ["AS", "EU", "NA"]], ids=str)
def test_na_and_a_dash_can_be_classes(classes):
    rows = "".join(f"{at}.5,{at % 5},{label}\n" for at, label in enumerate(classes * 4))
    points = read(f"x,y,c\n{rows}".encode())
    assert (points.classes, len(points.labels)) == (classes, 4 * len(classes))
    assert "was read as a class" in points.notes[0]


def test_numeric_labels_keep_their_order():
    assert read(b"1,2,10\n3,4,-1\n5,6,2\n7,8,10.0\n").labels == [2, 0, 1, 2]


@pytest.mark.parametrize("header", ["area;rooms;price", "area;rooms;target"])
def test_a_label_of_many_numbers_is_a_target(header):
    rows = "".join(f"{50 + at};{1 + at % 4};{at + 1}.200,50 €\n" for at in range(20))
    points = read(f"{header}\n{rows}99;1;NA\n".encode())
    assert (points.chosen, points.labels, points.classes) == ([0, 1, 2], [], [])
    assert points.targets == [1000 * at + 1200.5 for at in range(20)]
    with pytest.raises(UnreadableError, match=r"Line 22: “soon” in \w+ is not a number"):
        read(f"{header}\n{rows}99;1;soon\n".encode())


def test_gaps_and_doubtful_marks_are_reported():
    points = read(b"x\ty\tc\n\t2\ta\n1,234\t2\ta\n3\t4\tb\n5\tNA\tb\n")
    assert points.inputs == [[1234, 2], [3, 4]]
    assert points.notes == [
        "In x, “1,234” was read as 1234. If it means 1.234, write it so.",
        "Left out 2 lines with a missing value, starting at line 2.",
    ]


def test_the_whole_file_settles_a_decimal_mark_and_a_second_table_stays_out():
    points = read(b"x\ty\tc\n1,234\t2,5\ta\n5,678\t4\tb\n\nx\ty\tc\n9\t9\ta\n")
    assert points.inputs == [[1.234, 2.5], [5.678, 4]]
    assert "second table starts at line 5" in points.notes[0]


def test_columns_can_be_chosen_and_long_tables_are_sampled():
    rows = "".join(f"{at},{at % 7},{at % 11},{at % 13},{'ab'[at % 2]}\n" for at in range(2500))
    content = f"id,p,q,r,kind\n{rows}".encode()
    assert read(content).chosen == [1, 2, 4]
    points = read(content, [0, 3, 4])
    assert len(points.inputs) == 2000
    assert all(y == x % 13 for x, y in points.inputs)
    assert "2,000 of the 2,500" in points.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x,y\n1,2\n3,4\n", "three columns"),
        (b"x,y,c\n1,2,\n3,4,\n", "c is empty"),
        (b"x,y,c\n1,2,a\n3,4,b\n5,6o,a\n", "Line 4: “6o” in y is not a number"),
        (b"x,y,c\n1,5,2,5,a\n3,5,4,5,b\n", "semicolons or tabs"),
        (b"1.5;2;a\n2,5;3;b\n3.5;1;a\n", "unlike the numbers around it"),
        (b"x,y,c\n1,2,a\n3,4,a\n", "needs 2 to 5 different values, and has 1"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content)


CELLS = st.sampled_from(["1", "2,5", "3.5", "", "a", "b", "NA", '"', "1e999", "Total", " "])


@given(st.lists(st.lists(CELLS, max_size=5), max_size=6), st.sampled_from(",;\t |"))
def test_any_table_is_read_or_refused(rows, separator):
    try:
        points = read("\n".join(separator.join(row) for row in rows).encode())
    except UnreadableError:
        return
    assert len(points.inputs) == len(points.targets or points.labels) >= 2
