"""What a walk forward found: scores, intervals, trading records and the verdict."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np

from mlp_lab.data.markets.panel import Panel, periods_per_year
from mlp_lab.engine.arrays import Array

from ..contract.experiment import Model, Training, Verdict
from .doubts import Audit, Doubt, Move, largest_returns
from .examples import FEATURES, ForecastExamples
from .procedure import Forecasts
from .scores import Advantage, advantage, percent, r_squared
from .trading import Ledger, Rule, buy_and_hold, trade
from .windows import Window

T = TypeVar("T")

BASELINES = {"mean": "the historical mean", "linear": "the ridge regression"}


class ByModel(Model, Generic[T]):
    mean: T
    """Each asset's historical mean."""
    linear: T
    """The ridge regression."""
    mlp: T


class Advantages(Model):
    mean: Advantage
    linear: Advantage


class TradingRecord(Model):
    """Trading on one model's forecasts. Returns are shares of a fixed capital."""

    gross: list[float]
    """The return before costs, at each date from the first window's `test_start`."""
    traded: list[float]
    """Purchases plus sales, at each of those dates."""
    turnover: float
    """The mean of `traded`."""
    gross_return: float
    """Summed over the dates, not compounded."""
    net_return: float
    gross_sharpe: float
    """Annualized."""
    net_sharpe: float
    break_even_bps: float | None
    """The cost that takes all the profit. Null if there is no profit to take."""

    @classmethod
    def of(cls, ledger: Ledger, cost_bps: float, per_year: float) -> "TradingRecord":
        return cls(
            gross=ledger.gross.round(8).tolist(),
            traded=ledger.turnover.round(6).tolist(),
            turnover=ledger.turnover.mean(),
            gross_return=ledger.gross.sum(),
            net_return=ledger.net(cost_bps).sum(),
            gross_sharpe=ledger.sharpe(0, per_year),
            net_sharpe=ledger.sharpe(cost_bps, per_year),
            break_even_bps=ledger.break_even_bps,
        )


class TradingRecords(ByModel[TradingRecord]):
    buy_and_hold: TradingRecord
    """Equal amounts of the assets at the first forecast, never traded again."""


class WindowDates(Model):
    """One fit's window."""

    train_start: str
    validation_start: str
    test_start: str
    test_end: str
    """The last date that it forecasts."""
    r2: ByModel[float] | None
    """On its test dates. Null while it has yet to be fitted, or if they hold no return."""


class Forecast(Model):
    date: str
    asset: str
    actual: float
    mean: float
    linear: float
    mlp: float


class ExampleRows(Model):
    """What the models were given, before scaling. Null marks a gap."""

    date: list[int]
    """The place in `dates` of the date whose return is forecast."""
    inputs: list[list[float | None]]
    actual: list[float | None]
    is_jump: list[bool]
    """Whether `actual` is left out of training and validation, though it is scored."""


class ForecastReport(Training):
    verdict: Literal["beats_baseline", "no_evidence"]
    """`beats_baseline` only if both intervals of `advantage` lie above zero, without `doubts`."""
    reason: str
    doubts: list[Doubt]
    """Why the scores cannot be trusted, if they cannot."""
    largest_returns: list[Move]
    """Of the whole history, up or down. Faults in the data often show here."""
    complete: bool
    """False only in a progress line's preview."""
    r2: ByModel[float]
    """Out of sample, against a forecast of zero, as fractions."""
    true_r2: float | None
    """What the true expected returns score, for made-up firms."""
    advantage: Advantages
    positions: Rule
    trading: TradingRecords
    periods_per_year: float
    """On the dates that are forecast."""
    assets: int
    features: list[str]
    forecast_count: int
    dates: list[str]
    windows: list[WindowDates]


