"""The kit's drop zone and column table, and what a figure does while it holds a file."""

import json
import subprocess
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

NAME = """it's "my"; table.csv"""
MARKUP = "<img src=x onerror=alert(1)>"
ROWS = (
    f"0{n % 9 + 1}/02/2024;{-999 if n < 3 else n % 11},0;{n % 5};{n * n % 17}\n" for n in range(40)
)
TABLE = f"day;heat;{MARKUP};y\n{''.join(ROWS)}"
DROP = """(zone, [content, name]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([content ?? new Uint8Array(51e6)], name));
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def drop(own, content=TABLE, name=NAME):
    own.root.locator(".drop-zone[data-field=file]").evaluate(DROP, [content, name])
    return own.ready()


def test_a_dropped_file_is_explained_and_can_be_corrected(page, figure, audit):
    own = drop(figure("own-table"))
    table = own.root.locator(".column-table")
    expect(table).to_contain_text("40 rows, 4 columns")
    expect(table).to_contain_text(MARKUP)
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
    audit()
    heat = table.get_by_role("row").filter(has_text="heat")
    expect(heat).to_contain_text("3 gaps")
    own.click("Undo")
    expect(heat).to_contain_text("no gaps")
    own.choose("Read heat as", "category")
    expect(heat).to_contain_text("your choice")
    expect(table).to_contain_text("could have the day or the month first")
    own.click("January 2")
    expect(table).not_to_contain_text("could have the day or the month first")


def test_the_link_leaves_the_file_out_and_the_command_sends_it(figure, page, tmp_path):
    own = drop(figure("own-table")).choose("Read heat as", "ignored")
    own.click("Copy link")
    expect(own.root.locator(".said")).to_contain_text("not your file")
    link = page.evaluate("navigator.clipboard.readText()")
    assert "heat" not in link + page.url
    assert "file" not in link + page.url

    (tmp_path / NAME).write_text(TABLE)
    command = own.click("API").root.locator(".panel code").inner_text()
    reply = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(reply.stdout)["columns"][1]["kind"] == "ignored"

    page.goto("/join")  # Going to the address that is already open would be a reload.
    page.goto(link)
    expect(figure("own-table", open=False).root).to_contain_text("Drop your table here")


def test_too_large_a_file_is_never_sent(figure):
    own = drop(figure("own-table"), None, "large.csv")
    expect(own.root.get_by_role("alert")).to_contain_text("the limit is 50 MB")


def test_markup_in_a_file_stays_text_in_the_code_and_the_saved_picture(page, figure):
    own = drop(figure("own-table", "folds=2&networks=1"), name=f"{MARKUP}.csv")
    for panel in ("PyTorch", "API"):
        expect(own.click(panel).root.locator("pre")).to_contain_text(MARKUP)
        expect(own.root.locator("img")).to_have_count(0)
    with page.expect_download() as saved:
        own.click("Share").click("Save SVG")
    picture = ElementTree.parse(saved.value.path()).getroot()
    assert MARKUP in " ".join(picture.itertext())
    assert picture.find(".//{*}img") is None


def test_the_script_of_an_upload_comes_with_its_data(page, figure, allowed_errors):
    own = drop(figure("own-table", "folds=2&networks=1")).click("PyTorch")
    button = own.root.locator(".panel").get_by_role("button", name="Data")
    allowed_errors.append("422")
    button.click()
    expect(own.root.locator(".panel [role=status]")).to_contain_text("Name the column to predict")
    own.choose("Column to predict", "y")
    expect(own.root.locator("pre")).to_contain_text("'y'")
    with page.expect_download() as saved:
        button.click()
    expect(own.root.locator("pre")).to_contain_text(saved.value.suggested_filename)
    with np.load(saved.value.path()) as data:
        assert data["folds"] == 2


def choose_file(own, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    own.root.locator(".drop-zone[data-field=file] input").set_input_files(file)
    return own.ready().root.locator(".column-table")


def test_a_code_page_and_a_marker_can_be_corrected(figure):
    own = figure("own-table")
    rows = "".join(f"{n * n % 17};{['NA', 'EU', 'AS'][n % 3]}\n" for n in range(30))
    table = choose_file(own, "a.csv", f"größe;region\n{rows}".encode("mac-roman"))
    expect(table).to_contain_text("“NA” is read as a category")
    own.click("Read as a gap")
    expect(table).to_contain_text("10 gaps")
    own.choose("Encoding", "mac-roman")
    expect(table.get_by_role("rowheader").first).to_contain_text("größe")
