"""The code on the pages for programmers runs as it is printed."""

import re
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name):
        variables = {}
        for block in re.findall(r"```python\n(.*?)```", (DOCS / name).read_text("utf-8"), re.S):
            exec(block, variables)
        return variables

    return run


@pytest.mark.slow
def test_the_python_page(run_page):
    page = run_page("python.md")
    for name in ("model", "again", "mine"):
        assert page[name].score(page["X"], page["y"]) == 1
    assert page["result"].figure.result == page["result"]


@pytest.mark.slow
def test_the_example_notebook(tmp_path):
    notebook = nbformat.read(DOCS / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    text = nbformat.writes(notebook)
    assert text.count("application/vnd.jupyter.widget-view+json") == 3
    assert re.search(r"wines that it never saw: (9\d|100)%", text)
    assert len(text) < 50_000  # with the widgets' state, which nbclient saves


def test_the_engine_page(run_page):
    page = run_page("engine.md")
    outputs = page["predict"](page["run"].network, np.array(page["inputs"]))
    assert outputs[:, 0] == pytest.approx(page["targets"], abs=0.05)