@dataclass(frozen=True, slots=True)
class Study:
    panel: Panel
    examples: ForecastExamples
    windows: list[Window]
    forecasts: Forecasts

    @property
    def end(self) -> int:
        """The date after the last that has been forecast so far."""
        return self.windows[len(self.forecasts.fits) - 1].end

    def by_model(self) -> dict[str, Array]:
        mean = np.where(np.isnan(self.forecasts.linear), np.nan, self.examples.historical_mean)
        return {"mean": mean, "linear": self.forecasts.linear, "mlp": self.forecasts.mlp}

    def tested(self) -> Array:
        """The rows of the finished windows that met a return."""
        rows = self.examples.scored(self.examples.between(0, self.end))
        return rows[np.isfinite(self.forecasts.linear[rows])]

    @property
    def can_report(self) -> bool:
        """Whether the windows fitted so far have met returns on two dates."""
        done = len(self.forecasts.fits)
        return done > 0 and bool(np.diff(self.examples.date[self.tested()]).any())

    def report(self, rule: Rule, cost_bps: float) -> ForecastReport:
        """Everything so far: it may be asked for before the last window is fitted."""
        panel, examples, rows, models = self.panel, self.examples, self.tested(), self.by_model()
        date, actual = examples.date[rows], examples.actual[rows]
        first, end = self.windows[0].test, self.end
        iso, per_year = panel.iso_dates(), periods_per_year(panel.dates[first - 1 :])

        def r2(chosen: Array) -> ByModel[float]:
            truth = examples.actual[chosen]
            return ByModel[float](**{key: r_squared(truth, models[key][chosen]) for key in models})

        def describe(window: Window) -> WindowDates:
            own = rows[(window.test <= date) & (date < window.end)]
            return WindowDates(
                train_start=iso[window.train],
                validation_start=iso[window.validation],
                test_start=iso[window.test],
                test_end=iso[window.end - 1],
                r2=r2(own) if len(own) else None,
            )

        returns = panel.returns[:end]
        ledgers = {key: trade(examples, each, returns, first, rule) for key, each in models.items()}
        sharpe = max(ledger.sharpe(0, per_year) for ledger in ledgers.values())
        ledgers["buy_and_hold"] = buy_and_hold(returns, first)
        records = {key: TradingRecord.of(each, cost_bps, per_year) for key, each in ledgers.items()}

        scores, step = r2(rows), self.forecasts.diverged_at
        mlp = models["mlp"][rows]
        leads = {key: advantage(date, actual, mlp, models[key][rows]) for key in BASELINES}
        is_complete = len(self.forecasts.fits) == len(self.windows)
        doubts = []
        if is_complete and panel.expected is None:  # A signal that we planted may be any size.
            doubts = Audit(panel, examples, rows, models).doubts(sharpe, (end - first) / per_year)
        is_trusted = is_complete and not step and not doubts
        wins = is_trusted and all(lead.low > 0 for lead in leads.values())
        truth = None if panel.expected is None else panel.expected[date, examples.asset[rows]]
        return ForecastReport(
            **Training.ending(step),
            verdict="beats_baseline" if wins else "no_evidence",
            reason=explain(scores, leads, step, doubts),
            doubts=doubts,
            largest_returns=largest_returns(panel),
            complete=is_complete,
            r2=scores,
            true_r2=None if truth is None else r_squared(actual, truth),
            advantage=Advantages(**leads),
            positions=rule,
            trading=TradingRecords(**records),
            periods_per_year=per_year,
            assets=len(panel.assets),
            features=[*FEATURES, *panel.names],
            forecast_count=len(rows),
            dates=iso,
            windows=[describe(window) for window in self.windows],
        )

    def columns(self) -> dict[str, list[object]]:
        """Each forecast that met a return, under the names of `Forecast`."""
        rows, iso = self.tested(), self.panel.iso_dates()
        numbers = {"actual": self.examples.actual, **self.by_model()}
        return {
            "date": [iso[index] for index in self.examples.date[rows]],
            "asset": [self.panel.assets[index] for index in self.examples.asset[rows]],
            **{name: values[rows].tolist() for name, values in numbers.items()},
        }

    def example_rows(self) -> ExampleRows:
        inputs, actual = (
            np.where(np.isnan(values), np.array(None), values).tolist()
            for values in (self.examples.inputs, self.examples.actual)
        )
        date, is_jump = self.examples.date.tolist(), self.examples.is_jump.tolist()
        return ExampleRows(date=date, inputs=inputs, actual=actual, is_jump=is_jump)


def explain(
    r2: ByModel[float], leads: dict[str, Advantage], step: int | None, doubts: list[Doubt]
) -> str:
    if step:
        return Verdict.blown_up(step).reason
    if doubts:
        return " ".join(doubt.reason for doubt in doubts)
    scores = (
        f"The MLP’s R² is {percent(r2.mlp)}, against {percent(r2.linear)} for the ridge regression "
        f"and {percent(r2.mean)} for the historical mean."
    )
    behind = " and ".join(BASELINES[key] for key, lead in leads.items() if lead.high < 0)
    unsure = " or ".join(BASELINES[key] for key, lead in leads.items() if lead.low <= 0)
    if behind:
        return f"{scores} It does significantly worse than {behind}."
    if unsure:
        return f"{scores} It cannot be told apart from {unsure}."
    return f"{scores} Both leads are too large to put down to luck."
