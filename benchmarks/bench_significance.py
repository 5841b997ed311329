"""How often the walk-forward test finds a difference in pure noise, and finds a planted signal."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from mlp_lab.data.markets.panel import month_ends
from mlp_lab.data.tables import write_csv
from mlp_lab.engine.arrays import Array
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.forecasting.walk_forward import EXPERIMENT, WalkForwardResult

from .report import against, table

SERIES, MONTHS, VOLATILITY, PROMISE = 200, 240, 0.04, 0.075


def clustered(random: Generator) -> Array:
    """GARCH(1, 1): a large move makes more large moves likely."""
    shocks, variance = random.standard_normal(MONTHS), 1.0
    for month in range(MONTHS):
        shocks[month] *= np.sqrt(variance)
        variance = 0.05 + 0.15 * shocks[month] ** 2 + 0.8 * variance
    return VOLATILITY * shocks


def jumping(random: Generator) -> Array:
    """On one date the price is multiplied or divided by 2 to 10, as by a split."""
    moves = random.normal(0, VOLATILITY, MONTHS)
    moves[random.integers(1, MONTHS)] += random.choice([-1, 1]) * np.log(random.uniform(2, 10))
    return moves


NOISES: dict[str, Callable[[Generator], Array]] = {
    "Gaussian": lambda random: random.normal(0, VOLATILITY, MONTHS),
    "Heavy-tailed": lambda random: VOLATILITY / np.sqrt(3) * random.standard_t(3, MONTHS),
    "Volatility-clustered": clustered,
    "Jumping": jumping,
}
"""Each gives the changes in a price's logarithm, which nothing can forecast."""


def on_noise(noise: str, seed: int) -> WalkForwardResult:
    prices = 100 * np.exp(NOISES[noise](np.random.default_rng(seed)).cumsum())
    text = write_csv({"Date": month_ends("2000-01", MONTHS).astype(str), "Close": prices})
    result: WalkForwardResult = EXPERIMENT(file=Upload.of(text.encode()), include=[])
    return result


def rates(noise: str, series: int) -> list[float]:
    """The shares with an interval above zero, with one below zero, and with `beats_baseline`."""
    results = [on_noise(noise, seed) for seed in range(series)]
    return [
        float(np.mean([any(lead.low > 0 for _, lead in each.advantage) for each in results])),
        float(np.mean([any(lead.high < 0 for _, lead in each.advantage) for each in results])),
        float(np.mean([each.verdict == "beats_baseline" for each in results])),
    ]


def main() -> None:
    def row(noise: str) -> list[str]:
        ahead, behind, wins = rates(noise, SERIES)
        target = against(f"{PROMISE:.1%}", max(ahead, behind) <= PROMISE)
        return [noise, f"{ahead:.1%}", f"{behind:.1%}", f"{wins:.1%}", target]

    header = ["Noise", "Ahead of either baseline", "Behind either", "`beats_baseline`", "Target"]
    table(f"False findings in {SERIES} random walks of each kind", header, map(row, NOISES))

    def found(interaction: float) -> list[str]:
        settings = {"data": "firms", "interaction": interaction, "include": []}
        verdicts = [EXPERIMENT(**settings, seed=seed).verdict for seed in range(20)]
        return [str(interaction), f"{verdicts.count('beats_baseline')} of 20"]

    header = ["Interaction", "`beats_baseline`"]
    table("Planted signals that are found", header, map(found, (0.005, 0.01, 0.015)))
