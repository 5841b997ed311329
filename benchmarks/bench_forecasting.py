"""The walk-forward test over HTTP: the default run, and a large panel sent as a file."""

import json
import statistics
import threading
import time
from typing import Any

import httpx2
import numpy as np
import psutil

from mlp_lab.data.markets.firms import firms
from mlp_lab.data.tables import write_csv

from .lab import Server, serve
from .report import against, table

ASSETS, MONTHS = 500, 240


def large_panel() -> bytes:
    panel = firms(ASSETS, MONTHS, 0.015, 0, 0, np.random.default_rng(0))
    described = panel.characteristics.reshape(-1, len(panel.names)).T
    columns = {
        "date": np.repeat(panel.iso_dates(), ASSETS),
        "asset": np.tile(panel.assets, MONTHS),
        "return": panel.returns.ravel().round(6),
        **dict(zip(panel.names, described.round(6), strict=True)),
    }
    return write_csv(columns).encode()


def stream(server: Server, **sent: Any) -> tuple[float, float, Any]:
    """Seconds until the first progress line and until the end, and the result."""
    start, headers = time.perf_counter(), {"Accept": "application/jsonl"}
    url = f"{server.url}/api/v1/walk-forward"
    with httpx2.stream("POST", url, headers=headers, timeout=120, trust_env=False, **sent) as reply:
        chunks = [(time.perf_counter() - start, chunk) for chunk in reply.iter_bytes()]
    reply.raise_for_status()
    last_line = b"".join(chunk for _, chunk in chunks).splitlines()[-1]
    return chunks[0][0], chunks[-1][0], json.loads(last_line)


def with_peak_memory(server: Server, **sent: Any) -> tuple[float, int, Any]:
    """Seconds, the most that all the server's processes held between them, and the result."""
    web, done, sizes = psutil.Process(server.process.pid), threading.Event(), []

    def watch() -> None:
        processes = [web, *web.children(recursive=True)]
        while not done.wait(0.01):
            sizes.append(sum(each.memory_info().rss for each in processes))

    threading.Thread(target=watch, daemon=True).start()
    try:
        _, seconds, result = stream(server, **sent)
    finally:
        done.set()
    return seconds, max(sizes), result


def main() -> None:
    with serve("--workers", "1") as server:
        # Each seed is a new request, so that none is answered from the cache.
        runs = [stream(server, json={"seed": seed}) for seed in range(5)]
        seconds, peak, result = with_peak_memory(server, files={"file": large_panel()})
    first, whole = (statistics.median(run[index] for run in runs) for index in (0, 1))
    large = f"{ASSETS} assets over {MONTHS} months, {len(result['forecasts']):,} forecasts"
    table(
        "Walk-forward",
        ["Run", "Measured", "Target"],
        [
            ["Default: first progress line", f"{first:.2f} s", against("0.3 s", first <= 0.3)],
            ["Default: result", f"{whole:.2f} s", against("3 s", whole <= 3)],
            [f"{large}: upload to result", f"{seconds:.1f} s", against("30 s", seconds <= 30)],
            [f"{large}: peak memory", f"{peak / 1e6:.0f} MB", against("1 GB", peak <= 1e9)],
        ],
    )
