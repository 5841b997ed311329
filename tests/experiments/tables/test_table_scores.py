"""The scores of a table, and what the verdict makes of them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.tables import baselines, scores, verdict
from mlp_lab.experiments.tables.table_evaluation import EXPERIMENT


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(baselines, "ROUNDS", 30)


def evaluate(frame, **options):
    file = Upload.of(frame.to_csv(index=False).encode())
    return EXPERIMENT(file=file, target="y", **{"epochs": 10} | options)


def noise(rows, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 4)), columns=[*"abcy"])


@given(st.integers(0, 1000), st.integers(2, 4))
def test_the_scores_agree_with_scikit_learn_even_on_ties_and_zeros(seed, classes):
    random = np.random.default_rng(seed)
    actual = np.append(np.arange(classes), random.integers(0, classes, 20))
    p = random.multinomial(4, np.ones(classes) / classes, len(actual)) / 4
    area = metrics.roc_auc_score(actual, p if classes > 2 else p[:, 1], multi_class="ovr")
    assert scores.auc(p, actual) == pytest.approx(area)
    assert scores.log_loss(p, actual) == pytest.approx(metrics.log_loss(actual, p))
    assert scores.r2(p[:, 0], actual) == pytest.approx(metrics.r2_score(actual, p[:, 0]))


def test_the_reported_r2_is_that_of_the_held_out_predictions():
    frame = noise(100).eval("y = y + a")
    result = evaluate(frame, include_data=True)
    predicted = np.array(result.inspection.predicted)
    expected = [metrics.r2_score(frame.y[rows], predicted[rows]) for rows in result.data.held_out]
    assert result.all_fold_scores["r2"]["mlp"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("split", "ratio"), [("shuffled", 1 / 4), ("row_order", 1 / 3)])
def test_the_test_allows_for_the_share_of_rows_that_is_held_out(split, ratio, monkeypatch):
    seen, judge = [], verdict.judge
    monkeypatch.setattr(verdict, "judge", lambda each: seen.append(each) or judge(each))
    evaluate(noise(60), split=split)
    gains = np.array([1.0, 2, 3, 4, 5])
    assert seen[0].margin(gains) == pytest.approx(
        stats.t.ppf(0.975, 4) * (2.5 * (0.2 + ratio)) ** 0.5
    )


@pytest.mark.parametrize("seed", range(2))
def test_a_rare_class_is_judged_by_how_well_it_is_ranked(seed):
    frame = noise(2500, seed)
    result = evaluate(frame.assign(y=np.where(frame.a + 2 * frame.y > 5.2, "fraud", "fine")))
    assert (result.metric, result.judged_by) == ("accuracy", "auc")
    assert result.scores["constant"] > 0.985
    assert result.all_scores["auc"][result.best] > 0.7 > result.all_scores["auc"]["constant"] == 0.5
    assert "No model beats" not in result.verdict.reason
    leader = result.inspection.importance[0]
    assert (leader.column, leader.loss > 0.1, result.giveaways) == ("a", True, [])


@pytest.mark.parametrize(("cases", "judged_by"), [(1, "log_loss"), (3, "auc")])
def test_a_fold_with_one_class_has_no_auc(cases, judged_by):
    result = evaluate(noise(60).assign(y=["yes"] * cases + ["no"] * (60 - cases)))
    assert result.judged_by == judged_by
    assert result.all_fold_scores["auc"]["mlp"].count(None) == 5 - cases


def test_the_verdict_names_a_column_that_gives_away_even_a_rare_class():
    is_rare = np.arange(4000) % 200 == 0
    frame = noise(4000).assign(y=is_rare, refund=np.where(is_rare, 9.5, np.nan))
    result = evaluate(frame, folds=2, epochs=2)
    assert (result.giveaways, result.verdict.outcome) == (["refund"], "unclear")
    assert "rest on “refund”" in result.verdict.reason


def test_the_verdict_questions_a_near_perfect_score_that_columns_give_together():
    result = evaluate(noise(200).eval("y = a + b"))
    assert (result.giveaways, result.near_perfect) == ([], True)
    assert [f"“{name}”" in result.verdict.reason for name in "abc"] == [True, True, False]
    assert "nearly perfect" not in evaluate(noise(200).eval("y = a + b + y")).verdict.reason
