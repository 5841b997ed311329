"""Long jobs: progress, sharing, the queue, the cache, and stopping."""

import asyncio
import gc
import json
import sys
from contextlib import ExitStack

import pytest

from mlp_lab.experiments import catalog
from mlp_lab.runtime.refusals import RefusalError
from mlp_lab.scheduling import jobs, lanes
from mlp_lab.scheduling.submissions import Submission

LONG = {"epochs": 60_000}


class HeldPool:
    """Stands in for the compute processes. A run ends when the test says so."""

    size = 1

    def __init__(self):
        self.runs = []

    async def run(self, *_):
        self.runs.append(asyncio.Future())
        return await self.runs[-1]


def submission(**settings):
    return Submission(catalog()["boundary"], json.dumps(LONG | settings).encode())


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


@pytest.fixture
def anyio_backend():
    return "asyncio"


def listen(manager, browser="a", **settings):
    return manager.listen(submission(**settings), browser, ExitStack(), streaming=True)


@pytest.mark.anyio
async def test_equal_requests_share_a_run_that_ends_with_its_last_listener():
    manager = jobs.Jobs(pool := HeldPool())
    with listen(manager):
        with ExitStack() as others:
            for student in range(59):
                others.enter_context(listen(manager, str(student), seed=0))
            await settle()
        await settle()
        assert [run.cancelled() for run in pool.runs] == [False]
    await settle()
    assert pool.runs[0].cancelled()
    assert (manager.running, manager.long.running) == ({}, [])


@pytest.mark.anyio
async def test_the_queue_is_bounded_and_tells_each_its_place(monkeypatch):
    monkeypatch.setattr(lanes, "QUEUE_LENGTH", 2)
    monkeypatch.setattr(lanes, "ANNOUNCE_SECONDS", 0)
    manager = jobs.Jobs(pool := HeldPool())
    with listen(manager, seed=1), listen(manager, seed=2) as second, listen(manager) as third:
        await settle()
        assert [json.loads(job.status.line)["place"] for job in (second, third)] == [1, 2]
        with listen(manager, seed=4) as fourth, pytest.raises(RefusalError, match="503"):
            await fourth.task
        with listen(manager, epochs=200):
            await settle()
            assert len(pool.runs) == 2, "a short job does not wait for the long ones"
        pool.runs[0].set_result(b"first")
        await settle()
        assert json.loads(third.status.line) == {"status": "queued", "place": 1}
        assert manager.cache[submission(seed=1).key] == b"first"


@pytest.mark.anyio
async def test_a_failed_run_is_tried_afresh_though_a_slow_reader_still_listens():
    manager = jobs.Jobs(pool := HeldPool())
    with listen(manager) as failed:
        await settle()
        pool.runs[0].set_exception(RefusalError(503, "A compute process stopped."))
        await settle()
        assert failed.task.exception().status == 503
        with listen(manager) as fresh:
            await settle()
            pool.runs[1].set_result(b"answer")
            assert await fresh.task == b"answer"


@pytest.mark.anyio
async def test_a_refused_body_is_freed_without_waiting_for_the_garbage_collector():
    manager, body = jobs.Jobs(pool := HeldPool()), bytes(200_000)
    references = sys.getrefcount(body)
    gc.disable()
    try:
        with manager.listen(Submission(catalog()["boundary"], body), "a", ExitStack(), True) as job:
            await settle()
            pool.runs[0].set_exception(RefusalError(422, "body: is not JSON."))
            await settle()
            assert job.task.exception().status == 422
            assert sys.getrefcount(body) == references
    finally:
        gc.enable()


def test_the_cache_is_bounded_in_bytes():
    manager = jobs.Jobs(HeldPool())
    for key in range(100):
        manager.remember(bytes([key]), bytes(1_000_000))
    assert 60 <= len(manager.cache) <= 64
    assert bytes([99]) in manager.cache


@pytest.mark.slow
def test_progress_lines_end_with_the_plain_answer(client):
    body = {"epochs": 1500, "seed": 77}
    reply = client.post("/api/v1/boundary", json=body, headers={"Accept": "application/jsonl"})
    *progress, result = map(json.loads, reply.text.splitlines())
    done = [line["done"] for line in progress]
    assert done
    assert done == sorted(done)
    assert result == catalog()["boundary"](**body).model_dump()
    assert client.post("/api/v1/boundary", json=body).json() == result
