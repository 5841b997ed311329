"""Real processes, and runs that misbehave. Each test waits for events, and none times anything."""

import asyncio
import json
import os
import socket
import sys
import threading
import time
from contextlib import asynccontextmanager
from functools import partial

import psutil
import pytest

from mlp_lab.runtime.refusals import RefusalError
from mlp_lab.scheduling import pool as pools
from mlp_lab.scheduling.pool import Lease, Pool
from mlp_lab.scheduling.worker import Worker
from tests.scheduling import misbehaving

pytestmark = [pytest.mark.slow, pytest.mark.anyio]


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
async def pool():
    pool = Pool(1)
    yield pool
    await pool.close()


def soon(awaitable):
    return asyncio.wait_for(awaitable, 40)


async def eventually(condition):
    async with asyncio.timeout(40):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@asynccontextmanager
async def running(pool, *steps, kind="short run"):
    """A run that has begun, and the id of its process. Its client leaves at the end."""
    lease, begun = Lease(kind), asyncio.Event()
    begin = partial(misbehaving.begin, *steps)
    task = asyncio.create_task(pool.run(lease, begin, lambda: False, lambda _: begun.set()))
    try:
        await soon(begun.wait())
        yield task, lease.granted.result().process.pid
    finally:
        task.cancel()


async def test_long_steps_hold_up_nobody_and_get_their_answers(pool, tmp_path):
    step = misbehaving.one_step_until, tmp_path / "end"
    async with running(pool, *step) as first, running(pool, *step, kind="long run") as second:
        served_by = await soon(asyncio.gather(*(pool.call(os.getpid) for _ in range(20))))
        assert not {first[1], second[1]} & set(served_by)
        async with running(pool, iter, []) as (brief, process):
            assert int(await soon(brief)) == process
        (tmp_path / "end").touch()
        for task, process in (first, second):
            assert int(await soon(task)) == process


async def test_a_step_that_outlives_its_client_is_ended_and_no_other_run_is(pool, tmp_path):
    async with running(pool, misbehaving.small_steps_until, tmp_path / "end") as (other, its_own):
        async with running(pool, misbehaving.one_step_until, tmp_path / "never") as (_, process):
            pass
        await eventually(lambda: not psutil.pid_exists(process))
        (tmp_path / "end").touch()
        assert int(await soon(other)) == its_own


async def test_a_run_that_pauses_in_time_leaves_its_process_to_others(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "GRACE_SECONDS", 40)
    async with running(pool, misbehaving.small_steps_until, tmp_path / "never") as (_, process):
        pass
    await eventually(lambda: process in [worker.process.pid for worker in pool.idle()])


async def test_a_process_that_passes_the_memory_limit_is_ended(pool, monkeypatch):
    monkeypatch.setattr(pools, "BUSY_BYTES", 200e6)
    async with running(pool, misbehaving.hoard, 250_000_000) as (task, process):
        with pytest.raises(RefusalError, match=r"422.*over 200 MB of memory"):
            await soon(task)
    await eventually(lambda: not psutil.pid_exists(process))


async def test_the_limit_on_a_step_counts_work_and_not_waiting(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "RUN_STEP_SECONDS", 0.3)
    async with (
        running(pool, misbehaving.one_step_until, tmp_path / "end") as (starved, process),
        running(pool, misbehaving.endless_arithmetic) as (endless, _),
    ):
        with pytest.raises(RefusalError, match=r"422.*over 0.3 s for a single step"):
            await soon(endless)
        (tmp_path / "end").touch()
        assert int(await soon(starved)) == process


async def test_a_slow_call_holds_up_no_other(pool, tmp_path):
    wait = partial(pool.call, misbehaving.wait_for, tmp_path / "end")
    slow = asyncio.gather(wait(), wait())
    await asyncio.sleep(0)
    assert await soon(pool.call(int)) == 0
    (tmp_path / "end").touch()
    await soon(slow)


async def test_a_call_whose_answer_cannot_come_back_blocks_no_later_one(pool):
    with pytest.raises(TypeError, match="pickle"):
        await soon(pool.call(threading.Lock))
    with pytest.raises(RuntimeError, match="StopIteration"):
        await soon(pool.call(next, iter([])))
    with pytest.raises(TypeError) as raised:
        await soon(pool.call(json.loads, None))
    assert "in loads" in raised.value.__notes__[0]
    assert await soon(pool.call(int)) == 0


@pytest.mark.parametrize("moment", range(4))
async def test_a_caller_that_leaves_at_any_moment_frees_its_process(pool, moment):
    calls = [asyncio.create_task(pool.call(int, n)) for n in range(12)]
    for _ in range(moment):
        await asyncio.sleep(0)
    for call in calls[::2]:
        call.cancel()
    assert await soon(asyncio.gather(*calls[1::2])) == [1, 3, 5, 7, 9, 11]
    await eventually(lambda: not pool.leases and not pool.waiting)


async def test_accelerate_is_held_to_one_thread(pool):
    assert await soon(pool.call(os.getenv, "VECLIB_MAXIMUM_THREADS")) == "1"


async def test_extra_processes_end_when_the_need_has_passed(pool, tmp_path, monkeypatch):
    async with running(pool, misbehaving.small_steps_until, tmp_path / "never", kind="long run"):
        await eventually(lambda: len(pool.workers) > 2)
    monkeypatch.setattr(pools, "SURPLUS_SECONDS", 0)
    await eventually(lambda: len(pool.workers) == 2)


async def test_processes_talk_over_loopback_tcp_as_on_windows(monkeypatch):
    def tcp_pair():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return socket.create_connection(listener.getsockname()), listener.accept()[0]

    monkeypatch.setattr(socket, "socketpair", tcp_pair)
    ready = asyncio.Event()
    worker = Worker(ready.set)
    await soon(ready.wait())
    assert await soon(worker.call(partial(bytes, b"x" * 5_000_000))) == b"x" * 5_000_000
    unanswered = worker.call(partial(time.sleep, 60))
    worker.process.kill()
    with pytest.raises(RefusalError, match="503"):
        await soon(unanswered)


async def test_callers_are_told_when_no_process_can_start(monkeypatch):
    monkeypatch.setattr(pools.compute, "serve", sys.exit)
    pool = Pool(1)
    try:
        with pytest.raises(RefusalError, match="503"):
            await soon(pool.call(int))
    finally:
        await pool.close()
