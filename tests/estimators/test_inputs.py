import numpy as np
import pandas as pd
import pytest

import mlp_lab
from mlp_lab import MLPClassifier, MLPRegressor

TABLE = pd.DataFrame({"a": np.linspace(-1, 1, 40)})
UPPER = TABLE.a > 0
DAYS = pd.date_range("2020", periods=40)


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (UPPER.astype("boolean"), "b"),
        (UPPER.astype(object), "b"),
        (UPPER.astype("Int64") + 2**60, "i"),
        (UPPER.astype(str).astype("category"), "O"),
        (DAYS.to_numpy("M8[ns]")[UPPER.astype(int)], "M"),
    ],
)
def test_labels_keep_their_type_through_a_file(labels, kind, tmp_path):
    MLPClassifier(8).fit(TABLE, labels).save(tmp_path / "net.safetensors")
    ends = mlp_lab.load(tmp_path / "net.safetensors").predict(TABLE)[[0, -1]]
    assert ends.dtype.kind == kind
    assert list(ends) == list(np.asarray(labels)[[0, -1]])


@pytest.mark.parametrize(
    ("inputs", "labels", "cause"),
    [
        (TABLE.assign(day=DAYS), UPPER, "column 'day' of X holds dates"),
        (TABLE.assign(town="Oslo"), UPPER, "column 'town' of X holds text"),
        (TABLE, UPPER.astype("string").shift(), "lacks 1 of its labels"),
        (TABLE, pd.cut(TABLE.a, 3), r"astype\(str\)"),
    ],
)
def test_what_is_no_number_or_no_label_is_named(inputs, labels, cause):
    with pytest.raises(ValueError, match=cause):
        MLPClassifier().fit(inputs, labels)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_any_units_give_the_same_fit(unit):
    usual, scaled = (MLPRegressor(8).fit(TABLE * by, TABLE.a * by) for by in (1, unit))
    assert scaled.predict(TABLE * unit) / unit == pytest.approx(usual.predict(TABLE), abs=1e-4)
