"""A fault in the lab's own code is named to the client, logged, and harms no other request."""

import asyncio
import json
from unittest.mock import AsyncMock

import pytest
from starlette.testclient import TestClient

from mlp_lab.scheduling import jobs, live, pool
from mlp_lab.web.app import create_app

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool.Pool, "resize", lambda _: None)  # So it starts no process.
        with TestClient(create_app(), raise_server_exceptions=False) as client:
            yield client


@pytest.mark.parametrize("accept", ["application/json", "application/jsonl"])
def test_in_a_run(client, monkeypatch, accept):
    async def run(self, lease, begin, wants_previews, report):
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
