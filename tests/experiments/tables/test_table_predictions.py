"""A second file gets one prediction for each of its rows, in order, under its own key."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.tables import baselines, fitting, predictions
from mlp_lab.experiments.tables.table_evaluation import EXPERIMENT

X = np.random.default_rng(0).uniform(30, 150, 60).round(1)
FIRST = pd.DataFrame({"x": X, "kind": ["Good", "Average"] * 30, "y": 2 * X})
MONTHS = pd.date_range("2015-01-01", periods=60, freq="MS")


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(baselines, "ROUNDS", 3)


def predict(second, first=FIRST):
    files = {"file": first.to_csv(index=False), "predict_file": second}
    uploads = {field: Upload.of(text.encode()) for field, text in files.items()}
    return EXPERIMENT(**uploads, target="y", folds=2, epochs=1, predict_with="linear").predictions


def cells(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("extra", "second", "keys"),
    [
        ({}, "x,kind\n50,Good\n70,Good", "line 2 3"),
        ({}, "x,kind,y\n50,Good,TBD\n70,Good,TBD", "line 2 3"),
        ({}, "x,kind,y\n50,Good,1\n70,Good,2", "line 2 3"),
        ({}, "x,kind,comment\n50,Good,call\n70,Good,", "line 2 3"),
        ({}, ",x,kind\n17,50,Good\n4,70,Good", "17 4"),
        ({}, "x,kind,Id\n50,Good,é\n70,Good,ü", "é ü"),
        ({"Id": range(60)}, "Id,x,kind\n7,50,Good\n7,70,Good", "Id 7 7"),
        ({"Id": range(60)}, ",x,kind,Id\n0,50,Good,b\n1,70,Good,a", "Id b a"),
        ({"Id": range(60)}, "Unnamed: 0,Id,x,kind\n0,9,50,Good\n1,8,70,Good", "Id 9 8"),
        ({"sku": [f"A{n}" for n in range(60)]}, "sku,x,kind\nB,50,Good\nB,70,Good", "sku B B"),
        (
            {"patient": np.arange(60) // 3},
            "patient,x,kind\nnew,50,Good\n3,70,Good",
            "patient new 3",
        ),
        (
            {"day": MONTHS},
            ",day,x,kind\n0,2020-01-01,50,Good\n1,2020-02-01,70,Good",
            "day 2020-01-01 2020-02-01",
        ),
        (
            {"year": MONTHS.year, "month": MONTHS.month},
            "year,month,x,kind\n2020,1,50,Good\n2020,2,70,Good",
            "date 2020-01 2020-02",
        ),
    ],
)
def test_the_key_is_the_id_else_the_date_else_the_line(extra, second, keys):
    made = predict(second, FIRST.assign(**extra))
    rows, keys = cells(made.csv), keys.split()
    assert [row[0] for row in rows][-len(keys) :] == keys
    assert [float(row[1]) for row in rows[1:]] == pytest.approx([100, 140], rel=0.01)
    assert made.warnings == []


def test_no_row_is_dropped_however_little_it_holds():
    second = "kind,x\nGood,unknown\nGood,50\n,\n\nGood,\nAverage,70\n"
    keys, values = zip(*cells(predict(second).csv)[1:], strict=True)
    middle = 2 * np.median(X)
    assert keys == ("2", "3", "4", "5", "6", "7")
    expected = [middle, 100, middle, middle, middle, 140]
    assert list(map(float, values)) == pytest.approx(expected, rel=0.01)


def test_the_full_download_keeps_every_column_and_gives_probabilities():
    first = FIRST.assign(y=np.where(X > 90, "large", "=small"))
    made = predict("x,kind,y,note\n40.0,Good,?,@home\n140,Good,?,\n", first)
    header, small, large = cells(made.full_csv)
    assert header[4:] == ["predicted y", "probability of =small", "probability of large"]
    assert small[:5] == ["40.0", "Good", "?", "'@home", "'=small"]
    assert float(small[5]) > 0.9 > 0.1 > float(large[5])
    assert float(large[5]) + float(large[6]) == pytest.approx(1, abs=1e-5)
    assert cells(made.csv) == [["line", "y"], ["2", "'=small"], ["3", "large"]]


@pytest.mark.parametrize(
    ("values", "warning"),
    [
        ([50, 5000], "in 1 of 2 rows: 5000, against"),
        ([0.5, 0.7], "in 2 of 2 rows: 0.5 to 0.7, against"),
        ([160, 170, 180, 190, 200], "in 5 of 5 rows"),
        ([25, 60, 90, 120, 160], None),
    ],
)
def test_values_far_outside_the_first_file_are_flagged(values, warning):
    made = predict("x,kind\n" + "".join(f"{value},Good\n" for value in values))
    assert [warning in each for each in made.warnings] == ([True] if warning else [])


def test_predictions_too_large_to_send_are_refused_before_any_model_is_fitted(monkeypatch):
    monkeypatch.delattr(fitting.FittedModels, "fit")
    first = FIRST.assign(y=np.where(X > 90, "a" * 5000, "b"))
    with pytest.raises(InputError, match=r"predict_file: has 10,000 rows.* names of the classes"):
        predict("x,kind\n" + "50,Good\n" * 10_000, first)


def test_the_full_download_gives_way_when_both_would_be_too_large(monkeypatch):
    monkeypatch.setattr(predictions, "MOST_BYTES", 50)
    made = predict("x,kind\n50,Good\n70,Good")
    assert (made.rows, made.full_csv) == (2, None)
    assert "send fewer rows" in made.notes[-1]


def test_a_second_file_with_semicolons_does_not_inherit_a_decimal_point():
    found = predict("x;kind\n50,125;Good", FIRST.assign(x=X + 0.001))
    assert float(cells(found.csv)[1][1]) == pytest.approx(100.25, abs=1)


def test_a_date_that_is_known_by_its_values_is_the_key():
    found = predict(
        "jaar,maand,x,kind\n2020,1,50,Good", FIRST.assign(jaar=MONTHS.year, maand=MONTHS.month)
    )
    assert cells(found.csv)[1][0] == "2020-01"
