"""What a reader picks in a picture is in the link, like any setting."""

import re

from playwright.sync_api import expect


def reloaded(page, figure, parameter):
    expect(page).to_have_url(re.compile(parameter))
    page.reload()
    return figure.ready()


def test_the_layer_of_gradient_norms(page, figure):
    norms = figure("gradient-norms")
    norms.stage.get_by_role("slider", name="Layer to show").press("ArrowLeft")
    expect(reloaded(page, norms, "layer=29").stage).to_contain_text("Activations at layer 29")


def test_the_unit_of_dense_layer(page, figure):
    dense = figure("dense-layer")
    dense.stage.get_by_label("Layer 1, row 2, bias").focus()
    expect(reloaded(page, dense, r"unit=\[0,1\]").stage).to_contain_text("Unit 2 of layer 1")


def test_weights_stay_fitted_until_one_is_set_by_hand(page, figure):
    backprop = figure("backprop", "step=99").click("Apply the update")
    expect(reloaded(page, backprop, r"fitted=\[\d").stage).to_contain_text("weights fitted")
    backprop.click("More").type("Weight w", 1)
    expect(backprop.stage).to_contain_text("weights set by hand")
