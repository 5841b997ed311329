"""Folds never part what belongs together, and never group an ordinary category."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.data.tables import read_table
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.tables import baselines, cross_validation
from mlp_lab.experiments.tables.table_evaluation import EXPERIMENT
from mlp_lab.experiments.tables.workflow import problem_of


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(baselines, "ROUNDS", 30)


def evaluate(frame, **options):
    file = Upload.of(frame.to_csv(index=False).encode())
    return EXPERIMENT(file=file, target="y", epochs=5, include_data=True, **options)


def read(frame, **options):
    return evaluate(frame, compare=False, **options)


def parted(result, labels):
    """How many labels have rows on both sides of some fold."""
    pairs = zip(result.data.train, result.data.held_out, strict=True)
    labels = np.asarray(labels)
    return sum(len(set(labels[train]) & set(labels[held_out])) for train, held_out in pairs)


def word(number):
    return "".join("bdfgklmnpr"[int(digit)] + "o" for digit in f"{number:03}").title()


LABELS = {"number": lambda n: 101 + n, "code": "K{:03}".format, "word": word}


def clustered(heading, label, count, size, shared, layout, seed=0):
    """`count` clusters of about `size` rows. `shared` of five columns describe the cluster."""
    random = np.random.default_rng(seed)
    sizes = np.full(count, size) if layout == "even" else 1 + random.poisson(size - 1, count)
    who = np.repeat(np.arange(count), sizes)
    who = random.permutation(who) if layout == "mixed" else who
    x = random.normal(size=(len(who), 5))
    x[:, :shared] = 0.1 * x[:, :shared] + random.normal(size=(count, shared))[who]
    frame = pd.DataFrame(x.round(3), columns=[*"abcde"])
    frame[heading] = list(map(LABELS[label], who))
    return frame.assign(y=(10 * random.normal(size=count)[who] + random.normal(size=len(who))))


@pytest.mark.parametrize(
    "kind",
    [
        ("patient_id", "number", 60, 5, 5, "even"),
        ("PatientID", "code", 200, 2, 0, "mixed"),
        ("userid", "number", 50, 6, 0, "mixed"),
        ("subject#", "number", 12, 80, 1, "sorted"),
        ("Participant", "word", 8, 40, 0, "even"),
        ("customer name", "word", 90, 4, 0, "mixed"),
        ("id", "number", 100, 3, 0, "sorted"),
        ("mouse_id", "number", 40, 6, 0, "mixed"),
        ("engine_id", "number", 12, 60, 3, "sorted"),
        ("name", "word", 32, 6, 3, "sorted"),
        ("Proband", "code", 40, 5, 0, "even"),
        ("Proband", "code", 40, 5, 3, "mixed"),
        ("Proband", "number", 40, 5, 3, "sorted"),
        ("VP", "number", 40, 5, 5, "mixed"),
        ("пациент", "word", 50, 5, 5, "mixed"),
        ("recording", "code", 12, 50, 5, "sorted"),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_repeated_subjects_are_grouped(kind, seed):
    frame = clustered(*kind, seed)
    result = read(frame)
    assert (result.validation.split, result.validation.group_column) == ("grouped", kind[0])
    assert parted(result, frame[kind[0]]) == 0


@pytest.mark.parametrize(
    "kind",
    [
        ("neighborhood", "word", 25, 20, 2, "mixed"),
        ("Neighborhood", "code", 60, 5, 3, "even"),
        ("neighborhood_id", "number", 30, 10, 2, "sorted"),
        ("zip code", "number", 70, 8, 2, "mixed"),
        ("category_id", "number", 12, 40, 0, "mixed"),
        ("Stadtteil", "word", 25, 12, 2, "sorted"),
        ("Stadtteil", "code", 25, 12, 1, "mixed"),
        ("quartier", "word", 12, 50, 3, "sorted"),
        ("make", "word", 30, 8, 3, "mixed"),
        ("species", "word", 6, 50, 5, "even"),
        ("letter", "word", 12, 40, 1, "even"),
        ("store_id", "number", 10, 60, 0, "mixed"),
        ("patient_age", "number", 50, 6, 1, "mixed"),
        ("visits_per_customer", "number", 20, 15, 0, "mixed"),
        ("number of rooms", "number", 20, 15, 0, "even"),
        ("dose", "number", 20, 10, 0, "even"),
        ("PID", "number", 7, 50, 1, "mixed"),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_an_ordinary_category_or_count_is_not_grouped(kind, seed):
    assert read(clustered(*kind, seed)).validation.split == "shuffled"


def test_a_table_sorted_by_a_measurement_that_the_others_follow_is_not_grouped():
    power = np.repeat(np.arange(60, 100), 5)
    x = power[:, None] + np.random.default_rng(0).normal(0, 2, (200, 4))
    frame = pd.DataFrame(x, columns=[*"abcy"]).assign(power=power)
    assert read(frame).validation.split == "shuffled"


def test_grouping_removes_the_skill_of_knowing_a_subject_and_can_be_switched_off_or_chosen():
    frame = clustered("patient_id", "number", 60, 5, 5, "even")
    grouped, leaky = evaluate(frame), evaluate(frame, split="shuffled")
    assert min(grouped.scores.values()) > 0.95 * grouped.scores["constant"]
    assert "No model beats the constant" in grouped.verdict.reason
    assert (grouped.giveaways, len(grouped.data.numbers)) == ([], 5)
    assert leaky.scores["boosting"] < 0.6 * leaky.scores["constant"]
    assert "The same “patient_id” can be in both" in " ".join(leaky.notes)
    frame = frame.rename(columns={"patient_id": "town"})
    assert parted(read(frame, group_by="Town"), frame.town) == 0 < parted(read(frame), frame.town)


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 2)), max_size=60), st.integers(2, 5))
def test_dealing_keeps_each_group_whole_and_leaves_no_fold_empty(rows, count):
    groups, classes = np.array([*rows, *((each, 0) for each in range(13))]).T
    dealt = cross_validation.shuffled(groups, classes, count, np.random.default_rng(0))
    assert sorted(np.concatenate([fold.held_out for fold in dealt])) == list(range(len(groups)))
    for fold in dealt:
        assert len(fold.held_out)
        assert set(groups[fold.train]).isdisjoint(groups[fold.held_out])


@pytest.mark.parametrize(("columns", "copies"), [(4, 2), (1, 3), (3, 10)])
@pytest.mark.parametrize("split", ["auto", "shuffled", "row_order"])
def test_copies_share_a_fold_even_under_ids_of_their_own(columns, copies, split):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(80, columns))).add_prefix("x")
    frame["y"] = random.choice(["yes", "no"], 80)
    frame = pd.concat([frame] * copies).sample(frac=1, random_state=0)
    assert parted(read(frame.assign(Id=range(len(frame))), split=split), frame.index) == 0


def test_copies_share_a_fold_under_another_subject_number_or_time_stamp():
    frame = clustered("patient_id", "number", 40, 4, 5, "even")
    frame = pd.concat([frame, frame[:40].assign(patient_id=frame.patient_id + 500)])
    order = np.random.default_rng(0).choice(9999, len(frame), replace=False)
    frame = frame.assign(lfd=order, sent=np.datetime64("2024-01-01T00") + order.astype("m8[h]"))
    result = read(frame)
    assert parted(result, frame.index) == parted(result, frame.patient_id) == 0
    assert parted(read(frame, split="shuffled"), frame.index) == 0


def test_rows_that_agree_because_the_columns_are_coarse_are_no_copies():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (200, 2)), columns=[*"ab"])
    result = evaluate(frame.assign(y=frame.a ^ frame.b))
    assert result.scores["boosting"] == 1
    assert "repeats" not in " ".join(result.notes)


def walk(step, rows=120):
    dates = pd.date_range("2015-11-01", periods=rows, freq=step)
    random = np.random.default_rng(0)
    return dates, pd.DataFrame(
        {"x": random.normal(size=rows), "y": random.normal(size=rows).cumsum()}
    )


@pytest.mark.parametrize(
    ("step", "parts"),
    [
        ("MS", {"year": "%Y", "month": "%m"}),
        ("MS", {"Year": "%Y", "Month": "%B"}),
        ("MS", {"sale_yr": "%y", "sale_mo": "%b"}),
        ("D", {"Jahr": "%Y", "Monat": "%m", "Tag": "%d"}),
        ("h", {"date": "%Y-%m-%d", "hr": "%H"}),
        ("W-MON", {"when": "%G-W%V"}),
        ("D", {"when": "%G-W%V-%u"}),
        ("W-MON", {"year": "%G", "week": "%V"}),
        ("h", {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H"}),
    ],
)
def test_parts_make_a_date_in_any_order_of_rows(step, parts):
    dates, frame = walk(step)
    frame = frame.assign(
        **{name: dates.strftime(form).str.lstrip("0") for name, form in parts.items()}
    )
    frame = frame.replace("", "0").sample(frac=1, random_state=0)
    result = read(frame)
    assert (result.validation.split, result.validation.date_columns) == ("time", [*parts])
    for train, held_out in zip(result.data.train, result.data.held_out, strict=True):
        assert frame.index[train].max() < frame.index[held_out].min()


def test_dates_are_known_by_their_values_under_any_heading():
    dates, frame = walk("MS", 60)
    for parts in (
        {"Rok": dates.year, "Miesiąc": dates.month},
        {"x1": (dates.year + (dates.month - 1) / 12).to_numpy().round(3)},
        {"ts": 1_600_000_000 + 3600 * np.arange(60)},
    ):
        assert read(frame.assign(**parts)).validation.date_columns == [*parts]
    built = np.random.default_rng(0).integers(1900, 2020, 60)
    assert read(frame.assign(Baujahr=built)).validation.split == "shuffled"


def test_a_week_beside_a_month_is_not_counted_twice():
    dates, frame = walk("D", 400)
    frame = frame.assign(year=dates.year, month=dates.month, week=dates.isocalendar().week.array)
    assert read(frame).validation.date_columns == ["year", "month"]


def test_the_last_value_is_the_row_before_when_row_order_is_declared_to_be_time():
    _, frame = walk("D")
    assert "last_value" not in evaluate(frame).scores
    result = evaluate(frame, split="row_order")
    assert (result.validation.split, result.validation.date_column) == ("time", None)
    steps = np.diff(frame.y)[19:].reshape(5, 20)
    assert result.fold_scores["last_value"] == pytest.approx(np.sqrt(np.square(steps).mean(axis=1)))
    assert result.best == "last_value"
    assert "No model beats the last value" in result.verdict.reason
    assert read(frame, split="time").data.train == result.data.train


def test_each_series_of_a_panel_has_its_own_last_value():
    dates, frame = walk("D", 60)
    shops = [
        frame.assign(day=dates, shop=name, y=at * 100 + np.arange(60.0))
        for at, name in enumerate("ABC")
    ]
    assert evaluate(pd.concat(shops)).scores["last_value"] == pytest.approx(1)


def copied_among_subjects(copies):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(100, 3)), columns=[*"abc"])
    frame = pd.concat([frame.assign(y=random.choice(["yes", "no"], 100))] * copies)
    return frame.assign(patient_id=random.integers(0, 30, len(frame)))


def test_no_fold_trains_on_copies_that_are_spread_over_most_subjects():
    frame = copied_among_subjects(3)
    result = evaluate(frame)
    assert parted(result, frame.index) == parted(result, frame.patient_id) == 0
    assert max(result.scores.values()) < 0.62


def test_copies_that_are_too_many_to_leave_out_make_the_verdict_unclear():
    verdict = evaluate(copied_among_subjects(12), folds=2).verdict
    assert (verdict.outcome, "The same rows recur" in verdict.reason) == ("unclear", True)


@pytest.mark.parametrize(("name", "start"), [("t", 0), ("TIME", 1), ("time_step", 500)])
def test_a_counter_of_time_gives_time_folds(name, start):
    frame = walk("D", 40)[1].assign(**{name: start + np.arange(40)})
    assert read(frame).validation.date_columns == [name]
    assert read(frame.sample(frac=1, random_state=0)).validation.date_columns == [name]
    durations = np.sort(np.random.default_rng(0).integers(1, 300, 40))
    assert read(frame.assign(**{name: durations})).validation.split == "shuffled"


def doubt_of(frame, **options):
    table = read_table(frame.to_csv(index=False).encode())
    return problem_of(table, EXPERIMENT.request(target="y", **options)).split.doubt


def test_a_target_that_follows_row_order_is_doubted_unless_the_table_is_sorted_by_it():
    _, frame = walk("D", 300)
    verdict = evaluate(frame, folds=2).verdict
    assert (verdict.outcome, "Neighboring rows" in verdict.reason) == ("unclear", True)
    spells = frame.assign(y=np.repeat([*"ab"] * 10, 15))
    assert "Neighboring rows" in doubt_of(spells)
    assert doubt_of(frame, split="shuffled") is None
    by_kind = frame.assign(kind=np.repeat([*"abc"], 100), y=frame.x + np.repeat([0, 9, 5], 100))
    assert doubt_of(by_kind.assign(x=frame.x.to_numpy()[::-1])) is None
    for table in (frame, spells):
        assert doubt_of(table.sort_values("y")) is None
        assert doubt_of(table.sample(frac=1, random_state=0)) is None


@pytest.mark.parametrize("form", ["{}_{}", "{}T{}", "{}-take{}.wav"])
def test_subjects_are_found_inside_a_row_id(form):
    frame = clustered("who", "code", 40, 5, 5, "mixed")
    who = frame.pop("who")
    frame["sample"] = list(map(form.format, who, who.groupby(who).cumcount()))
    result = read(frame)
    assert (result.validation.group_column, parted(result, who)) == ("sample", 0)


def test_a_row_id_that_starts_with_the_class_names_no_subject():
    frame = clustered("y", "word", 12, 20, 5, "even").assign(y=np.repeat([*"ABCDEFGHIJKL"], 20))
    frame["id"] = frame.y + "_" + frame.index.astype(str)
    assert read(frame).validation.split == "shuffled"


@pytest.mark.parametrize(
    ("kind", "is_doubted"),
    [
        (("Proband", "code", 8, 30, 5, "mixed"), True),
        (("Proband", "code", 6, 30, 0, "even"), True),
        (("VP", "number", 7, 30, 5, "even"), True),
        (("subject", "word", 3, 50, 0, "mixed"), True),
        (("species", "word", 6, 30, 5, "even"), False),
        (("Farbe", "word", 6, 30, 1, "mixed"), False),
        (("dose", "number", 6, 30, 0, "even"), False),
    ],
)
def test_a_few_values_that_may_be_subjects_are_named_in_a_doubt(kind, is_doubted):
    frame = clustered(*kind).sample(frac=1, random_state=0)
    assert (f"“{kind[0]}” may name" in (doubt_of(frame) or "")) == is_doubted
