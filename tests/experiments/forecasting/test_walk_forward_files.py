"""The reader's own prices and returns."""

import json
import random

import numpy as np
import pytest

from mlp_lab.data.markets.panel import month_ends, periods_per_year
from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.forecasting.walk_forward import EXPERIMENT

from .market_files import panel_in

MONTHS = [str(date) for date in month_ends("2001-01", 80)]
RETURNS = np.random.default_rng(0).normal(0.005, 0.05, (80, 3)).round(4)
PRICES = 20 * np.cumprod(1 + RETURNS, axis=0)
SIZES = np.random.default_rng(1).normal(size=(80, 3)).round(3)


def text(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()


def long_rows(values=RETURNS, assets="ABC"):
    return [
        [date, asset, values[month, index], SIZES[month, index]]
        for month, date in enumerate(MONTHS)
        for index, asset in enumerate(assets)
    ]


def long(rows=None, header="date,asset,return,size"):
    return text(header, rows or long_rows())


def wide(values, header="Date,A,B,C", dates=MONTHS):
    return text(header, ([date, *row] for date, row in zip(dates, values, strict=False)))


def run(content, **settings):
    return EXPERIMENT(file=Upload.of(content), epochs=3, **settings)


@pytest.mark.parametrize(
    ("content", "values", "unit"),
    [
        (long(), "returns", "fraction"),
        (long(long_rows((100 * RETURNS).round(2)), "Month,Ticker,RET,size"), "returns", "percent"),
        (long(long_rows(assets=[101, 102, 103]), "date,permno,ret,size"), "returns", "fraction"),
        (long(long_rows(PRICES), "date,symbol,Adj Close,Volume"), "prices", None),
        (long(long_rows(np.log1p(RETURNS)), "date,asset,log_return,x"), "returns", "fraction"),
        (wide(RETURNS), "returns", "fraction"),
        (wide((100 * RETURNS).round(2)), "returns", "percent"),
        (wide([[f"{each:.2%}" for each in row] for row in RETURNS]), "returns", "percent"),
        (wide(PRICES), "prices", None),
    ],
    ids=range(9),
)
def test_every_layout_gives_the_same_returns(content, values, unit):
    panel, reading = panel_in(content)
    assert (reading.values, reading.unit) == (values, unit)
    assert panel.iso_dates() == MONTHS
    np.testing.assert_allclose(panel.returns[1:], RETURNS[1:], atol=1e-12)


@pytest.mark.parametrize(
    ("header", "when", "first", "per_year"),
    [
        ("Year", lambda n: 1940 + n, "1940-01-01", 1),
        ("year,month", lambda n: f"{2001 + n // 12},{n % 12 + 1}", "2001-01-01", 12),
        ("Rok,Miesiac", lambda n: f"{2001 + n // 12},{n % 12 + 1}", "2001-01-01", 12),
        ("Year,Month", lambda n: f"{2001 + n // 2},{['Jan', 'Jul'][n % 2]}", "2001-01-01", 2),
        ("time", lambda n: round(2001 + n / 12, 3), "2001-01-01", 12),
        ("Date", lambda n: f"{2001 + n // 12}.{n % 12 + 1:02}", "2001-01-01", 12),
        ("Quarter,Year", lambda n: f"{(n + 1) % 4 + 1},{2001 + (n + 1) // 4}", "2001-04-01", 4),
        (
            "year,month,day",
            lambda n: f"{2001 + n // 12},{n % 12 + 1},{15 + n % 2}",
            "2001-01-15",
            12,
        ),
    ],
)
def test_years_and_their_parts_are_dates(header, when, first, per_year):
    panel, _ = panel_in(wide(RETURNS, f"{header},A,B,C", map(when, range(80))))
    assert (panel.iso_dates()[0], periods_per_year(panel.dates)) == (first, per_year)
    np.testing.assert_array_equal(panel.returns, RETURNS)


def test_a_guess_can_be_corrected():
    panel, reading = panel_in(wide(RETURNS), unit="percent")
    assert reading.unit == "percent"
    np.testing.assert_allclose(panel.returns, RETURNS / 100)


def test_daily_quotes_under_a_header_of_three_rows():
    days = np.busday_offset("2020-01-02", np.arange(80))
    quotes = [[price, price + 1, price - 1, price, 1000] for price in PRICES[:, 0]]
    header = "Price,Close,High,Low,Open,Volume\nTicker,XY,XY,XY,XY,XY\nDate,,,,,"
    result = run(wide(quotes, header, days))
    assert (result.assets, result.periods_per_year, result.positions) == (1, 252, "directional")
    assert result.forecasts[-1].actual == pytest.approx(RETURNS[-1, 0])
    assert len(result.features) == 6


def test_factors_in_percent_above_a_second_table():
    months = [date[:7].replace("-", "") for date in MONTHS]
    rows = np.column_stack([100 * RETURNS, np.full(80, 0.2)]).round(2)
    annual = b"\n\n Annual Factors\n,Mkt-RF,SMB,HML,RF\n2001,9,1,-3,2\n2002,-4,2,1,2\n"
    result = run(b"Made from a database.\n\n" + wide(rows, ",Mkt-RF,SMB,HML,RF", months) + annual)
    assert (result.assets, len(result.dates), result.reading.unit) == (3, 80, "percent")
    assert result.forecasts[-1].actual == pytest.approx(RETURNS[-1, 2])


def test_row_order_does_not_matter():
    assert run(long(random.Random(0).sample(long_rows(), 240))).forecasts == run(long()).forecasts


def test_later_rows_change_neither_the_reading_nor_earlier_forecasts():
    rows = long_rows()
    later = [[date, asset, 300 * value, 9] for date, asset, value, _ in rows[153:]]
    later += [[date, "AA", 5, 1] for date in MONTHS[51:]]
    before, after = (
        [(each.date, each.asset, each.linear, each.mlp) for each in run(content).forecasts[:36]]
        for content in (long(), long(rows[:153] + later))
    )
    assert after == before
    assert after[-1][0] == MONTHS[51]


def test_a_missing_month_is_reported_and_never_bridged():
    prices = PRICES.astype(object)
    prices[60, 1] = ""
    result = run(wide(prices))
    assert "Gaps" in result.reading.notes[0]
    dates = {each.date for each in result.forecasts if each.asset == "B"}
    assert set(MONTHS[40:]) - dates == set(MONTHS[60:63])


def test_an_asset_keeps_its_name_and_a_misspelling_is_pointed_out():
    rows = long_rows(assets=["NA", "Beta", "Gamma"])
    rows[1][1], rows[2][1] = "BETA", "Gama"
    panel, reading = panel_in(long(rows))
    assert panel.assets == ["Beta", "Gama", "Gamma", "NA"]
    assert "such as “Gama”" in reading.notes[-1]


def test_a_column_that_holds_the_answer_is_pointed_out():
    rows = [[*row[:3], after[2]] for row, after in zip(long_rows(), long_rows()[3:], strict=False)]
    assert "next date’s value" in run(long(rows)).reading.notes[0]


AMBIGUOUS = [f"{day:02}/{month:02}/2020" for month in range(1, 9) for day in range(1, 11)]


def test_ambiguous_dates_are_settled_by_an_option():
    result = run(wide(RETURNS / 5, dates=AMBIGUOUS), corrections={"date_order": "day_first"})
    assert result.dates[1] == "2020-01-02"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (long([*long_rows(), [MONTHS[0], "B", 0.1, 1]]), "Lines 3 and 242 have a duplicate date"),
        (wide(RETURNS, dates=[MONTHS[1], *MONTHS[1:]]), "Lines 2 and 3 have a duplicate date"),
        (long(long_rows() * 2), "Lines 2 and 242 have a duplicate date, .* for “A”"),
        (wide(RETURNS, dates=AMBIGUOUS), "day_first or month_first"),
        (wide(RETURNS, dates=[*MONTHS[:9], "", *MONTHS[10:]]), "Line 11 has a value but no date"),
        (wide(RETURNS[:30]), "at least 48"),
        (text("a,b,c", RETURNS), "no column of dates"),
        (wide(RETURNS, "period,A,B,C", range(1, 81)), "“period” .* “1”.* Replace them with dates"),
        (long(header="date,asset,x,y"), "Is it traded too"),
        (wide(np.column_stack([PRICES[:, :2], RETURNS[:, 2]])), "“A” looks like prices"),
        (wide(np.vstack([PRICES[:79], [5, 0, 5]])), "“B” has the price 0"),
        (wide(PRICES[:48, :1], "Date,A"), "leaves .* dates to test on"),
    ],
    ids=range(12),
)
def test_a_file_that_cannot_be_used_gets_a_message(content, message):
    with pytest.raises(InputError, match=message):
        run(content)


