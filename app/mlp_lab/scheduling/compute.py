"""The inside of a compute process. It answers one call at a time, and holds at most one run."""

import multiprocessing
import os
import pickle
import signal
import socket
import threading
import traceback
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache

from threadpoolctl import threadpool_info, threadpool_limits

from mlp_lab.experiments import catalog
from mlp_lab.experiments.contract.uploads import Upload, steps_with
from mlp_lab.runtime.data_files import runnable
from mlp_lab.runtime.runs import SlicedRun
from mlp_lab.runtime.validation import parse

from .messages import LENGTH, encode

MOST_THREADS = 8  # One batch's matrices are too small to share among more.


class TooLongError(Exception):
    """The run would take longer than its lane allows."""


@dataclass(slots=True)
class Paused:
    run: SlicedRun
    uses_every_core: bool


paused: Paused | None = None


def serve(connection: socket.socket) -> None:
    """Answer calls until the web process hangs up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the web process's to handle.
    threading.Thread(target=exit_with_parent, daemon=True).start()
    catalog()
    cores()
    threadpool_limits(1)
    connection.setblocking(True)
    with suppress(ConnectionError), connection, connection.makefile("rb") as calls:
        while header := calls.read(LENGTH.size):
            connection.sendall(answer(calls.read(*LENGTH.unpack(header))))


def answer(call: bytes) -> bytes:
    """A message with what the call returns, or else with what it raises."""
    try:
        return encode(pickle.loads(call)())
    except StopIteration:  # An asyncio future cannot carry one.
        return encode(RuntimeError(traceback.format_exc()))
    except Exception as error:
        error.add_note(traceback.format_exc())  # Pickling drops the traceback itself.
        return encode(error)


@cache
def cores() -> int:
    """As many threads as BLAS chose for itself, before it was limited to one."""
    return min(max((pool["num_threads"] for pool in threadpool_info()), default=1), MOST_THREADS)


def exit_with_parent() -> None:
    """A process in a long step does not read its connection, so it would not see a hang-up."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def begin(name: str, body: bytes, files: dict[str, Upload], most_seconds: float) -> bool:
    """Set a run up. Returns whether it uses every core."""
    global paused
    experiment = runnable(name)
    request, cost = parse(experiment.request, body)
    if cost.seconds > most_seconds:
        raise TooLongError
    paused = Paused(SlicedRun(steps_with(experiment, request, files)), request.uses_every_core)
    return request.uses_every_core


def advance(seconds: float, previews: bool) -> tuple[bool, bytes]:
    """Work for one slice. Returns whether the run is over, and its result or progress as JSON."""
    assert paused is not None
    with threadpool_limits(cores()) if paused.uses_every_core else nullcontext():
        return paused.run.advance(seconds, previews)


def drop() -> None:
    global paused
    paused = None
