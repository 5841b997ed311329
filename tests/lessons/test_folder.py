"""A teacher's folder of lessons, on the server and from the command line."""

import re
import shutil
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from mlp_lab import cli
from mlp_lab.lessons import commands
from mlp_lab.runtime.figures import figures
from mlp_lab.web.app import create_app


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "lessons")


@pytest.fixture
def site(folder):
    return TestClient(create_app(lessons=folder), root_path="/mlp")


def test_lessons_are_listed_in_order_and_an_edit_shows_on_reload(site, folder):
    for name in ("week 10.md", "week 2.md", ".#week 2.md"):
        (folder / name).write_text("# First draft")
    listed = re.findall(r'href="/mlp/lessons/(.+?)"', site.get("/").text)
    assert listed == ["sample", "week%202", "week%2010"]
    assert "<h1>First draft</h1>" in site.get("/lessons/week 2").text
    (folder / "week 2.md").write_text("# Second\n\n```{figure} symetry\n```\n\n## Still here")
    page = site.get("/lessons/week 2").text
    assert "<b>Line 3:</b> “symetry” is not a figure. Did you mean symmetry?" in page
    assert "Still here" in page
    addresses = re.findall(r'(?:href|src)="(/.*?)"', site.get("/lessons/sample").text)
    assert all(each.startswith("/mlp/") for each in addresses)


def test_text_stays_text(site, folder):
    text = '</script><img onerror=x> {{ 6*7 }} "'
    lines = [
        f"# {text}\n\n{text}\n\n## {text}\n\n$<img>$ [a](javascript:x) [b](/){{onclick=x}}",
        f"```{{lesson}}\nkicker = '{text}'\n```\n```{text}\n{text}\n```\n```{{figure}} {text}\n```",
        f"```{{predict}} {text}\n- {text}\n- b\n```\n```{{notes}}\n{text}\n```",
    ]
    (folder / "odd.md").write_text("\n\n".join(lines))
    for address in ("/lessons/odd", "/"):
        page = site.get(address).text
        assert "&lt;/script&gt;&lt;img onerror=x&gt; {{ 6*7 }}" in page
        assert not re.search('<img(>| onerror)|href="javascript|onclick', page)


def test_only_lessons_and_their_own_images_are_served(site, folder, tmp_path):
    for name in ("private.md", "private.png"):
        (tmp_path / name).write_text("# Private")
        (folder / name).symlink_to(tmp_path / name)
    (folder / "up").symlink_to(tmp_path)
    (folder / "unused.png").write_text("Private")
    paths = ["private.png", "up/private.png", "../private.png", tmp_path / "private.png"]
    (folder / "a.md").write_text("\n".join(f"![]({path})" for path in paths))
    assert site.get("/lessons/a").text.count("</b> The image") == len(paths)
    assert "Private" not in site.get("/").text
    unserved = ["private", "..%2Fprivate", "a/unused.png", "a/a.md", "a/..%2Fprivate.png"]
    for path in [*unserved, "a/private.png", "a/up/private.png"]:
        assert site.get(f"/lessons/{path}").status_code == 404, path
    assert site.get("/lessons/sample/dot.svg").headers["content-type"] == "image/svg+xml"
    assert TestClient(create_app()).get("/lessons/sample").status_code == 404


def run(*arguments):
    options = cli.settings(list(map(str, arguments)))
    return getattr(commands, options.command)(options)


def test_a_chapter_is_copied_edited_and_checked(tmp_path, capsys):
    file = tmp_path / "mine" / "dropout.md"
    assert run("copy", "dropout", file.parent) == 0
    assert run("check", file.parent) == 0
    file.write_text("# Mine\n\n```{figure} thinned-network\ndrop = 2\n```\n")
    assert "Nothing was copied" in run("copy", "dropout", file.parent)
    assert "Did you mean dropout?" in run("copy", "dropuot", file.parent)
    capsys.readouterr()
    assert run("check", file, tmp_path / "gone.md") == 1
    first, second = capsys.readouterr().out.splitlines()
    assert first.startswith(f"{file}:4: drop: should be less than")
    assert second.startswith(f"{tmp_path / 'gone.md'}:1: The file cannot be read")


def test_every_figure_tells_an_author_its_names(capsys):
    assert [run("figures", name) for name in figures()] == [0] * len(figures())
    told = capsys.readouterr().out
    assert '  compare = ["tanh", "relu"]\n' in told
    assert "  fits[i].test_accuracy: a number." in told