@pytest.mark.parametrize("scale", [0, 1e-300, 1e300])
def test_extreme_returns_give_finite_scores(scale):
    result = run(long(long_rows(scale * RETURNS)), unit="fraction")
    assert type(result).model_validate_json(result.model_dump_json()) == result


@pytest.mark.parametrize(("step", "per_year"), [(1, 365), (7, 52), (91, 4), (365, 1)])
def test_periods_per_year(step, per_year):
    steps = np.timedelta64(step, "D") * np.arange(30)
    assert periods_per_year(np.datetime64("2000-01-01") + steps) == per_year


@pytest.mark.slow
def test_a_form_with_a_file(client):
    files = {"file": ("panel.csv", long(long_rows(assets=["=A1", "B", "C"])))}
    options = {"options": json.dumps({"include": ["forecasts", "csv"]})}
    result = client.post("/api/v1/walk-forward", files=files, data=options).json()
    assert result["forecasts"][0]["date"] == MONTHS[40]
    assert result["forecasts"][0]["actual"] == RETURNS[40, 0]
    assert result["csv"].splitlines()[1].startswith(f"{MONTHS[40]},'=A1,")


@pytest.mark.slow
def test_the_script_forecasts_the_readers_file(run_script):
    content = long(long_rows()[:200] + long_rows()[201:])
    script = run_script("walk-forward", file=Upload.of(content, "it's.csv"), epochs=3)
    assert script["r2"]["linear"] == pytest.approx(run(content).r2.linear, abs=1e-6)
