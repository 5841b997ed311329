"""What only a browser can say about the reading of lessons."""

import json

from playwright.sync_api import expect

from benchmarks.lab import serve
from mlp_lab.lessons.settings import VIEWS
from scripts.copy_views import read_views


def test_a_bad_formula_is_named_and_the_copy_of_the_views_is_current(page, tmp_path):
    (tmp_path / "a.md").write_text("# A\n\n## B\n\nFirst,\n$\\frac{1$ and then $x^2$.")
    with serve("--lessons", str(tmp_path)) as server:
        page.goto(f"{server.url}/lessons/a")
        expect(page.locator(".mistake")).to_contain_text("Line 6: Unexpected end of input")
        expect(page.locator(".katex")).to_have_count(1)
        assert read_views(page) == json.loads(VIEWS.read_bytes()), "python -m scripts.copy_views"
        page.goto("about:blank")
