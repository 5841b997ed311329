"""Stepping a run without a server."""

import json

import pytest

from mlp_lab.experiments import catalog
from mlp_lab.runtime.runs import SlicedRun, finish


@pytest.mark.parametrize(
    ("name", "settings", "pauses"),
    [
        ("boundary", {"resolution": 256, "epochs": 0}, 64),
        ("boundary", {"resolution": 256, "epochs": 5}, 69),
        ("gradient-norms", {"depth": 9, "trials": 1, "init": {"scheme": "orthogonal"}}, 9),
    ],
)
def test_grids_and_random_matrices_are_made_in_pauses(name, settings, pauses):
    experiment = catalog()[name]
    request = experiment.request(**settings)
    run, done = SlicedRun(experiment.steps(request)), []
    while not (step := run.advance(0, previews=False))[0]:
        done.append(json.loads(step[1])["done"])
    assert len(done) >= pauses
    assert done == sorted(done)
    assert 0 <= done[0] <= done[-1] <= 1
    assert step[1] == finish(experiment, request)
