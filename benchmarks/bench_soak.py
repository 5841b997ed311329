"""Memory over ten minutes, while students keep arriving, overfilling the queue and leaving."""

import asyncio
import itertools
import random
import time
from contextlib import suppress

import uvloop

from mlp_lab.web.listener import allow_many_connections

from .bench_classroom import JOB, OPTIONS, STUDENTS
from .lab import Server, serve
from .report import against, table
from .students import Watch, browser, drag, play, run_job

MINUTES = 10
seeds = itertools.count()


async def student(server: Server, end: float) -> None:
    """One activity after another, each in a new browser. Some give up on their job midway."""
    while time.perf_counter() < end:
        async with browser(server) as session:
            match random.randrange(4):
                case 0:
                    await play(session, next(seeds), 5)
                case 1:
                    await drag(session, "folds", 5)
                case _:
                    body = JOB | {"seed": next(seeds), "epochs": random.choice([30, 2000])}
                    with suppress(TimeoutError):
                        await asyncio.wait_for(run_job(session, "boundary", body), 15)


async def soak(server: Server) -> list[float]:
    """The peak of each minute."""
    end = time.perf_counter() + 60 * MINUTES
    students = asyncio.gather(*(student(server, end) for _ in range(10 * STUDENTS)))
    peaks = []
    for _ in range(MINUTES):
        async with Watch(server) as watch:
            await asyncio.sleep(60)
        peaks.append(max(watch.megabytes))
    await students
    return peaks


def main() -> None:
    allow_many_connections()
    with serve(*OPTIONS) as server:
        peaks = uvloop.run(soak(server))
    growth = peaks[-1] / peaks[MINUTES // 2 - 1] - 1
    header = [*(str(minute + 1) for minute in range(MINUTES)), "Growth in the second half"]
    row = [*(f"{peak:.0f}" for peak in peaks), f"{growth:.1%} ({against('3%', growth <= 0.03)})"]
    table("Peak MB in each minute, with 600 students", header, [row])
