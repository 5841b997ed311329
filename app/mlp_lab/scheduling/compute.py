"""The inside of a compute process: it holds paused runs, and advances one a slice at a time.

Between slices a run can be dropped, report progress, or give way to another.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache

from threadpoolctl import threadpool_info, threadpool_limits

from mlp_lab.experiments import catalog
from mlp_lab.experiments.common.uploads import Upload, steps_with
from mlp_lab.runtime.runs import SlicedRun
from mlp_lab.runtime.validation import parse

MOST_THREADS = 8  # One batch's matrices are too small to share among more.


class TooLongError(Exception):
    """The run would take longer than its lane allows."""


@dataclass(slots=True)
class Paused:
    run: SlicedRun
    uses_every_core: bool


paused: dict[int, Paused] = {}


def prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the web process's to handle.
    threading.Thread(target=exit_with_parent, daemon=True).start()
    catalog()
    cores()
    threadpool_limits(1)


@cache
def cores() -> int:
    """As many threads as BLAS chose for itself, before it was limited to one."""
    return min(max((pool["num_threads"] for pool in threadpool_info()), default=1), MOST_THREADS)


def exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def begin(job: int, name: str, body: bytes, files: dict[str, Upload], most_seconds: float) -> bool:
    """Set a run up. Returns whether it uses every core."""
    experiment = catalog()[name]
    request, cost = parse(experiment.request, body)
    if cost.seconds > most_seconds:
        raise TooLongError
    paused[job] = Paused(SlicedRun(steps_with(experiment, request, files)), request.uses_every_core)
    return request.uses_every_core


def advance(job: int, seconds: float, previews: bool) -> tuple[bool, bytes]:
    """Work for one slice. Returns whether the run is over, and its result or progress as JSON."""
    held = paused[job]
    with threadpool_limits(cores()) if held.uses_every_core else nullcontext():
        return held.run.advance(seconds, previews)


def each(calls: Iterable[Callable[[], object]]) -> list[object]:
    """What each call returns, or else raises."""
    outcomes = []
    for call in calls:
        try:
            outcomes.append(call())
        except StopIteration:  # An asyncio future cannot carry one.
            outcomes.append(RuntimeError(traceback.format_exc()))
        except Exception as error:
            error.add_note(traceback.format_exc())  # Pickling drops the traceback itself.
            outcomes.append(error)
    return outcomes


def drop(job: int) -> None:
    paused.pop(job, None)
