import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import TimeSeriesSplit

from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.shared.ridge import ridge_weights
from mlp_lab.experiments.tables import baselines, cross_validation, fitting, ridge, verdict
from mlp_lab.experiments.tables.features import GAP, Predictor, Preparation
from mlp_lab.experiments.tables.results import TableEvaluationResult
from mlp_lab.experiments.tables.table_evaluation import EXPERIMENT
from mlp_lab.progress import finish

HOSTILE = '=HYPERLINK("x") \'""" <b>{{ 1 }}'


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(baselines, "ROUNDS", 30)


def flats(rows=200, seed=0):
    random = np.random.default_rng(seed)
    area, town = random.uniform(30, 150, rows), random.choice(["Ash", "Elm", "Oak"], rows)
    price = 100 + 2 * area + 90 * (town == "Elm") + random.normal(0, 5, rows)
    return pd.DataFrame({"Id": range(1, rows + 1), "area": area, "town": town, "price": price})


def upload(frame):
    return Upload.of(frame.to_csv(index=False).encode())


def evaluate(frame, target="price", **options):
    return EXPERIMENT(file=upload(frame), target=target, **{"folds": 2, "epochs": 15} | options)


def test_preparation_matches_a_hand_calculation_and_learns_from_training_rows_alone():
    numbers = Predictor("n", np.array([1, 3, np.nan, 1, 3, 1e6, np.nan]))
    kinds = Predictor("k", np.array([1, 1, 1, 2, 2, 3, 1]), (GAP, "a", "b", "c"))
    preparation = Preparation([numbers, kinds], np.arange(5), standardize=True)
    x = preparation.features([numbers, kinds], np.array([1, 5, 6]))
    z = 1 / 0.8**0.5  # Filled with the median, the training rows are 1, 3, 2, 1, 3.
    expected = [[z / (1 + z * z / 9) ** 0.5, 0, 1], [3, 0, 0], [0, 1, 1]]
    np.testing.assert_allclose(x, expected, atol=1e-6)
    assert preparation.without_limits(x)[0, 0] == pytest.approx(z)


@pytest.mark.parametrize("features", [7, 60])
def test_ridge_and_its_leave_one_out_agree_with_scikit_learn(features, monkeypatch):
    random = np.random.default_rng(0)
    x, y = random.normal(3, 1, (40, features)), random.normal(2, 1, 40)
    oracle = RidgeCV(ridge.RIDGE_PENALTIES, store_cv_results=True).fit(x, y)
    errors = oracle.cv_results_.mean(axis=0)
    np.testing.assert_allclose(ridge.leave_one_out(x, y), errors, rtol=1e-6)
    monkeypatch.setattr("mlp_lab.experiments.shared.ridge.CELLS_AT_ONCE", 100)
    found = finish(ridge_weights(x, y - y.mean(), [3, 30], lambda rows: rows - x.mean(axis=0)))
    np.testing.assert_allclose(found, [Ridge(each).fit(x, y).coef_ for each in (3, 30)], rtol=1e-6)


@given(st.lists(st.integers(0, 4), min_size=10, max_size=60), st.integers(2, 5))
def test_shuffled_folds_hold_each_row_out_once_and_share_out_each_class(classes, count):
    classes = np.array(classes)
    dealt = cross_validation.shuffled(
        np.arange(len(classes)), classes, count, np.random.default_rng(0)
    )
    assert sorted(np.concatenate([fold.held_out for fold in dealt])) == list(range(len(classes)))
    assert all(sorted([*f.train, *f.held_out]) == list(range(len(classes))) for f in dealt)
    shares = [np.bincount(classes[fold.held_out], minlength=5) for fold in dealt]
    assert np.ptp(shares, axis=0).max() <= 1


@given(st.lists(st.integers(0, 30), max_size=60))
def test_time_folds_train_strictly_on_the_past(days):
    times = np.array([*days, 5, 4, 3, 2, 1, 0], float)
    distinct = np.unique(times)
    oracle = TimeSeriesSplit(5).split(distinct)
    for fold, (past, future) in zip(cross_validation.in_time_order(times, 5), oracle, strict=True):
        assert set(times[fold.train]) == set(distinct[past])
        assert set(times[fold.held_out]) == set(distinct[future])
        assert times[fold.train].max() < times[fold.held_out].min()


@pytest.mark.parametrize(
    ("mlp", "outcome"),
    [([0.5, 1.5, 2.6], "holds"), ([1.1, 1.8, 3], "unclear"), ([9, 90, 900], "broken")],
)
def test_the_verdict_may_go_against_the_mlp(mlp, outcome):
    scores = {"constant": [9, 9, 9], "linear": [1, 2, 3], "boosting": [2, 3, 4], "mlp": mlp}
    standings = verdict.Standings("rmse", {k: np.array(v) for k, v in scores.items()}, 1 / 2)
    assert verdict.judge(standings).outcome == outcome


