"""Kenneth French's monthly portfolios of US stocks, 1949 to 2017. See french_portfolios/."""

import gzip
import re
from functools import cache
from pathlib import Path

import numpy as np

from .panel import Panel, month_ends

FILE = Path(__file__).parent / "french_portfolios" / "returns.csv.gz"
MONTHS, PORTFOLIOS = 819, 30


@cache
def portfolios() -> Panel:
    """Returns in excess of the risk-free rate, with each portfolio's three ranks."""
    header, *lines = gzip.decompress(FILE.read_bytes()).decode().splitlines()
    _, _, *assets = header.split(",")
    percent = np.loadtxt(lines, delimiter=",", usecols=range(1, len(assets) + 2))
    excess = (percent[:, 1:] - percent[:, :1]) / 100
    described = np.broadcast_to([ranks(asset) for asset in assets], (*excess.shape, 3))
    names = ["size rank", "value rank", "momentum rank"]
    return Panel(month_ends(lines[0][:7], len(lines)), assets, excess, described, names)


def ranks(portfolio: str) -> list[float]:
    """S1V5 is the smallest fifth by size and the highest by value. An industry has no ranks."""
    found = dict(re.findall(r"([SVM])(\d)", portfolio))
    return [float(found.get(sort, np.nan)) for sort in "SVM"]
