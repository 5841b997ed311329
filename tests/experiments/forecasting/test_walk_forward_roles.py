"""What is traded in a user's file, on which dates, and when a result is not to be trusted."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlp_lab.data.markets.firms import firms
from mlp_lab.data.markets.panel import month_ends
from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.forecasting.examples import ForecastExamples
from mlp_lab.experiments.forecasting.trading import trade
from mlp_lab.experiments.forecasting.walk_forward import EXPERIMENT
from mlp_lab.experiments.forecasting.walk_forward_columns import EXPERIMENT as COLUMNS

from .market_files import file_of, panel_in

N = 300
DAYS, MONTHS = np.busday_offset("2020-01-02", np.arange(N)), month_ends("1990-01", N)


class Market:
    """Columns of the kinds that files hold."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        path = 80 * np.exp(self.random.normal(0, 0.003, N * 20).cumsum()).reshape(N, 20)
        prices = path[:, 0], path.max(axis=1), path.min(axis=1), path[:, -1]
        self.open, self.high, self.low, self.close = np.round(prices, 2)
        self.change = np.append(0, 100 * np.diff(self.close) / self.close[:-1]).round(2)
        self.volume = np.exp(14 + self.persistent(0.6, 0.3)).round()
        self.steps = 9 + (self.random.choice([-1, 0, 0, 0, 0, 0, 1], N) / 4).cumsum()

    def noise(self, size=0.01):
        return self.random.normal(0, size, N).round(5)

    def walk(self):
        return (100 * np.exp(self.noise().cumsum())).round(2)

    def persistent(self, memory, size):
        return np.convolve(self.noise(size), memory ** np.arange(N))[:N].round(5)


def run(columns, dates=DAYS, **options):
    return EXPERIMENT(file=Upload.of(file_of({"Date": dates} | columns)), **options)


def taken(columns, **options):
    """The traded columns, and the predictors."""
    panel, _ = panel_in(file_of({"Date": DAYS} | columns), **options)
    return " ".join(panel.assets), " ".join(panel.names)


FILES = {
    "german": lambda m: (
        {"Erster": m.open, "Hoch": m.high, "Tief": m.low, "Schluss": m.close, "Stuecke": m.volume},
        ("Schluss", "Stuecke"),
    ),
    "close first, and its change": lambda m: (
        {"Dernier": m.close, "Ouv": m.open, "Haut": m.high, "Bas": m.low, "Variation": m.change},
        ("Dernier", ""),
    ),
    "adjusted": lambda m: (
        {"Ap": m.open, "Max": m.high, "Min": m.low, "Cierre": m.close, "Ajustado": 0.7 * m.close},
        ("Ajustado", ""),
    ),
    "two quotes": lambda m: (
        {"a": m.open, "b": m.close, "c": 3 * Market(99).open, "d": 3 * Market(99).close},
        ("b d", ""),
    ),
    "last": lambda m: ({"Open": m.open, "High": m.high, "Last": m.close}, ("Last", "")),
    "ticker and volume": lambda m: ({"XY": m.close, "Volume": m.volume}, ("XY", "")),
    "tickers like a quote": lambda m: ({"LOW": m.walk(), "OPEN": m.walk()}, ("LOW OPEN", "")),
    "row numbers": lambda m: ({"n": 254 + np.arange(N), "A": m.walk()}, ("A", "")),
    "asset is a price": lambda m: ({"Asset": m.walk(), "Index": m.walk()}, ("Asset Index", "")),
    "rate and average": lambda m: (
        {"A": m.close, "Leitzins": m.steps, "GD": np.convolve(m.close, [0.1] * 10, "same")},
        ("A", "Leitzins GD"),
    ),
    "named return": lambda m: (
        {"fund_return": m.noise(), "mood": m.noise(0.2), "log_variance": m.noise(0.3) - 9},
        ("fund_return", "mood log_variance"),
    ),
    "slow predictor": lambda m: (
        {"A": m.noise(), "B": m.noise(0.03), "slope": m.persistent(0.9, 0.01)},
        ("A B", "slope"),
    ),
    "listed late": lambda m: (
        {"A": m.walk(), "B": np.where(np.arange(N) < 200, np.nan, m.walk())},
        ("A B", ""),
    ),
}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("seed", range(3))
def test_only_prices_and_returns_are_traded(kind, seed):
    columns, expected = FILES[kind](Market(seed))
    assert taken(columns) == expected


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.floats(0, 0.95))
def test_assets_that_move_together_from_one_base_stay_apart(seed, shared):
    market = Market(seed)
    common = shared * market.noise()
    prices = {
        name: 100 * np.exp((common + (1 - shared**2) ** 0.5 * market.noise()).cumsum())
        for name in "ABCDE"
    }
    assert taken(prices) == ("A B C D E", "")


