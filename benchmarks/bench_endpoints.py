"""Every workload in this process, over HTTP and in the browser, ranked by its gap to a floor.

The floor is the time in matrix products, plus two bare NumPy calls for each product: one for a
bias and one for an activation. It is blank where no `Network` is passed through, as in
`gradient-norms`. `python -m benchmarks.bench_endpoints width` times one endpoint.
"""

import gc
import json
import os
import sys
import timeit
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import cache, partial
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Page
from pydantic import ValidationError
from threadpoolctl import threadpool_limits

from mlp_lab.experiments import catalog
from mlp_lab.experiments.contract.experiment import InputError

from . import watch
from .bench_figures import LIVE, watched_page
from .bench_http import Client, fresh
from .lab import Server, chromium, serve
from .report import race, seconds, table
from .workloads import Body, Workload, workloads

REPEATED_BELOW = 0.1  # seconds. A longer run is timed once.
RANKED = 8
HEADER = ["Endpoint", "Workload", "Engine", "HTTP", "Drawing", "Products", "Floor", "Estimate"]
SINCE_THE_REPLY = """() => times.ready - Math.max(...performance.getEntriesByType("resource")
  .filter((each) => each.name.includes("/api/") && each.responseEnd < times.ready)
  .map((each) => each.responseEnd))"""


@dataclass
class Timing:
    """In seconds."""

    workload: Workload
    engine: float
    http: float
    products: watch.Products
    estimate: float
    drawing: float | None = None

    @property
    def floor(self) -> float:
        return self.products.seconds + 2 * self.products.count * bare_call()

    @property
    def misestimate(self) -> float:
        return max(self.estimate / self.engine, self.engine / self.estimate)

    def row(self) -> list[str]:
        times = self.engine, self.http, self.drawing
        shares = self.products.seconds / self.engine, self.floor / self.engine
        return [
            f"`{self.workload.endpoint}`",
            self.workload.label,
            *("" if each is None else f"{each * 1e3:,.1f}" for each in times),
            *(f"{min(each, 1):.0%}" if each else "" for each in shares),
            f"{self.estimate / self.engine:.1f}x",
        ]


@cache
def bare_call() -> float:
    small = {"x": np.ones((10, 4), np.float32)}
    return min(timeit.repeat("x * x", number=1000, globals=small)) / 1000


def over_http(server: Server, endpoint: str, body: Body) -> float:
    with closing(Client(server)) as client:
        client.call("/healthz")
        path = f"/api/v1/{endpoint}"
        once = seconds(partial(client.call, path, body))
        if once > REPEATED_BELOW or "seed" not in catalog()[endpoint].request.model_fields:
            return once
        return race({"": lambda: client.call(path, body | {"seed": next(fresh)})}, 3)[""]


def drawing(page: Page, server: Server, workload: Workload) -> float | None:
    """From the last byte of the reply, which the server has just cached, to the painted figure."""
    figure = next(iter(catalog()[workload.endpoint].figures), None)
    if figure in (None, LIVE) or "network" in workload.body:  # No link can hold a network.
        return None
    request = catalog()[workload.endpoint].request(**workload.body)
    settings = request.model_dump(mode="json")  # All of them, since a figure may start elsewhere.
    query = urlencode({name: json.dumps(value) for name, value in settings.items()})
    page.goto(f"{server.url}/figure/{figure}?{query}")
    page.evaluate("ending.promise")
    return page.evaluate(SINCE_THE_REPLY) / 1e3


def measure(server: Server, workload: Workload) -> Timing:
    experiment = catalog()[workload.endpoint]
    request = experiment.request.model_validate(workload.body)
    if excess := request.cost().excess:
        raise InputError("cost", excess)
    run = partial(experiment.finish, request)
    with threadpool_limits(os.cpu_count()) if request.uses_every_core else nullcontext():
        with watch.products() as products:
            engine = seconds(run)
        if engine < REPEATED_BELOW:
            engine = race({"": run}, 3)[""]
    http = over_http(server, workload.endpoint, workload.body)
    return Timing(workload, engine, http, products, request.cost().seconds)


def rows(
    page: Page, server: Server, endpoints: Sequence[str], into: list[Timing]
) -> Iterator[list[str]]:
    """Of an endpoint's activations and optimizers, only the slowest is drawn and gets a row."""
    for endpoint in endpoints:
        every = list(workloads(endpoint))
        warm_up(server, every[-1])
        if not any(workload.kind == "tenfold" for workload in every):
            yield [f"`{endpoint}`", "10x: it has no size to raise"]
        choices = []
        for workload in every:
            try:
                into.append(timing := measure(server, workload))
            except ValidationError as error:
                yield [f"`{endpoint}`", workload.label, f"Past a limit: {error.errors()[0]['msg']}"]
            except InputError as error:
                yield [f"`{endpoint}`", workload.label, f"Refused: {error.problem}"]
            else:
                if workload.kind == "choice":
                    choices.append(timing)
                else:
                    timing.drawing = drawing(page, server, workload)
                    yield timing.row()
        if choices:
            slowest = max(choices, key=lambda each: each.engine)
            slowest.drawing = drawing(page, server, slowest.workload)
            name, label, *figures = slowest.row()
            yield [name, f"slowest of {len(choices)}: {label}", *figures]


def warm_up(server: Server, workload: Workload) -> None:
    """So that no timing includes an import, or reading a data set."""
    experiment = catalog()[workload.endpoint]
    body = (
        workload.body | {"seed": next(fresh)} if "seed" in experiment.request.model_fields else {}
    )
    experiment(**body)
    gc.freeze()  # Or a sweep over all that was imported would land in one of the timings.
    with closing(Client(server)) as client:
        client.call(f"/api/v1/{workload.endpoint}", body)


def rank(title: str, timings: list[Timing], gap: Callable[[Timing], float]) -> None:
    """The worst first, and only the worst of each endpoint."""
    worst = {each.workload.endpoint: each for each in sorted(timings, key=gap)}
    ranked = sorted(worst.values(), key=gap, reverse=True)
    table(title, HEADER, (each.row() for each in ranked[:RANKED]))


def main(endpoints: Sequence[str] = ()) -> None:
    threadpool_limits(1)  # as in the server
    timings: list[Timing] = []
    with serve("--workers", "1") as server, chromium() as browser:
        measured = rows(watched_page(browser), server, endpoints or list(catalog()), timings)
        table("Every workload, uncached, in ms", HEADER, measured)
    noticeable = [each for each in timings if each.engine > 0.01]
    defaults = [each for each in timings if each.workload.kind == "default"]
    floored = [each for each in noticeable if each.floor]
    rank("Defaults, by time above the floor", defaults, lambda each: each.engine - each.floor)
    rank("Over 10 ms, by multiple of the floor", floored, lambda each: each.engine / each.floor)
    rank("By time that HTTP adds", timings, lambda each: each.http - each.engine)
    rank("By time to draw", timings, lambda each: each.drawing or 0)
    rank("Over 10 ms, by error of the estimate", noticeable, lambda each: each.misestimate)


if __name__ == "__main__":
    main(sys.argv[1:])
