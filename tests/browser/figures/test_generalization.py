from playwright.sync_api import expect


def test_dragging_the_divider_gives_images_their_true_labels_back(figure):
    shown = figure("random-labels", "train_size=100")
    assert shown.stage.get_by_label("Training images").locator(".wrong").count() > 10
    shown.drag("Drag the share shuffled", -1000, 0)
    expect(shown.field("Share shuffled")).to_have_value("0")
    expect(shown.stage.get_by_label("Training images").locator(".wrong")).to_have_count(0)


def test_pointing_at_the_curves_goes_back_to_that_epoch(figure):
    shown = figure("random-labels", "train_size=100")
    shown.stage.locator(".probe").last.hover(position={"x": 1, "y": 50})
    expect(shown.stage).to_contain_text("Epoch 0")
    expect(shown.stage).to_contain_text("parameters, random")


def test_the_epoch_handle_rewinds_every_map_without_training_again(page, figure):
    shown = figure("regularizers", "repeats=1&epochs=25")
    before, asked = shown.stage.locator(".boundary").last.get_attribute("d"), []
    page.on("request", lambda request: asked.append(request.url))
    shown.stage.get_by_role("slider").first.press("ArrowLeft")
    expect(shown.caption).to_contain_text("After 15 epochs")
    assert shown.stage.locator(".boundary").last.get_attribute("d") != before
    expect(shown.click("Early stopping").stage).to_contain_text("Validation loss: best at epoch")
    expect(shown.caption).to_contain_text("with early stopping")
    assert not [url for url in asked if "/api/" in url]


def test_tapping_a_point_flips_its_label_and_tapping_again_restores_it(page, figure):
    shown = figure("regularizers", "repeats=1&epochs=1")
    rings = shown.stage.locator(".memorized")
    memorized, box = rings.count(), rings.first.bounding_box()
    for expected in (memorized - 1, memorized):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(rings).to_have_count(expected)


def test_the_peak_follows_the_dragged_threshold(figure):
    shown = figure("double-descent", "train_size=100")
    shown.drag("Drag the number of training images", -66, 0)
    expect(shown.field("Training images")).to_have_value("50")
    expect(shown.caption).to_contain_text("% at 50, and falls again")
    shown.drag("Drag along the test error", 600, 0)
    shown.stage.get_by_role("button", name="Sandal").press("Enter")
    expect(shown.stage).to_contain_text("3,000 units: says")
    expect(shown.stage.locator("text.direct", has_text="Sandal")).to_be_visible()


def test_fading_an_image_keeps_the_answer_of_the_mlp(figure):
    shown = figure("negatives", "image=1&epochs=3")
    shown.drag("Fade to the negative", 600, 0)
    expect(shown.stage.get_by_role("slider").last).to_have_attribute("aria-valuenow", "1")
    expect(shown.stage.get_by_label("MLP").locator(".answer")).to_have_text(["says Trouser"] * 2)
    shown.drag("Drag the share of negatives", -560, 0)
    expect(shown.caption).to_contain_text("Neither was ever shown a negative")


def test_a_saved_picture_has_every_methods_map(page, figure):
    shown = figure("regularizers", "repeats=1&epochs=1").click("Share")
    with page.expect_download() as saving:
        shown.click("Save SVG")
    assert saving.value.path().read_text(encoding="utf-8").count('class="boundary"') == 5
