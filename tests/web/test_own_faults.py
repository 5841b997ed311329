"""A fault in the lab's own code is named to the client, logged, and harms no other request."""

import asyncio
import json
import threading
from functools import partial
from unittest.mock import AsyncMock

import pytest
from starlette.testclient import TestClient

from mlp_lab.scheduling import jobs, live, pool
from mlp_lab.web.app import create_app

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "start_process", pool.ProcessPoolExecutor)  # which starts none
        patch.setattr(pool.Pool, "close", lambda _: None)
        with TestClient(create_app(), raise_server_exceptions=False) as client:
            yield client


@pytest.mark.parametrize("accept", ["application/json", "application/jsonl"])
def test_in_a_run(client, monkeypatch, accept):
    async def run(self, submission, most_seconds, wants_previews, report):
        report(b'{"status": "running", "done": 0}')
        await asyncio.sleep(0.01)
        raise MemoryError

    monkeypatch.setattr(pool.Pool, "run", run)
    reply = client.post("/api/v1/boundary", json={"epochs": 9000}, headers={"Accept": accept})
    assert "MemoryError" in json.loads(reply.text.splitlines()[-1])["detail"]


def test_on_the_event_loop(client, monkeypatch):
    monkeypatch.setattr(jobs, "finish", lambda *_: 1 / 0)
    reply = client.post("/api/v1/forward", json={})
    assert reply.status_code == 500
    assert "ZeroDivisionError" in reply.json()["detail"]


def test_in_a_live_run(client, monkeypatch, caplog):
    monkeypatch.setattr(live.LiveRun, "answer", AsyncMock(side_effect=[RecursionError, "{}"]))
    with client.websocket_connect("/api/v1/playground/live") as socket:
        socket.send_text("{}")
        socket.send_text("{}")
        assert "RecursionError" in socket.receive_json()["detail"]
        assert socket.receive_json() == {}
    assert "RecursionError" in caplog.text


def test_a_call_whose_answer_cannot_come_back_blocks_no_later_one():
    async def calls():
        worker = pool.Worker()
        with worker.executor:
            async with asyncio.timeout(20):
                with pytest.raises(TypeError, match="pickle"):
                    await worker.call(threading.Lock)
                with pytest.raises(RuntimeError, match="StopIteration"):
                    await worker.call(partial(next, iter([])))
                with pytest.raises(TypeError) as raised:
                    await worker.call(partial(json.loads, None))
                assert "in loads" in raised.value.__notes__[0]
                assert await worker.call(int) == 0

    asyncio.run(calls())
