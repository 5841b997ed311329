"""What a walk forward found: scores, intervals, trading records and the verdict."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np

from mlp_lab.data.markets.panel import Panel, periods_per_year
from mlp_lab.engine.arrays import Array

from ..common.experiment import Model, Training
from .examples import FEATURES, Examples
from .procedure import Forecasts
from .scores import Advantage, advantage, r_squared
from .trading import Ledger, Rule, trade
from .windows import Window

T = TypeVar("T")

BASELINES = {"mean": "the historical mean", "linear": "the ridge regression"}


class Three(Model, Generic[T]):
    mean: T
    """Each asset's historical mean."""
    linear: T
    """The ridge regression."""
    mlp: T


class Advantages(Model):
    mean: Advantage
    linear: Advantage


class Record(Model):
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
    def of(cls, ledger: Ledger, cost_bps: float, per_year: float) -> "Record":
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


class Dates(Model):
    """One fit's window."""

    train_start: str
    validation_start: str
    test_start: str
    test_end: str
    """The last date that it forecasts."""
    r2: Three[float] | None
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


class Report(Training):
    verdict: Literal["beats_baseline", "no_evidence"]
    """`beats_baseline` only if both intervals of `advantage` lie above zero."""
    reason: str
    complete: bool
    """False only in a progress line's preview."""
    r2: Three[float]
    """Out of sample, against a forecast of zero, as fractions."""
    true_r2: float | None
    """What the true expected returns score, for made-up firms."""
    advantage: Advantages
    positions: Rule
    trading: Three[Record]
    periods_per_year: float
    assets: int
    features: list[str]
    forecast_count: int
    dates: list[str]
    windows: list[Dates]


@dataclass(frozen=True, slots=True)
class Study:
    panel: Panel
    examples: Examples
    windows: list[Window]
    forecasts: Forecasts

    def by_model(self) -> dict[str, Array]:
        mean = np.where(np.isnan(self.forecasts.linear), np.nan, self.examples.historical_mean)
        return {"mean": mean, "linear": self.forecasts.linear, "mlp": self.forecasts.mlp}

    def tested(self) -> Array:
        return self.examples.scored(np.flatnonzero(np.isfinite(self.forecasts.linear)))

    @property
    def can_report(self) -> bool:
        """Whether the windows fitted so far have met returns on two dates."""
        done = len(self.forecasts.fits)
        return done > 0 and bool(np.diff(self.examples.date[self.tested()]).any())

    def report(self, rule: Rule, cost_bps: float) -> Report:
        """Everything so far: it may be asked for before the last window is fitted."""
        panel, examples, rows, models = self.panel, self.examples, self.tested(), self.by_model()
        date, actual = examples.date[rows], examples.actual[rows]
        iso, per_year = panel.iso_dates(), periods_per_year(panel.dates)

        def r2(chosen: Array) -> Three[float]:
            truth = examples.actual[chosen]
            return Three[float](**{key: r_squared(truth, models[key][chosen]) for key in models})

        def describe(window: Window) -> Dates:
            own = rows[(window.test <= date) & (date < window.end)]
            return Dates(
                train_start=iso[window.train],
                validation_start=iso[window.validation],
                test_start=iso[window.test],
                test_end=iso[window.end - 1],
                r2=r2(own) if len(own) else None,
            )

        def record(forecast: Array) -> Record:
            returns = panel.returns[: self.windows[len(self.forecasts.fits) - 1].end]
            ledger = trade(examples, forecast, returns, self.windows[0].test, rule)
            return Record.of(ledger, cost_bps, per_year)

        scores, step = r2(rows), self.forecasts.diverged_at
        mlp = models["mlp"][rows]
        leads = {key: advantage(date, actual, mlp, models[key][rows]) for key in BASELINES}
        is_complete = len(self.forecasts.fits) == len(self.windows)
        wins = is_complete and not step and all(lead.low > 0 for lead in leads.values())
        truth = None if panel.expected is None else panel.expected[date, examples.asset[rows]]
        return Report(
            **Training.ending(step),
            verdict="beats_baseline" if wins else "no_evidence",
            reason=explain(scores, leads, step),
            complete=is_complete,
            r2=scores,
            true_r2=None if truth is None else r_squared(actual, truth),
            advantage=Advantages(**leads),
            positions=rule,
            trading=Three[Record](**{key: record(each) for key, each in models.items()}),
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
        return ExampleRows(date=self.examples.date.tolist(), inputs=inputs, actual=actual)


def percent(share: float, decimals: int = 2) -> str:
    return f"{share:z.{decimals}%}".replace("-", "−")


def explain(r2: Three[float], leads: dict[str, Advantage], step: int | None) -> str:
    if step:
        return f"Training blew up at step {step}. Try a lower learning rate."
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
