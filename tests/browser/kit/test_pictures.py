"""A saved picture holds all that its figure shows."""

import base64
import re

import pytest

from benchmarks.lab import serve
from mlp_lab.runtime.figures import figures

# The places, in squares of 12 px, where the saved picture's mean color is not the screenshot's.
# Means forgive the half pixels by which text and edges may move, but not a missing word or bar.
DIFFERENCES = """async (stage, [saved, shot]) => {
  const [PAD, SQUARE, TOLERANCE] = [24, 12, 22];
  const load = (encoded) =>
    createImageBitmap(new Blob([Uint8Array.from(atob(encoded), (sign) => sign.charCodeAt(0))]));
  const [picture, screen] = await Promise.all([saved, shot].map(load));
  const { width, height } = screen;
  // A screenshot starts at a whole pixel, and the stage need not.
  const { x, y } = stage.getBoundingClientRect();
  const corner = [x, y].map((at) => Math.round(2 * ((at % 1) - PAD)));
  const [ours, theirs] = [[picture, corner], [screen, [0, 0]]].map(([image, at]) => {
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, ...at);
    return context.getImageData(0, 0, width, height).data;
  });
  const side = 2 * SQUARE;
  const differs = (left, top) => [0, 1, 2].some((channel) => {
    let sum = 0;
    for (let y = top; y < top + side; y++)
      for (let x = left; x < left + side; x++)
        sum += ours[4 * (y * width + x) + channel] - theirs[4 * (y * width + x) + channel];
    return Math.abs(sum) / side ** 2 > TOLERANCE;
  });
  const places = [];
  for (let top = 0; top + side <= height; top += side)
    for (let left = 0; left + side <= width; left += side)
      if (differs(left, top)) places.push([left / 2, top / 2]);
  return places;
}"""
# Steps of the table workflow with parts that no figure opens with: scrolling lists, and menus.
STEPS = ["prepare", "inspect"]


@pytest.fixture
def device():
    """Pixels as fine as a saved picture's, and a window that the tallest figure fits in."""
    viewport = {"width": 1280, "height": 1400}
    return {"viewport": viewport, "device_scale_factor": 2, "reduced_motion": "reduce"}


def save(shown, kind):
    with shown.page.expect_download() as saved:
        shown.root.get_by_role("button", name=f"Save {kind}").click()
    return saved.value.path().read_bytes()


def differences(shown):
    shown.root.get_by_role("button", name="Share", exact=True).click()
    shown.page.evaluate("document.fonts.ready")
    images = [save(shown, "PNG"), shown.stage.screenshot()]
    return shown.stage.evaluate(DIFFERENCES, [base64.b64encode(each).decode() for each in images])


@pytest.mark.parametrize(
    ("name", "query"),
    [*((name, "") for name in sorted(figures())), *(("house-prices", f"stage={s}") for s in STEPS)],
)
def test_the_saved_picture_matches_a_screenshot(figure, name, query):
    assert differences(figure(name, query)) == []


def test_it_matches_on_a_phone_in_the_dark(page, figure):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 2400})
    assert differences(figure("output-heads")) == []


def test_a_picture_is_saved_with_its_fonts_while_the_server_is_away(page, figure, allowed_errors):
    allowed_errors.append("ERR_CONNECTION_REFUSED")
    with serve() as brief:
        page.goto(f"{brief.url}/figure/backprop")
        shown = figure("backprop", open=False).click("Share")
        page.evaluate("document.fonts.ready")
    faces = re.findall(r"font-family: \"?([\w ]+)[^}]*url\(data:font", save(shown, "SVG").decode())
    assert {"Inter Variable", "KaTeX_Math"} <= set(faces)
    assert save(shown, "PNG").startswith(b"\x89PNG")
