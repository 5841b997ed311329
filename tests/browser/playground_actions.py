"""What the playground's browser tests share."""

import json

from playwright.sync_api import expect


def open_lab(page, figure, address="/playground", tab=None):
    page.goto(address)
    found = figure("playground", open=False)
    if tab:
        found.click("More")
        press(found, tab)
    return found


def press(lab, *names):
    for name in names:
        lab.root.get_by_role("button", name=name, exact=True).click()
        lab.ready()


def epoch(lab):
    return int(lab.root.get_attribute("data-epoch"))


def reach(lab, least):
    lab.page.wait_for_function(f"() => document.querySelector('figure').dataset.epoch >= {least}")


def scores(lab):
    return lab.root.locator(".scores table").inner_text()


def save(lab):
    with lab.page.expect_download() as saving:
        lab.root.get_by_role("button", name="Save model").click()
    return json.loads(saving.value.path().read_text())


def copied(lab, button="Copy link"):
    press(lab, button)
    expect(lab.root).to_contain_text("Link copied")
    return lab.page.evaluate("navigator.clipboard.readText()")
