"""Runs that no estimate foresaw. A compute process imports them from here."""

import os
import time

from mlp_lab.progress import Progress
from mlp_lab.runtime.runs import SlicedRun
from mlp_lab.scheduling import compute


def begin(steps, *arguments):
    compute.paused = compute.Paused(SlicedRun(announced(steps(*arguments))), uses_every_core=False)
    return False


def announced(steps):
    """The first slice ends before the trouble starts, so the test gets a line of progress."""
    time.sleep(0.1)
    yield Progress(0)
    yield from steps
    return os.getpid()


def wait_for(file):
    while not file.exists():
        time.sleep(0.01)


def one_step_until(file):
    wait_for(file)
    yield Progress(1)


def small_steps_until(file):
    while not file.exists():
        time.sleep(0.01)
        yield Progress(0)


def endless_arithmetic():
    while True:
        pass
    yield


def hoard(size):
    kept = b"x" * size
    time.sleep(60)
    yield Progress(len(kept))
