"""Finding the table in a file: encodings, separators, and all that surrounds it."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlp_lab.data.tables import Corrections, UnreadableError, read_table, table_cells

HEADER = "town,size,price\n"
BODY = "Köln,1.5,1200\nGenève,2.25,-30\nKöln,4,7\nMalmö,8.5,55\n"
PLAIN = HEADER + BODY
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")
EXPECTED = {
    "town": ["Köln", "Genève", "Köln", "Malmö"],
    "size": [1.5, 2.25, 4, 8.5],
    "price": [1200, -30, 7, 55],
}
SPELLINGS = {
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "doubled line ends": PLAIN.replace("\n", "\r\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.strip(),
    "accents apart": PLAIN.replace("ö", "o\u0308"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "spaces": PLAIN.replace(",", "   "),
    "spaces and tabs": PLAIN.replace(",", "\t", 5).replace(",", "  "),
    "padding": PLAIN.replace(",", " , "),
    "semicolons and decimal commas": EUROPEAN,
    "padded with commas": EUROPEAN.replace("\n", ";;,,\n"),
    "quoted": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "empty columns": "," + PLAIN.replace("\n", ",,\n,")[:-1],
}
SURROUNDINGS = {
    "title": ("Prices in 2024\n\n" + PLAIN, "starts at line 3"),
    "padded title": ("Prices,,\n,,\n" + PLAIN, "“Prices”"),
    "export details": ("Source,Office\nExported,2024-01-31\n" + PLAIN, "starts at line 3"),
    "a title as wide": ("Sizes, prices, towns\n\n" + PLAIN, "starts at line 3"),
    "a line for Excel": ("sep=;\n" + EUROPEAN, "starts at line 2"),
    "group names": (",Flat,Money\n" + PLAIN, "Lines 1 to 2"),
    "units": (HEADER + ",m²,EUR\n" + BODY, "Lines 1 to 2"),
    "dashes for units": (HEADER + ",-,-\n" + BODY, "Lines 1 to 2"),
    "empty rows": (PLAIN.replace("Malmö", " \n,,\nMalmö") + ",,\n", "2 empty rows"),
    "footer": (PLAIN + "\nCopyright the office\n", "line 7: “Copyright the office”"),
    "total": (PLAIN + "Total,16.25,1232\n", "Line 6, “Total”"),
    "header again": (PLAIN.replace("Malmö", HEADER + "Malmö"), "1 repeat of the header"),
    "second table": (PLAIN + "\nBy year\n" + PLAIN, "“By year”, starts at line 8"),
    "another table": (PLAIN + "\nland,area,people\nPeru,1,2\n", "second table starts at line 7"),
    "mean": (PLAIN + "Average,4.06,308\n", "Line 6, “Average”"),
    "code fence": (f"```csv\n{PLAIN}```\n", "line 7"),
}


def values(table):
    return table.frame.to_dict("list")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_encodings(encoding):
    assert values(read_table(PLAIN.encode(encoding))) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "header", "towns"),
    [
        ("cp1252", "Stadt;Größe", ["Köln", "München"]),
        ("cp1251", "город;площадь", ["Москва", "Казань"]),
        ("cp1250", "miasto;powierzchnia", ["Łódź", "Gdańsk"]),
        ("cp1254", "şehir;büyüklük", ["İstanbul", "Çanakkale", "Muğla", "Şanlıurfa", "Aydın"]),
        ("gb18030", "城市;面积", ["北京", "上海"]),
    ],
)
def test_a_code_page_is_found_and_named(encoding, header, towns):
    text = header + "".join(f"\n{town};{7 * at}" for at, town in enumerate(towns * 10))
    table = read_table(text.encode(encoding))
    assert (list(table.frame), table.report.encoding) == (header.split(";"), encoding)
    assert list(table.frame.iloc[:, 0]) == towns * 10
    assert "not Unicode" in table.report.notes[0]


@pytest.mark.parametrize(
    ("encoding", "header"),
    [("cp1252", "Länge;Höhe;Gewicht"), ("cp1252", "año;región;precio"), ("cp1251", "рост;b;y")],
)
def test_accents_in_the_header_alone_settle_the_code_page(encoding, header):
    text = header + "".join(f"\r\n{at},25;{7 * at};{at % 9}" for at in range(60))
    assert list(read_table(text.encode(encoding)).frame) == header.split(";")


@pytest.mark.parametrize("code_page", ["auto", "cp1250", "cp1251", "cp1252"])
@pytest.mark.parametrize("amount", ["£{}", "{} £", "¥{}", "€{}"])
def test_amounts_are_numbers_whichever_code_page_is_taken(amount, code_page):
    prices = [1200, 950, 2300]
    text = "name,price\n" + "".join(f"a,{amount.format(price)}\n" for price in prices)
    table = read_table(text.encode("cp1252"), Corrections(encoding=code_page))
    assert list(table.frame["price"]) == prices
    assert table.column("price").unit == amount.strip("{} ")


def test_a_chosen_code_page_holds_for_a_second_file_unless_that_is_unicode():
    chosen = Corrections(encoding="mac-roman")
    first = read_table(PLAIN.encode("mac-roman"), chosen)
    assert (values(first), first.report.encoding) == (EXPECTED, "mac-roman")
    assert values(read_table(PLAIN.encode("mac-roman"), like=first)) == EXPECTED
    assert values(read_table(PLAIN.encode(), chosen, first)) == EXPECTED


@pytest.mark.parametrize("word", ["é", "Ñu", "5 €", "µm²", "Дом", "東京", "ß", "✅", "a×b", "Ærø"])
def test_a_few_lines_of_utf8_are_enough(word):
    assert read_table(f"a,b\n{word},1\nx,2\n".encode()).frame["a"][0] == word


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_table(text):
    table = read_table(text.encode())
    assert (values(table), table.report.notes) == (EXPECTED, [])


@pytest.mark.parametrize(("text", "note"), SURROUNDINGS.values(), ids=SURROUNDINGS)
def test_what_surrounds_the_table_is_left_out_and_reported(text, note):
    table = read_table(text.encode())
    assert values(table) == EXPECTED
    assert note in " ".join(table.report.notes)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Price,Close,Open\nTicker,X,X\nDate,,\n2024-01-02,1.5,2\n", ["Date", "Close", "Open"]),
        (
            "Field,Ask,,Bid\nTicker,X,Y,X\nDate,,,\n2024-01-02,1,2,3\n",
            ["Date", "Ask X", "Ask Y", "Bid X"],
        ),
        ("land,2019,2020\nPeru,5,9\nChad,3,1\n", ["land", "2019", "2020"]),
        ("a,a,,a\n1,2,3,4\n", ["a", "a (2)", "column 3", "a (3)"]),
        ("x,y\n1,5.5,a\n2,6.5,b\n", ["column 1", "x", "y"]),
        ("5.1,3.5,setosa\n4.9,3,setosa\n", ["column 1", "column 2", "column 3"]),
        ("0,1,a\n5,3,b\n4,4,a\n", ["column 1", "column 2", "column 3"]),
        ("Adj Close\n1.5\n2.5\n", ["Adj Close"]),
        ("color,shape\nred,round\nblue,flat\n", ["color", "shape"]),
    ],
)
def test_column_names(text, names):
    assert list(read_table(text.encode()).frame) == names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("price\n1,5\n2,25\n", {"price": [1.5, 2.25]}),
        ("Flats\n\nAdj Close\n1.200,50 €\nNA\n3\n", {"Adj Close": [1200.5, 3]}),
        ("price\n1 200\n2 300\n", {"price": [1200, 2300]}),
        ("town\nNew York\nSan Jose\n", {"town": ["New York", "San Jose"]}),
        ("1,5\n2,25\n3\n", {"column 1": [1.5, 2.25, 3]}),
        ("x,y\n1,5\n2,25\n", {"x": [1, 2], "y": [5, 25]}),
        ("1,5 -20\n2,25 3\n", {"column 1": [1.5, 2.25], "column 2": [-20, 3]}),
    ],
)
def test_a_separator_inside_values_splits_nothing(text, expected):
    assert read_table(text.encode()).frame.dropna().to_dict("list") == expected


def test_numbers_that_are_taken_for_names_are_mentioned():
    assert "read as names" in read_table(b"0,1,2\n5,3,0\n4,4,1\n").report.notes[0]


def test_bare_pairs_are_split_and_the_doubt_is_said():
    table = read_table(b"1,5\n2,25\n")
    assert values(table) == {"column 1": [1, 2], "column 2": [5, 25]}
    assert "If each is a single value" in table.report.notes[0]


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("between", ["\n", ",\n", "\nLater\n", "\n\nLater\n\n"])
def test_a_short_first_table_is_kept_apart_from_a_second_with_its_header(rows, between):
    table = read_table(("a,b\n" + "1.5,2\n" * rows + between + "a,b\n" + "7,8\n" * 9).encode())
    assert table.text["a"].tolist() == ["1.5"] * rows
    assert "second table" in table.report.notes[0]


def test_a_title_with_a_cell_beside_it_is_no_row():
    months = "".join(f"2024{month:02},{month % 2},a\n" for month in range(1, 13))
    table = read_table(f"month,x,note\n{months}\nYears,,c\nmonth,x,note\n2024,3,d\n".encode())
    assert values(table)["x"] == [1, 0] * 6


def test_odd_rows_are_kept_and_know_their_line():
    table = read_table(
        b'grade,note,x\ngood,"a,\nb",unknown\ngood,c,2\nbad,d\naverage,e,3\naverage,f,4\n'
    )
    assert list(table.lines) == [2, 4, 5, 6, 7]
    assert table.text["note"][0] == "a,\nb"
    assert "Too few cells in 1 row, from line 5" in table.report.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"My points\n1 2 a\n3 4 b\n5 6 a\n", "If line 1 is a title"),
        (b" \n", "empty"),
        ((PLAIN + "\n" * 20_000 + BODY).encode(), "Lines 6 to 20,005 hold no data"),
        (HEADER.encode(), "no row of data"),
        ((PLAIN + "Bonn,1,5,9\n").encode(), "Line 6 has 4 cells"),
        (PLAIN.replace("Gen", '"Gen').encode(), "Line 3 has a quote that never closes"),
        (b'[{"a": 1}]', "not a table"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"\xd0\xcf\x11\xe0", "Save it as CSV"),
        (b"PK\x03\x04", "damaged"),
        (b"a," * 2001 + b"\n" + b"1," * 2001, "2,001 columns, and the limit is 2,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_table(content)


def test_rows_are_limited_by_the_cells_that_they_hold(monkeypatch):
    monkeypatch.setattr(table_cells, "MOST_CELLS", 11)
    with pytest.raises(UnreadableError, match="With 3 columns the limit is 3 rows"):
        read_table(PLAIN.encode())


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("note", ["Smith, J", "shop 12", "a;b;c", "18 to 25", "12, High St", "a|b"])
def test_text_with_other_separators_is_read_as_the_csv_module_wrote_it(separator, note):
    rows = [
        ['say "hi"', "C:\\", 'a\\"b'],
        *([note, str(at), "2024-01-31 10:00"] for at in range(9)),
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    table = read_table(text.getvalue().encode())
    assert [list(table.text), *table.text.to_numpy().tolist()] == rows


def test_spaces_and_tabs_line_up_columns_with_quoted_names():
    rows = "".join(f'2{at}.0   4  7{at}\t"make {at}"\n' for at in range(5))
    table = read_table(f"mpg\tdoors year\tname\n{rows}".encode())
    assert table.text.iloc[1].to_dict() == {
        "mpg": "21.0",
        "doors": "4",
        "year": "71",
        "name": "make 1",
    }


HOUSES = [f"H{at},{40 + at * at},{'ab'[at % 2]},{at % 5}" for at in range(12)]
ODD_ROWS = ["H99,not measured,a,on request", "H99,,,", "H99", ",,b,", "H99,unknown,a,unknown"]


def houses(rows, like=None):
    return read_table("\n".join(["id,area,kind,rooms", *rows]).encode(), like=like)


@pytest.mark.parametrize("row", ODD_ROWS)
@pytest.mark.parametrize("at", [0, 1, 6, 12])
@pytest.mark.parametrize("before", [[], [""]], ids=["", "after an empty line"])
def test_a_sparse_or_wordy_row_is_data(row, at, before):
    table = houses([*HOUSES[:at], *before, row, *HOUSES[at:]])
    assert (list(table.frame), table.report.rows) == (["id", "area", "kind", "rooms"], 13)
    assert table.frame["area"].isna().tolist() == [each == at for each in range(13)]


@pytest.mark.parametrize(
    "row", [*ODD_ROWS, "Average,5,a,1", "Total,5,a,1", "Bob,,,", "x,big,c,few"]
)
@pytest.mark.parametrize("at", [0, 1, 3])
def test_a_second_file_keeps_every_row(row, at):
    rows = [*HOUSES[:at], row, *HOUSES[at:3], ",,,", "", HOUSES[4]][: 7 if at < 3 else 4]
    table = houses([*rows, ",,,", ""], like=houses(HOUSES))
    assert list(table.text["id"]) == [each.split(",")[0] for each in rows]
    assert list(table.lines) == list(range(2, len(rows) + 2))


def test_a_wordy_first_row_is_no_part_of_the_header():
    table = read_table(b"name,b,c\nAnn,not measured,on request\nBob,2,3\nCy,5,6\nDi,1,2\n")
    assert list(table.text["name"]) == ["Ann", "Bob", "Cy", "Di"]


def test_double_spacing_adds_no_rows_to_a_second_file():
    assert houses([f"\n{row}" for row in HOUSES], like=houses(HOUSES)).report.rows == 12


def test_a_last_row_of_the_category_average_is_data():
    assert read_table((PLAIN + "Average,9,40\n").encode()).report.rows == 5


CELLS = ["1", "0", "2,5", "1.234", "-999", "", " ", "a", "None", "NA", '"', "1e999", "Total", "-"]
CELLS += ["date", "id", "01/02/2024", "31/02/24", "192607", "12:30", "0000-01-01", "$", "# x", "²"]


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=8), st.sampled_from(",;\t |")
)
def test_any_text_is_read_or_refused(rows, separator):
    try:
        table = read_table("\n".join(separator.join(row) for row in rows).encode())
    except UnreadableError:
        return
    assert table.frame.shape == table.text.shape == (table.report.rows, len(table.report.columns))
    assert table.report.rows >= 1


def test_a_wide_table_is_split_wherever_its_sample_ends():
    row = ",".join(["1234.5"] * 100)
    for padding in range(95, 104):  # For some, the sample ends inside a line's first cell.
        header = ",".join(f"c{place:05}" for place in range(100)) + "x" * padding
        table = read_table("\n".join([header, *[row] * 60]).encode())
        assert table.frame.shape == (60, 100)
