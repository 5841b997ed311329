"""What holds for every figure and every page, including those added later."""

import re

import pytest
from playwright.sync_api import expect

from mlp_lab.web.figures import figures
from mlp_lab.web.pages import chapters

NONSENSE = re.compile(r"NaN|undefined|Infinity|\[object")
PIXELS = re.compile(r"base64,[\w+/=]*")  # which can spell NaN by chance
# Tick labels that repeat or overlap a neighbor, or that begin left of their chart.
POOR_TICKS = """(stage) => [...stage.querySelectorAll(".axis")].flatMap((axis) => {
  const labels = [...axis.querySelectorAll("text:not(.axis-label)")];
  const edge = axis.closest(".chart").getBoundingClientRect().left;
  return labels.flatMap((label, index) => {
    const [text, before] = [label.textContent, labels[index - 1]];
    const box = label.getBoundingClientRect();
    if (box.left < edge - (axis.dataset.axis === "x" ? 8 : 1)) return `${text} sticks out`;
    if (!before || !axis.dataset.axis) return [];
    if (before.textContent === text) return `${text} repeats`;
    const other = before.getBoundingClientRect();
    const isBeside = box.left >= other.right || box.right <= other.left;
    return isBeside || Math.abs(box.bottom - other.bottom) > 11 ? [] : `${text} overlaps`;
  });
})"""


def sideways_scroll(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


@pytest.mark.parametrize("name", sorted(figures()))
def test_figure_draws_each_of_its_suggestions_and_fits_a_phone(page, figure, audit, name):
    shown = figure(name)
    for suggestion in [None, *shown.root.locator(".try:not(.reset)").all()]:
        if suggestion:
            suggestion.click()
            shown.ready()
        expect(shown.stage.locator("svg, canvas, table").first).to_be_visible()
        markup = PIXELS.sub("", shown.stage.inner_html())
        assert not NONSENSE.search(markup + shown.root.inner_text())
        assert shown.stage.evaluate(POOR_TICKS) == []
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
    assert shown.stage.evaluate(POOR_TICKS) == []
    for more in shown.root.locator(".more").all():
        more.click()
    shown.root.get_by_role("button", name="The picture as text").press("Enter")
    transcript = shown.root.get_by_role("group", name="The picture as text")
    expect(transcript).to_contain_text(re.compile(r"\d"))
    assert not NONSENSE.search(transcript.inner_text())
    shown.click("The picture as text")
    audit()
    shown.click("PyTorch")
    expect(shown.root.locator("pre")).to_contain_text("import torch")
    assert sideways_scroll(page) == 0


@pytest.mark.parametrize("address", ["/", "/lab", *(each.address for each in chapters())])
def test_page_loads_on_a_phone(page, audit, address):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(address)
    expect(page.locator("h1")).to_be_visible()
    for root in page.locator("[data-figure]").all():
        root.scroll_into_view_if_needed()
        expect(root).to_have_attribute("data-state", "ready")
    expect(page.locator(".math:not(:has(.katex))")).to_have_count(0)
    assert sideways_scroll(page) == 0
    audit()


def test_the_api_page_and_the_missing_page_suit_everyone(page, audit, allowed_errors):
    allowed_errors.append("404")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/docs#/experiments/one-unit")
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("200")
    assert sideways_scroll(page) == 0
    audit()
    page.goto("/figure/nothing")
    assert sideways_scroll(page) == 0
    audit()
