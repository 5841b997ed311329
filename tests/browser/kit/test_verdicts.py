"""A verdict stands beside its claim, and only on a finished run of the current settings."""

from playwright.sync_api import expect

from mlp_lab.folders import STATIC

JUDGED = ".verdict[data-outcome]"


def test_no_verdict_while_a_run_trains_or_after_it_is_stopped(page, figure):
    shown = figure("width").click("More").click("Share")
    expect(shown.caption).to_contain_text("Claim: More hidden units let the boundary curve.")
    expect(shown.caption.locator(JUDGED)).to_have_text("The claim holds")
    shown.field("Epochs").fill("100000")
    shown.field("Epochs").press("Enter")
    expect(shown.caption).to_contain_text("The run is under way")
    expect(shown.caption.locator(JUDGED)).to_have_count(0)
    shown.click("Stop")
    expect(shown.caption).to_contain_text("stopped before its end")
    expect(shown.caption.locator(JUDGED)).to_have_count(0)
    expect(page.get_by_role("button", name="Save PNG")).to_be_disabled()


def test_an_old_verdict_is_withdrawn_while_the_next_is_awaited(page, figure):
    shown, held = figure("width"), []
    page.route("**/api/v1/width", lambda route: held.append(route), times=1)
    shown.field("Activation").select_option("identity")
    expect(shown.caption.locator(".verdict")).to_have_text("No verdict yet")
    held[0].continue_()
    expect(shown.ready().caption.locator(JUDGED)).to_have_count(1)
    expect(page.locator("#spoken")).to_contain_text("Claim: More hidden units")


def test_a_refusal_names_the_control_and_leaves_no_verdict(page, figure, allowed_errors):
    allowed_errors.append("422")
    shown = figure("width").click("More")
    field = shown.root.locator("input[type=text]")
    field.fill("4, 0")
    field.press("Enter")
    label = field.get_attribute("aria-label")
    expect(page.get_by_role("alert")).to_contain_text(f"{label}, item 2: should be")
    expect(shown.caption).to_contain_text("These settings gave no result")
    expect(shown.caption.locator(JUDGED)).to_have_count(0)


def test_no_figure_makes_its_own_verdict_badge_download_or_request():
    """The playground is not one request and one answer, so it saves its own files."""
    folder = STATIC / "js" / "figures"
    for file in set(folder.rglob("*.js")) - set(folder.glob("playground/*")):
        source = file.read_text(encoding="utf-8")
        for bypass in ['class="verdict"', "kit/sharing/share.js", "fetch(", "{ call }"]:
            assert bypass not in source, file.name
