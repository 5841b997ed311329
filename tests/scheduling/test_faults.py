"""Clients that vanish or stall, a compute process that dies, and Ctrl-C."""

import http.client
import json
import os
import signal
import socket
import struct
import subprocess
import time
from contextlib import ExitStack, contextmanager

import httpx2
import psutil
import pytest
from websockets.sync.client import connect

from benchmarks.lab import serve

pytestmark = pytest.mark.slow
PATH, LONG = "/api/v1/boundary", {"epochs": 60_000}


@pytest.fixture(scope="module")
def server():
    """One compute process, so that a single leaked slot would stop every long job."""
    with serve("--workers", "1") as running:
        yield running


@pytest.fixture
def client(server):
    with httpx2.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


@contextmanager
def lines(client, body, browser="a"):
    headers = {"Accept": "application/jsonl", "X-Browser-Token": browser}
    with client.stream("POST", PATH, json=body, headers=headers) as response:
        yield map(json.loads, response.iter_lines())


def posted(server, body, path=PATH):
    """A connection that has sent a request, and reads next to nothing by itself."""
    content, url = json.dumps(body), httpx2.URL(server.url)
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    raw.settimeout(60)
    raw.connect((url.host, url.port))
    head = f"POST {path} HTTP/1.1\r\nHost: {url.host}\r\nAccept: application/jsonl\r\n"
    raw.sendall(f"{head}Content-Length: {len(content)}\r\n\r\n{content}".encode())
    return raw


def playground(server, **options):
    return connect(f"ws{server.url[4:]}/api/v1/playground/live", proxy=None, **options)


def eventually(condition):
    deadline = time.monotonic() + 40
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


def are_gone(processes):
    return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)


def assert_the_long_lane_is_free(client):
    with lines(client, LONG | {"seed": 999}) as progress:
        assert next(progress)["status"] == "running"


def test_other_calls_are_answered_meanwhile_and_browsers_take_turns(client, server):
    with ExitStack() as stack:
        first, *later = (
            stack.enter_context(lines(client, LONG | {"seed": seed})) for seed in range(3)
        )
        assert [next(each)["place"] for each in later] == [1, 2]
        newcomer = stack.enter_context(lines(client, LONG | {"seed": 3}, browser="b"))
        assert next(newcomer) == {"status": "queued", "place": 1}
        assert [next(each)["place"] for each in later] == [2, 3]
        assert client.post("/api/v1/forward", json={}).json()["outputs"] == [[11]]
        assert client.post("/api/v1/width", json={}).status_code == 200
        assert next(first)["done"] < 1
    eventually(lambda: is_idle(server))


def test_a_large_body_that_proves_long_waits_with_the_long_jobs(client):
    points = {"inputs": [[n / 7, n / 11] for n in range(4000)], "labels": [0, 1] * 2000}
    with lines(client, LONG), lines(client, {"dataset": points, "epochs": 2000}) as progress:
        assert next(progress) == {"status": "queued", "place": 1}


@pytest.mark.parametrize("abruptly", [False, True])
def test_clients_that_vanish_leave_no_work_and_no_connection(client, server, abruptly):
    for raw in [posted(server, LONG | {"seed": seed}) for seed in range(4)][::-1]:
        assert raw.recv(12) == b"HTTP/1.1 200"
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", abruptly, 0))
        raw.close()
    with playground(server) as live:
        live.send('{"load": {}, "epochs": 1000}')
        live.socket.shutdown(socket.SHUT_RDWR)
    eventually(lambda: is_idle(server))
    eventually(lambda: len(psutil.Process(server.process.pid).net_connections("tcp")) == 1)
    assert_the_long_lane_is_free(client)


def test_a_reader_that_stalls_holds_no_slot_and_gets_its_answer_later(client, server):
    body = {"epochs": 2500, "resolution": 400}  # a long job, with a reply that fills the socket
    with posted(server, body) as stalled:
        response = http.client.HTTPResponse(stalled)
        response.begin()
        answer = client.post(PATH, json=body)
        assert_the_long_lane_is_free(client)
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
        assert response.read().splitlines()[-1] == answer.content


def test_killed_compute_processes_are_replaced_and_every_slot_comes_back(client, server):
    with playground(server) as live, lines(client, LONG) as progress:
        live.send('{"load": {}, "epochs": 1}')
        assert json.loads(live.recv())["epoch"] == 1
        for process in helpers(server):
            if "spawn_main" in " ".join(process.cmdline()):
                process.kill()
        assert list(progress)[-1]["code"] == 503
        assert_the_long_lane_is_free(client)
        live.send('{"epochs": 1}')
        assert json.loads(live.recv())["epoch"] == 2


def test_a_long_step_holds_up_no_playground_and_ends_with_its_client(client, server):
    one_qr = {"depth": 3, "width": 4096, "trials": 1, "init": {"scheme": "orthogonal"}}

    def in_the_step():
        return [each for each in helpers(server) if each.memory_info().rss > 250e6]

    with playground(server) as live, posted(server, one_qr, "/api/v1/gradient-norms") as waiting:
        eventually(in_the_step)
        busy = in_the_step()
        live.send('{"load": {}, "epochs": 1}')
        assert json.loads(live.recv())["epoch"] == 1
        assert client.post(PATH, json={"seed": 12}).status_code == 200
        assert in_the_step() == busy
        waiting.close()
        eventually(lambda: are_gone(busy))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_a_busy_server_is_quiet_and_leaves_no_process(how):
    with (
        serve("--workers", "1", stderr=subprocess.PIPE, start_new_session=True) as server,
        posted(server, LONG) as running,
        posted(server, LONG | {"seed": 1}) as queued,
        playground(server) as live,
    ):
        assert running.recv(12) == queued.recv(12) == b"HTTP/1.1 200"
        live.send('{"load": {}}')
        live.recv()
        left = helpers(server)
        if how == signal.SIGKILL:
            server.process.kill()
        else:
            os.killpg(server.process.pid, how)  # A terminal sends it to the whole group.
            assert server.process.wait(2) == 0
            assert server.process.stderr.read() == ""
        eventually(lambda: are_gone(left))
