"""The memory that unread replies take."""

import asyncio
import gc
import json
import tracemalloc
from contextlib import ExitStack
from unittest.mock import Mock

import pytest

from mlp_lab.runtime.refusals import RefusalError
from mlp_lab.scheduling import budgets
from mlp_lab.scheduling.budgets import Reader, ReplyBudget
from mlp_lab.scheduling.jobs import Jobs
from mlp_lab.web.app import create_app

SIZE = 1_000_000


@pytest.fixture(autouse=True)
def two_replies_fit(monkeypatch):
    monkeypatch.setattr(budgets, "UNREAD_BYTES", 2.5 * SIZE)


def test_a_reply_that_a_class_shares_counts_once():
    budget, reply = ReplyBudget(), bytes(SIZE)
    with ExitStack() as stack:
        for _ in range(60):
            stack.enter_context(budget.claim(Reader(Mock()), reply))
        assert len(budget.held) == 60
    assert budget.held == {}


def test_only_a_stalled_reader_makes_way(monkeypatch):
    monkeypatch.setattr(budgets, "STALLED_SECONDS", 100)
    budget, (first, second, third) = ReplyBudget(), (Reader(Mock()) for _ in range(3))
    with budget.claim(first, bytes(SIZE)), budget.claim(second, bytes(SIZE)):
        with pytest.raises(RefusalError, match="503"), budget.claim(third, bytes(SIZE)):
            pass
        with budget.claim(third, bytes(1000)):
            assert [*budget.held] == [first, second]
        second.last_read -= 200
        with budget.claim(third, bytes(SIZE)):
            assert [*budget.held] == [first, third]
    assert (first.hang_up.call_count, second.hang_up.call_count) == (0, 1)


class LargeResults:
    size = 8

    async def run(self, lease, begin, wants_previews, report):
        report(b'{"status": "running", "done": 0}')
        await asyncio.sleep(0.01)
        return b" " * SIZE


@pytest.mark.parametrize("accept", [b"application/json", b"application/jsonl"])
def test_clients_that_do_not_read_are_dropped_to_keep_within_the_budget(monkeypatch, accept):
    monkeypatch.setattr(budgets, "STALLED_SECONDS", 0)
    monkeypatch.setattr(Jobs, "remember", lambda *_: None)
    app = create_app()

    async def deaf_client(seed, arriving):
        body = json.dumps({"epochs": 9000, "seed": seed}).encode()
        arriving.put_nowait({"type": "http.request", "body": body})
        scope = {"type": "http", "method": "POST", "path": "/api/v1/boundary", "query_string": b""}
        scope["headers"] = [(b"accept", accept), (b"host", b"127.0.0.1")]

        async def never_read(message):
            if message["type"] == "http.response.body":
                await asyncio.Future()

        await app(scope, arriving.get, never_read)

    async def visit():
        jobs = app.state.jobs = Jobs(LargeResults())
        queues = [asyncio.Queue() for _ in range(6)]
        clients = [asyncio.create_task(deaf_client(*each)) for each in enumerate(queues)]
        ending = asyncio.as_completed(clients, timeout=30)
        for _ in range(4):
            await next(ending)
        assert len(jobs.replies.held) == 2
        for arriving in queues:
            arriving.put_nowait({"type": "http.disconnect"})
        await asyncio.wait(clients)
        clients.clear()
        del ending
        await asyncio.sleep(0.01)
        assert jobs.replies.held == {}
        assert tracemalloc.get_traced_memory()[0] < SIZE, "no garbage collection is needed"

    gc.disable()
    tracemalloc.start()
    try:
        asyncio.run(visit())
    finally:
        tracemalloc.stop()
        gc.enable()