def test_a_straight_line_is_fitted_down_to_its_noise():
    result = evaluate(flats())
    assert (result.task, result.metric, result.best) == ("regression", "rmse", "linear")
    assert result.scores["linear"] == pytest.approx(5, rel=0.15)
    assert result.scores["constant"] == pytest.approx(flats().price.std(), rel=0.05)
    assert [each.kind for each in result.columns] == ["ignored", "number", "category", "number"]
    assert result == evaluate(flats()) != evaluate(flats(), seed=1)


@pytest.mark.parametrize("seed", range(3))
def test_no_model_finds_skill_in_noise_and_the_mlp_finds_an_interaction(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(300, 4)), columns=[*"abc", "price"])
    scores = evaluate(frame.assign(shop=random.integers(0, 80, 300).astype(str) + "x")).scores
    assert min(scores.values()) > 0.96 * scores["constant"]
    scores = evaluate(frame.assign(price=np.where(frame.a * frame.b > 0, "yes", "no"))).scores
    assert scores["mlp"] > 0.85 > 0.7 > scores["linear"]


def test_gaps_in_the_target_rare_classes_and_useless_columns_are_all_reported():
    frame = flats().assign(same=1, blank=None)
    frame.loc[[3, 7], "town"] = None
    frame.loc[9, "town"] = "Yew"
    result = evaluate(frame, "town")
    notes = " ".join(result.notes)
    assert (result.rows, result.file_rows, result.metric) == (198, 200, "accuracy")
    assert "“town”: 2 rows (lines 5, 9)" in notes
    assert all(f"“{name}”" in notes for name in ["Yew", "Id", "same", "blank"])
    assert np.sum(result.inspection.confusion, axis=1).tolist() == result.look.class_counts


def test_a_column_that_gives_the_target_away_is_pointed_out():
    frame = flats()
    assert evaluate(frame.assign(tax=np.sqrt(frame.price))).giveaways == ["tax"]
    assert evaluate(frame.assign(code=frame.town + "!"), "town").giveaways == ["code"]


def test_a_series_gets_folds_in_time_because_shuffling_flatters():
    random = np.random.default_rng(0)
    days = pd.date_range("2020-01-01", periods=300)
    walk = pd.DataFrame({"day": days, "price": random.normal(size=300).cumsum()})
    honest, shuffled = evaluate(walk), evaluate(walk, split="shuffled")
    assert (honest.validation.split, honest.validation.train_rows) == ("time", [100, 200])
    assert honest.scores["boosting"] > 2 * shuffled.scores["boosting"]
    for rows in (walk[::-1], walk.sample(frac=1, random_state=0)):
        assert evaluate(rows, compare=False).validation.split == "time"
    birthdays = flats().assign(born=random.choice(days, 200))
    assert evaluate(birthdays, compare=False).validation.split == "shuffled"