QUESTIONS = {
    "looks like prices": lambda m: ({"A": m.walk(), "B": m.noise()}, {"A": "prices"}),
    "times as widely": lambda m: ({"A": m.noise(), "B": m.noise(1)}, {"A": "returns"}),
    "“B” swings": lambda m: (
        {"A": m.walk(), "B": 50 + m.persistent(0.85, 4)},
        {"B": "characteristic"},
    ),
    "cannot be bought": lambda m: ({"A": m.walk(), "Yield": m.walk()}, {"Yield": "ignored"}),
    "closing price": lambda m: ({"A": m.close, "B": m.close + 0.01}, {"A": "prices"}),
    "No column looks like": lambda m: ({"A": m.steps, "B": m.volume}, {"A": "prices"}),
    "always above zero": lambda m: ({"A": m.walk(), "Return": m.volume}, {"Return": "ignored"}),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_doubt_is_a_question_that_roles_answer(question):
    columns, answer = QUESTIONS[question](Market())
    with pytest.raises(InputError, match=rf"{question}.*\?"):
        taken(columns)
    asked = COLUMNS(file=Upload.of(file_of({"Date": DAYS} | columns)))
    assert question in asked.question
    assert asked.columns["Date"].role == "date"
    assert taken(columns, roles=answer)[0] == "A"


def test_every_role_can_be_changed():
    market = Market()
    columns = {"Settled": DAYS + np.timedelta64(2, "D"), "Close": market.close, "B": market.walk()}
    assert taken(columns) == ("Close", "B")
    assert taken(columns, roles={"B": "prices"}) == ("Close B", "")
    result = run(columns, roles={"settled": "date", "Close": "characteristic"}, epochs=1)
    assert result.reading.roles == {"Settled": "date", "Close": "characteristic", "B": "prices"}
    assert result.dates[0] == "2020-01-04"
    with pytest.raises(InputError, match="roles: There is no column “Clse”"):
        taken(columns, roles={"Clse": "prices"})
    with pytest.raises(InputError, match="roles: “Settled” was not read as numbers"):
        taken(columns, roles={"Settled": "prices"})


def test_a_long_table_needs_no_known_heading():
    market = Market()
    columns = {
        "Tag": DAYS.repeat(2),
        "Land": ["DE"] * 2 * N,
        "WKN": [840400, 555750] * N,
        "Kurs": np.column_stack([market.walk(), market.walk()]).ravel(),
        "Umsatz": market.volume.repeat(2),
    }
    _, reading = panel_in(file_of(columns))
    assert list(reading.roles.values()) == ["date", "asset", "prices", "characteristic"]


def test_hours_in_a_column_of_their_own_are_no_assets():
    prices = 50 * np.exp(Market().noise(0.002).cumsum())
    columns = {"Date": DAYS[:50].repeat(6), "Hour": np.tile(range(10, 16), 50), "XY": prices}
    panel, _ = panel_in(file_of(columns))
    assert (panel.assets, panel.iso_dates()[7]) == (["XY"], "2020-01-03T11:00:00")


def test_all_assets_of_a_wide_table_share_its_predictors():
    market = Market()
    panel, _ = panel_in(
        file_of({"Date": DAYS, "A": market.walk(), "B": market.walk(), "x": market.steps})
    )
    np.testing.assert_array_equal(panel.characteristics[:, :, 0].T, [market.steps] * 2)


@pytest.mark.parametrize(
    ("size", "question"), [(0.12, r"0.1\d%, or 1\d%"), (0.04, r"0.0\d+%, or [34][.\d]*%")]
)
def test_calm_returns_in_percent_get_a_question(size, question):
    columns = {"Return": Market().noise(size)}
    with pytest.raises(InputError, match=rf"Is that {question}\?"):
        taken(columns)
    assert run(columns, unit="percent", epochs=1).reading.unit == "percent"


def test_each_asset_keeps_its_own_calendar():
    market, days = Market(), np.datetime64("2021-01-01") + np.arange(N).astype("timedelta64[D]")
    is_open = np.is_busday(days, holidays=["2021-09-06"])
    stock = np.where(is_open, market.walk(), np.nan)
    columns = {"Coin": market.walk(), "Stock": stock}
    own = [each for each in run(columns, days, epochs=1).forecasts if each.asset == "Stock"]
    returns = stock[is_open][1:] / stock[is_open][:-1] - 1
    assert [each.date for each in own] == days[150:][is_open[150:]].astype(str).tolist()
    np.testing.assert_allclose([each.actual for each in own], returns[-len(own) :])
    assert own[-1].mean == pytest.approx(returns[:-1].mean())

    panel, _ = panel_in(file_of({"Date": days} | columns))
    examples = ForecastExamples.of(panel)
    monday = examples.between(157, 158)[1]
    past = panel.returns[:157, 1][is_open[:157]]
    assert examples.inputs[monday, 1:3] == pytest.approx([past[-1], past[-3:].mean()])
    # The stock's weight is set on Friday, so the coin's weekend cannot change what it earns.
    only_stock = np.where([False, True], panel.returns, np.nan)
    forecast = market.random.normal(size=len(examples.date))
    changed = np.where(~is_open[examples.date - 1] & (examples.asset == 0), 9, forecast)
    before, after = (
        trade(examples, each, only_stock, 150, "long_short") for each in (forecast, changed)
    )
    np.testing.assert_allclose(after.gross[is_open[150:]][1:], before.gross[is_open[150:]][1:])


def test_monthly_assets_may_be_dated_on_different_days():
    market, nothing = Market(), np.full(N, np.nan)
    columns = {"A": np.append(market.walk(), nothing), "B": np.append(nothing, market.walk())}
    result = run(columns, np.append(MONTHS, MONTHS - np.timedelta64(2, "D")), epochs=1)
    assert result.forecast_count == 2 * N - 120
    assert result.periods_per_year == pytest.approx(24, rel=0.1)


@pytest.mark.parametrize("month", [50, 250])
def test_a_jump_is_named_and_misleads_no_model(month):
    prices = Market().walk()
    prices[month:] *= 10
    result = run({"Close": prices}, MONTHS)
    assert (result.verdict, result.doubts[0].cause) == ("no_evidence", "one_date")
    assert str(MONTHS[month]) in result.reason
    assert result.largest_returns[0].date == str(MONTHS[month])
    assert result.largest_returns[0].value == pytest.approx(9, abs=0.5)
    assert abs(result.forecasts[-1].mean) < 0.002


def test_a_level_that_seldom_moves_gets_no_trading_verdict():
    result = run({"Prime": Market().steps}, MONTHS)
    assert (result.verdict, result.doubts[0].cause) == ("no_evidence", "not_traded")
    assert "“Prime” seldom moves" in result.reason


def test_seasonal_sales_get_no_trading_verdict():
    sales = (
        Market().walk()
        * np.tile([1] * 11 + [1.03], N // 12)
        * (1 + np.sin(np.arange(N) * np.pi / 6) / 50)
    )
    result = run({"Ventas": sales}, MONTHS, epochs=2)
    assert "“Ventas” repeats its moves with the seasons" in result.reason


def test_a_volume_that_the_user_calls_a_price_gets_no_trading_verdict():
    result = run({"V": Market().volume}, MONTHS, roles={"V": "prices"}, epochs=2)
    assert (result.verdict, result.doubts[0].cause) == ("no_evidence", "not_traded")
    assert "“V” keeps coming back" in result.reason


@pytest.mark.parametrize("blur", [0.002, 0.017])
def test_a_leak_is_too_good_to_be_true(blur):
    market = Market()
    returns = market.noise()
    result = run({"Return": returns, "tip": np.roll(returns, -1) + market.noise(blur)})
    assert (result.verdict, result.doubts[0].cause) == ("no_evidence", "too_good")
    assert "“tip” has a correlation" in result.reason


def test_an_r_squared_that_a_month_could_have_is_too_good_for_a_day():
    days = np.busday_offset("2020-01-02", np.arange(700))
    random = np.random.default_rng(0)
    prices = 100 * np.exp(random.normal(0, 0.012, 700).cumsum())
    prices[random.choice(700, 25)] *= 1.1  # Each bad tick is taken back the next day.
    result = run({"Close": prices}, days)
    assert result.r2.mlp < 0.4
    assert result.reason.startswith("An R² of")


@pytest.mark.parametrize("interaction", [0.015, 0.03])
def test_a_signal_that_is_planted_in_a_file_is_still_found(interaction):
    panel = firms(40, 240, interaction, 0, 0, np.random.default_rng(0))
    a, b, _ = panel.characteristics.reshape(-1, 3).T.round(3)
    columns = {"asset": panel.assets * 240, "return": panel.returns.ravel(), "a": a, "b": b}
    result = run(columns, panel.dates.repeat(40), include=[])
    assert (result.verdict, result.doubts) == ("beats_baseline", [])


@pytest.mark.slow
def test_the_scripts_follow_the_roles_and_doubt_a_leak(run_script):
    market = Market()
    returns = market.noise()
    returns[40] = 3
    columns = {"A": returns, "tip": np.roll(returns, -1) + market.noise(0.002)}
    file = Upload.of(file_of({"Date": DAYS} | columns))
    options = {"roles": {"tip": "characteristic"}, "epochs": 2, "ensemble": 1}
    script, result = (
        run_script("walk-forward", file=file, **options),
        run(columns, **options),
    )
    assert script["r2"]["linear"] == pytest.approx(result.r2.linear, abs=1e-5)
    assert (script["verdict"], script["doubts"]) == ("no_evidence", [result.reason])
    script = run_script("walk-forward-columns", file=file, roles=options["roles"])
    assert script["data"]["columns"][1, :2].tolist() == ["A", "returns"]
