import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.experiments.nonlinearity.folds import EXPERIMENT

SEEDS = range(5)


def by_hand(*lines):
    creases = [{"angle": angle, "offset": offset} for angle, offset in lines]
    return EXPERIMENT(width=len(lines), depth=1, creases=creases)


def area(corners):
    x, y = np.array(corners).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def calculate(result, places):
    """The last layer's outputs and each place's pattern, without the engine."""
    h, on = np.array(places), []
    for layer in result.network.layers:
        h = np.maximum(h @ np.array(layer.weights).T + layer.bias, 0)
        on.append(h > 0)
    return h, np.array(["".join(row) for row in np.where(np.hstack(on), "1", "0")])


def test_a_region_reports_its_outputs_at_its_middle():
    result = EXPERIMENT()
    regions = result.layers[-1].regions
    expected, _ = calculate(result, [np.mean(region.corners, axis=0) for region in regions])
    assert np.array([region.outputs for region in regions]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ([(0, 0)], 2),
        ([(0, 0), (90, 0)], 4),
        ([(0, 0.2), (50, -0.2), (95, 0.25), (140, -0.1)], 11),
        ([(0, 0), (60, 0), (120, 0)], 6),  # through one point
        ([(45, 0), (135, 0)], 4),  # through the corners
        ([(0, -0.5), (0, 0.5)], 3),  # parallel
        ([(30, 0.2), (30, 0.2), (210, -0.2)], 2),  # one line three times
        ([(0, 1), (90, 5)], 1),  # along an edge, and outside
    ],
)
def test_counts_by_hand(lines, count):
    assert by_hand(*lines).layers[0].count == count


def test_three_units_leave_out_one_combination():
    result = by_hand((90, -0.25), (210, -0.25), (330, -0.25))
    patterns = {region.pattern for region in result.layers[0].regions}
    assert len(patterns) == result.bound == 7
    assert "000" not in patterns


@given(st.integers(1, 8), st.integers(1, 3), st.integers(0, 1000))
def test_regions_tile_the_square_within_the_bound(width, depth, seed):
    result = EXPERIMENT(width=width, depth=depth, seed=seed)
    assert result.layers[0].count <= result.bound == 1 + sum(range(width + 1))
    regions = result.layers[-1].regions
    areas = [area(region.corners) for region in regions]
    assert min(areas) > 0
    assert sum(areas) == pytest.approx(4)
    _, patterns = calculate(result, [np.mean(region.corners, axis=0) for region in regions])
    assert patterns.tolist() == [region.pattern for region in regions]
    assert len(set(patterns)) == len(regions)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_sample_lies_in_the_polygon_of_its_pattern(seed):
    result = EXPERIMENT(width=6, depth=3, seed=seed)
    places = np.random.default_rng(seed).uniform(-1, 1, (20_000, 2))
    _, patterns = calculate(result, places)
    assert result.layers[-1].count > 100
    assert set(patterns) <= {region.pattern for region in result.layers[-1].regions}
    for region in result.layers[-1].regions:
        corners = np.array(region.corners)
        edges, to = np.roll(corners, -1, 0) - corners, places[patterns == region.pattern, None]
        away = to - corners
        assert (edges[:, 0] * away[..., 1] - edges[:, 1] * away[..., 0] >= -1e-12).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_network_is_affine_within_a_region(seed):
    result = EXPERIMENT(seed=seed)
    for region in result.layers[-1].regions:
        h, _ = calculate(result, [np.mean(region.corners, axis=0), *region.corners])
        assert h[0] == pytest.approx(h[1:].mean(axis=0), abs=1e-9)


@pytest.mark.parametrize("width", [1, 2, 3])
def test_the_view_of_up_to_three_units_keeps_distances(width):
    result = EXPERIMENT(width=width)
    regions = result.layers[-1].regions
    h, _ = calculate(result, np.concatenate([region.corners for region in regions]))
    seen = np.concatenate([region.folded for region in regions])
    true, shown = (np.linalg.norm(each[:, None] - each, axis=-1) for each in (h, seen))
    assert np.abs(true - shown).max() < 1e-3


@pytest.mark.parametrize("seed", SEEDS)
def test_two_units_squash_the_paper_wherever_one_is_off(seed):
    for region in EXPERIMENT(width=2, depth=1, seed=seed).layers[0].regions:
        if "0" in region.pattern:
            assert abs(area(np.array(region.folded)[:, :2])) < 1e-3


def test_moving_a_crease_leaves_every_other_unit_alone():
    before, after = EXPERIMENT(), EXPERIMENT(creases=[None, {"angle": 10, "offset": 0.3}])
    changed = [a != b for a, b in zip(before.creases, after.creases, strict=True)]
    assert changed == [False, True, False, False]
    assert before.network.layers[1] == after.network.layers[1]


@pytest.mark.slow
def test_pytorch_agrees(run_script):
    settings = {"seed": 2, "depth": 3, "creases": [None, {"angle": 10, "offset": 0.3}]}
    regions = run_script("folds", **settings)["regions"]
    for theirs, ours in zip(regions, EXPERIMENT(**settings).layers[-1].regions, strict=True):
        np.testing.assert_allclose(np.array(theirs)[:, :2], ours.corners, atol=1e-9)
