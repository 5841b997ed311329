"""Long jobs: progress, sharing, the queue, the cache, and stopping."""

import asyncio
import json
import time
from contextlib import contextmanager

import httpx2
import psutil
import pytest

from benchmarks.lab import serve
from mlp_lab.experiments import catalog
from mlp_lab.web import jobs
from mlp_lab.web.refusals import RefusalError

LONG = {"epochs": 60_000}


class HeldPool:
    """Stands in for the compute processes. A run ends when the test says so."""

    workers = [None]

    def __init__(self):
        self.runs = []

    async def run(self, name, body, files, seconds, wants_previews, report):
        self.runs.append(asyncio.Future())
        return await self.runs[-1]


def order(**settings):
    return jobs.Order(catalog()["boundary"], json.dumps(LONG | settings).encode())


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.mark.anyio
async def test_equal_requests_share_a_run_that_ends_with_its_last_listener():
    manager = jobs.Jobs(pool := HeldPool())
    with manager.listen(order(), streaming=True):
        with manager.listen(order(seed=0), streaming=False):
            await settle()
        await settle()
        assert [run.cancelled() for run in pool.runs] == [False]
    await settle()
    assert pool.runs[0].cancelled()
    assert (manager.running, manager.long.admitted) == ({}, 0)


@pytest.mark.anyio
async def test_the_queue_is_bounded_and_tells_each_its_place(monkeypatch):
    monkeypatch.setattr(jobs, "QUEUE_LENGTH", 2)
    manager = jobs.Jobs(pool := HeldPool())
    with (
        manager.listen(order(seed=1), streaming=True),
        manager.listen(order(seed=2), streaming=True) as second,
        manager.listen(order(seed=3), streaming=True) as third,
    ):
        await settle()
        assert [json.loads(job.line)["place"] for job in (second, third)] == [1, 2]
        with (
            pytest.raises(RefusalError, match="503"),
            manager.listen(order(seed=4), streaming=True),
        ):
            pass
        with manager.listen(order(epochs=200), streaming=True):
            await settle()
            assert len(pool.runs) == 2, "a short job does not wait for the long ones"
        pool.runs[0].set_result(b"first")
        await settle()
        assert json.loads(third.line) == {"status": "queued", "place": 1}
        assert await manager.at_once(order(seed=1)) == b"first"


def test_the_cache_is_bounded_in_bytes():
    manager = jobs.Jobs(HeldPool())
    for key in range(100):
        manager.remember(bytes([key]), bytes(1_000_000))
    assert 60 <= len(manager.cache) <= 64
    assert bytes([99]) in manager.cache


@contextmanager
def running(client, body=LONG):
    headers = {"Accept": "application/jsonl"}
    with client.stream("POST", "/api/v1/boundary", json=body, headers=headers) as response:
        lines = map(json.loads, response.iter_lines())
        assert next(lines)["status"] == "running"
        yield lines


def eventually(condition):
    deadline = time.monotonic() + 15
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def helpers(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def is_idle(server):
    def used():
        return sum(process.cpu_times().user for process in helpers(server))

    before = used()
    time.sleep(0.4)
    return used() == before


@pytest.mark.slow
def test_progress_lines_end_with_the_plain_answer(client):
    body = {"epochs": 1500, "seed": 77}
    with running(client, body) as lines:
        *progress, result = lines
    done = [line["done"] for line in progress]
    assert done == sorted(done)
    assert result == catalog()["boundary"](**body).model_dump()
    assert client.post("/api/v1/boundary", json=body).json() == result


@pytest.mark.slow
def test_other_calls_are_answered_meanwhile_and_work_stops_when_clients_leave(client, server):
    with running(client) as lines:
        with pytest.raises(httpx2.ReadTimeout):
            client.post("/api/v1/boundary", json=LONG | {"seed": 1}, timeout=0.5)
        assert client.post("/api/v1/forward", json={}).json()["outputs"] == [[11]]
        assert client.post("/api/v1/width", json={"seed": 991}).status_code == 200
        assert next(lines)["done"] < 1
    eventually(lambda: is_idle(server))


@pytest.mark.slow
def test_a_killed_compute_process_is_replaced_and_none_outlives_the_server():
    with (
        serve("--workers", "1") as server,
        httpx2.Client(base_url=server.url, timeout=60) as client,
    ):
        with running(client) as lines:
            max(helpers(server), key=lambda process: process.cpu_times().user).kill()
            assert list(lines)[-1]["code"] == 503
        assert client.post("/api/v1/boundary", json={}).json()["status"] == "ok"
        left = helpers(server)
        server.process.kill()

    def is_gone(process):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE

    eventually(lambda: all(map(is_gone, left)))
