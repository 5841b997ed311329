"""The QR route, and the lesson in docs/teaching.md."""

import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest
from starlette.testclient import TestClient

from mlp_lab.experiments.playground.presets import PRESETS
from mlp_lab.runtime.figures import description, figures
from mlp_lab.web.app import create_app

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
LESSON = dict(re.findall(r"^\| \d+ \| \[(.+?)\]\((.+?)\)", GUIDE, re.MULTILINE))
SHOWS = {
    "One unit": lambda r: (r.output, r.threshold) == (11, 0.5),
    "Gradient descent": lambda r: round(r.train.history[0]) == 5 and r.train.loss < 0.2,
    "Too large a step": lambda r: r.is_dead,
    "Width": lambda r: r.fits[0].test_accuracy < 0.7 and r.fits[-1].test_accuracy > 0.95,
    "No activation": lambda r: all(fit.test_accuracy < 0.75 for fit in r.fits),
    "The spiral": lambda r: r.test_accuracy > 0.95,
    "Backpropagation": lambda r: r.agrees and r.stepped_loss < r.values.loss,
    "A vanishing gradient": lambda r: r.log10_ratio < -15,
    "The right scale": lambda r: abs(r.log10_ratio) < 1,
    "Dropout": lambda r: r.verdict.outcome == "holds",
    "Dropout, then a ReLU": lambda r: (
        r.verdict.outcome == "broken" and r.mean_output[0] > r.clean_output[0]
    ),
    "Shuffled labels": lambda r: (
        min(r.true.train_accuracy[-1], r.shuffled.train_accuracy[-1]) > 0.95
        and r.true.test_accuracy[-1] > 0.75
        and r.shuffled.test_accuracy[-1] < 0.15
    ),
    "Three things to keep": lambda r: r.largest_difference < 1e-12,
}


@pytest.mark.slow
@pytest.mark.parametrize("title", sorted({*LESSON, *SHOWS}))
def test_a_link_of_the_lesson_shows_what_the_guide_says(client, title):
    link = urlsplit(LESSON[title])
    query = dict(parse_qsl(link.query, keep_blank_values=True))
    on_page = re.findall(r'data-figure="(.+?)"', client.get(link.path).text)
    name = query.pop("present") or on_page[0]
    assert name in on_page

    settings = dict(PRESETS[query.pop("preset")].settings) if "preset" in query else {}
    for path, value in query.items():
        assert path in description(name)["fields"]
        with suppress(ValueError):
            value = json.loads(value)
        outer, _, inner = path.partition(".")
        settings[outer] = {inner: value} if inner else value
    assert SHOWS[title](figures()[name](**settings))


def test_a_qr_code_grows_with_its_text_up_to_a_limit(client):
    def squares(text):
        response = client.get("/qr.svg", params={"text": text})
        assert response.headers["content-type"] == "image/svg+xml"
        return int(ElementTree.fromstring(response.content).attrib["viewBox"].split()[-1])

    # Version n is 17 + 4n squares across, inside a quiet border of four.
    assert squares("<script>") == 21 + 8
    assert squares("a" * 600) == 17 + 4 * 17 + 8
    for text, cause in [("", "is missing"), ("é" * 301, "too long")]:
        refused = client.get("/qr.svg", params={"text": text})
        assert refused.status_code == 422
        assert cause in refused.json()["detail"]


def test_pages_are_told_the_address_of_the_room():
    app = create_app()
    assert "class-address" not in TestClient(app).get("/join").text
    app.state.class_address = "http://192.168.1.5:8000"
    told = '<meta name="class-address" content="http://192.168.1.5:8000">'
    assert told in TestClient(app).get("/join").text
