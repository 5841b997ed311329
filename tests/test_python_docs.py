"""The code on the pages for programmers runs as it is printed."""

import re
from pathlib import Path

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


def test_the_engine_page(run_page):
    page = run_page("engine.md")
    outputs = page["predict"](page["run"].network, np.array(page["inputs"]))
    assert outputs[:, 0] == pytest.approx(page["targets"], abs=0.05)
