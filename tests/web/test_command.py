"""The `mlp-lab` command, from the checkout and installed elsewhere."""

import os
import re
import signal
import socket
import subprocess
import sys
import sysconfig
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest

from benchmarks.lab import COMMAND, serve

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


def test_a_busy_port_gets_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = subprocess.run([*COMMAND, "--port", str(port)], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Port {port} is already in use.")
    assert done.stderr.count("\n") == 1


def test_ctrl_c_stops_it_quietly():
    with serve(stderr=subprocess.PIPE, start_new_session=True) as server:
        assert server.url.startswith("http://127.0.0.1:")
        for seed in (1, 2):
            assert httpx2.post(
                f"{server.url}/api/v1/boundary", json={"seed": seed}, timeout=60
            ).is_success
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait(20) == 0
        assert server.process.stderr.read() == ""


def test_a_fresh_server_answers_many_first_requests_at_once():
    with serve() as server, httpx2.Client(base_url=server.url, timeout=60) as client:
        with ThreadPoolExecutor(8) as pool:
            replies = pool.map(lambda _: client.post("/api/v1/width/code", json={}), range(8))
        assert [reply.status_code for reply in replies] == [200] * 8


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_serves_the_whole_lab(tmp_path, source):
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, ROOT], check=True)
        (target,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "env"}))
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", target], check=True)

    with (
        serve(command=[str(scripts / "mlp-lab")], cwd=tmp_path) as server,
        httpx2.Client(base_url=server.url, timeout=60) as client,
    ):
        pages = "".join(client.get(page).raise_for_status().text for page in ("/", "/lab", "/docs"))
        needed = {*re.findall(r'"(/static/[^"]+)"', pages), "/static/js/figures/width.js"}
        assert len(needed) > 10
        assert [path for path in needed if not client.get(path).is_success] == []
        assert client.post("/api/v1/width", json={}).json()["verdict"]["outcome"] == "holds"
        assert client.post("/api/v1/width/code", json={}).is_success