def test_a_second_file_is_predicted_in_the_original_units_whatever_is_new_in_it():
    second = pd.DataFrame(
        {"Id": ["007", "=1+1", "9"], "town": ["Elm", "Fir", "Oak"], "area": [100, 100, None]}
    )
    made = evaluate(flats(), log_target=True, predict_file=upload(second)).predictions
    header, *rows = csv.reader(io.StringIO(made.csv))
    assert (header, [row[0] for row in rows]) == (["Id", "price"], ["007", "'=1+1", "9"])
    elm, fir, oak = (float(row[1]) for row in rows)
    assert (elm, oak) == pytest.approx((390, 100 + 2 * flats().area.median()), rel=0.06)
    assert 280 < fir < 400
    assert all(f"“{name}”" in " ".join(made.notes) for name in ["town", "area"])


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (flats(6), {}, "target: “price” has a value in 6 rows"),
        (flats(), {"target": "prise"}, "target: .* Did you mean “price”"),
        (flats(), {"target": None}, "target: is missing"),
        (flats(), {"target": "Id"}, "target: “Id” is read as ignored"),
        (flats().assign(price=3), {}, "target: “price”"),
        (flats().assign(price=flats().price - 300), {"log_target": True}, "log_target: “price”"),
        (flats(), {"task": "classification"}, "target: “price” has 200 classes"),
        (flats(), {"split": "grouped"}, "group_by: is needed"),
        (flats(), {"group_by": "twon"}, "group_by: .* Did you mean “town”"),
        (flats(), {"group_by": "price"}, "group_by: cannot be the `target`"),
        (flats(), {"group_by": "town", "folds": 5}, "group_by: “town” has 3 groups"),
        (flats()[["Id", "price"]], {}, "file: has nothing to predict"),
        (flats(), {"predict_file": upload(flats()[["Id", "area"]])}, "predict_file: lacks “town”"),
        (flats(), {"epochs": 1_000_000}, "Lower epochs"),
    ],
)
def test_a_refusal_names_the_field_and_the_cause(frame, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(frame, **options)


def test_baselines_that_would_take_too_long_are_refused_before_any_is_fitted(monkeypatch):
    monkeypatch.setattr(baselines, "rounds_for", lambda _: 100_000)
    monkeypatch.delattr(fitting.FittedModels, "fit")
    with pytest.raises(InputError, match=r"limit is 60 s\. Lower folds, or the number of rows"):
        evaluate(flats())


@pytest.mark.parametrize("target", ["price", "town"])
def test_the_pauses_that_a_large_table_gets_leave_the_scores_as_they_are(target, monkeypatch):
    whole = evaluate(flats(), target).scores
    monkeypatch.setattr(baselines, "SECONDS_AT_ONCE", 0)
    monkeypatch.setattr(fitting, "ROWS_AT_ONCE", 30)
    monkeypatch.setattr("mlp_lab.data.tables.columns.CELLS_AT_ONCE", 30)
    assert evaluate(flats(), target).scores == pytest.approx(whole, rel=0.02)


def test_the_shipped_table_never_predicts_a_file():
    with pytest.raises(InputError, match="Kaggle"):
        EXPERIMENT(predict_file=upload(flats()))


def test_thousands_of_categories_make_few_features():
    many = Predictor("c", np.arange(20_000) % 5000, tuple(map(str, range(5000))))
    assert Preparation([many], np.arange(20_000), standardize=True).feature_count == 40


def test_a_blow_up_is_a_result():
    result = evaluate(flats(), learning_rate=1e30, log_target=True)
    assert (result.status, result.step, result.verdict.outcome) == ("diverged", 1, "unclear")
    assert result.scores["linear"] < 0.1


def test_a_fold_whose_targets_all_but_vanish_is_given_the_constant():
    frame = flats(20).assign(price=[0, 1e-200] * 9 + [0, 2.5])
    assert np.isfinite(list(evaluate(frame).scores.values())).all()


CELLS = st.sampled_from([0, 1, 2.5, -7, 1e-200, 1e30, -1e300, None])


@pytest.mark.slow
@settings(max_examples=12)
@given(
    st.lists(st.tuples(CELLS, st.sampled_from(["a", "b", None]), CELLS), min_size=14, max_size=20),
    st.sampled_from(["x", "kind", "price"]),
    st.booleans(),
)
def test_any_small_table_gets_finite_scores_or_a_message(rows, target, standardize):
    frame = pd.DataFrame(rows, columns=["x", "kind", "price"])
    try:
        result = evaluate(frame, target, standardize=standardize, predict_file=upload(frame))
    except InputError as error:
        field = error.field
        assert field in ("target", "file", "predict_file")
    else:
        assert len(TableEvaluationResult.model_validate_json(result.model_dump_json()).scores) == 4


@pytest.mark.slow
def test_the_form_of_the_api(client):
    response = client.post(
        "/api/v1/table-evaluation",
        files={"file": ("flats.csv", flats().to_csv(index=False))},
        data={"target": "price", "options": json.dumps({"log_target": True, "folds": 2})},
    )
    result = response.json()
    assert (result["task"], result["rows"], result["metric"]) == ("regression", 200, "log_rmse")
    assert list(result["scores"]) == ["constant", "linear", "boosting", "mlp"]


@pytest.mark.slow
@pytest.mark.parametrize("target", [HOSTILE, "town"])
def test_the_script_reaches_the_same_score_on_an_upload(run_script, target):
    frame = flats().rename(columns={"price": HOSTILE})
    file = Upload.of(frame.to_csv(index=False).encode(), 'it\'s\n\n"mine" {0}.csv')
    options = {"target": target, "folds": 2, "epochs": 30, "networks": 2}
    script = run_script("table-evaluation", file=file, **options)
    for metric, scores in evaluate(frame, **options).all_scores.items():
        skill = abs(scores["constant"] - scores["mlp"])
        assert script["scores"][metric] == pytest.approx(scores["mlp"], abs=0.01 * skill)


@pytest.mark.slow
def test_the_script_prepares_and_scores_the_houses_as_the_lab_does(run_script):
    options = {"folds": 2, "epochs": 15, "networks": 1}
    script, result = run_script("table-evaluation", **options), EXPERIMENT(**options)
    assert script["scores"][result.metric] == pytest.approx(result.scores["mlp"], abs=0.002)
    train = next(rows for fold in "01" if 0 not in (rows := script["data"][f"train_{fold}"]))
    ours = [value for cell in result.inspection.examples[0].cells for value in cell.features]
    np.testing.assert_allclose(sorted(script["prepare"](train)[0]), sorted(ours), atol=1e-5)
