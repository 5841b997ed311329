import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from mlp_lab.data.split import hold_out
from mlp_lab.data.toy import TOYS, toy


@pytest.mark.parametrize("name", TOYS)
def test_puzzles_are_balanced_in_bounds_and_solvable(name):
    random = np.random.default_rng(0)
    (points, labels), fresh = (toy(name, 600, 0, random) for _ in range(2))
    assert labels.sum() == 300
    assert np.abs(points).max() <= 6
    assert KNeighborsClassifier(1).fit(points, labels).score(*fresh) > 0.97


@given(st.lists(st.integers(0, 4), min_size=1, max_size=60), st.floats(0, 0.99))
def test_each_class_gives_its_share_and_keeps_a_point(labels, share):
    labels = np.array(labels)
    held = hold_out(labels, share, np.random.default_rng(0))
    for label in set(labels):
        own = held[labels == label]
        assert not own.all()
        assert abs(own.sum() - share * len(own)) <= 1
