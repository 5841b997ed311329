"""Forms with files: how they are read, bounded, queued and forgotten."""

import asyncio
import gc
import http.client
import json
import tempfile
import tracemalloc
from unittest.mock import AsyncMock

import httpx2
import pytest
from starlette.datastructures import Headers
from starlette.requests import Request

from mlp_lab.experiments import catalog
from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.contract.uploads import Upload, steps_with
from mlp_lab.scheduling import budgets, jobs
from mlp_lab.web import bodies, forms
from mlp_lab.web.app import create_app

PATH = "/api/v1/table-evaluation"
EXPERIMENT = catalog()["table-evaluation"]
TABLE = ("a,b,y\n" + "".join(f"{n % 7},{n % 5},{n % 7 + n / 50}\n" for n in range(60))).encode()


def read(**parts):
    request = httpx2.Request("POST", "http://127.0.0.1/", **parts)
    headers = [(name.lower(), value) for name, value in request.headers.raw]
    receive = AsyncMock(return_value={"type": "http.request", "body": request.read()})
    arriving = Request({"type": "http", "headers": headers}, receive)
    return asyncio.run(forms.read(EXPERIMENT.request, arriving, lambda size: None))


def test_reading_a_form_leaves_no_copy_for_the_garbage_collector():
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    headers = Headers({"content-type": f"{forms.MULTIPART}; boundary=x"})

    async def body():
        for chunk in [head, *[bytes(100_000)] * 50, b"\r\n--x--\r\n"]:
            yield chunk

    async def size():
        return (await forms.split(headers, body()))[0][1].size

    gc.disable()
    tracemalloc.start()
    try:
        assert asyncio.run(size()) == 5_000_000
        assert tracemalloc.get_traced_memory()[0] < 1_000_000
    finally:
        tracemalloc.stop()
        gc.enable()


@pytest.mark.parametrize(
    ("parts", "settings"),
    [
        ({}, {}),
        ({"json": {"seed": 1}}, {"seed": 1}),
        ({"data": {"target": "y", "options": '{"seed": 1}'}}, {"target": "y", "seed": 1}),
        ({"files": {"file": ("", b""), "target": (None, ""), "options": (None, "")}}, {}),
        (
            {
                "content": b"--x--\r\n",
                "headers": {"content-type": f"{forms.MULTIPART}; boundary=x"},
            },
            {},
        ),
        ({"content": b'{"seed": 1}', "headers": {"content-type": forms.URL_ENCODED}}, {"seed": 1}),
    ],
)
def test_every_way_to_send_no_file(parts, settings):
    body, files = read(**parts)
    assert (json.loads(body), files) == (settings, {})


def test_a_large_file_arrives_whole_and_never_touches_the_disk(monkeypatch):
    for name in ("TemporaryFile", "NamedTemporaryFile", "mkstemp"):
        monkeypatch.delattr(tempfile, name)
    content = bytes(range(256)) * 20_000
    body, files = read(files={"file": ("Größe.csv", content)}, data={"target": "Größe"})
    assert files == {"file": Upload.of(content, "Größe.csv")}
    assert json.loads(body) == {"file": {"name": "Größe.csv", "size": 5_120_000}, "target": "Größe"}


@pytest.mark.parametrize(
    ("parts", "detail"),
    [
        ({"files": {"seed": (None, "1")}}, "seed: is not a field of the form"),
        ({"files": {"file": (None, "train.csv")}}, "use -F file=@path"),
        ({"files": {"options": (None, "seed=1")}}, "options: is not a JSON object"),
        ({"files": [("file", TABLE), ("file", TABLE)]}, "file: is given twice"),
        ({"files": {"file": ("a.csv", b"")}}, "file: The file is empty"),
        ({"files": {"file": TABLE, "options": (None, '{"sead": 1}')}}, "Did you mean seed?"),
        ({"json": {"file": {"name": "a.csv"}}}, "file: has no content"),
        (
            {
                "content": b"--x\r\nCont",
                "headers": {"content-type": f"{forms.MULTIPART}; boundary=x"},
            },
            "not a whole",
        ),
        ({"content": TABLE, "headers": {"content-type": forms.MULTIPART}}, "not a whole"),
        ({"content": TABLE, "headers": {"content-type": "text/csv"}}, "as a multipart form"),
    ],
)
def test_refusals_name_the_field(client, parts, detail):
    response = client.post(PATH, **parts)
    assert response.status_code == 422
    assert detail in response.json()["detail"]


def test_too_large_an_upload_is_refused_before_it_is_sent(client):
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=30)
    headers = {"Content-Type": f"{forms.MULTIPART}; boundary=x", "Content-Length": "51000000"}
    connection.request("POST", PATH, headers=headers)
    response = connection.getresponse()
    assert (response.status, b"50 MB" in response.read()) == (413, True)
    connection.close()


@pytest.mark.slow
def test_an_upload_streams_its_result(client):
    form = {"files": {"file": TABLE}, "data": {"target": "y"}}
    response = client.post(PATH, headers={"Accept": "application/jsonl"}, **form)
    assert json.loads(response.text.splitlines()[-1])["rows"] == 60


def test_the_code_needs_only_the_name_of_the_file(client):
    response = client.post(f"{PATH}/code", json={"file": {"name": "mine.csv"}, "target": "y"})
    assert "mine.csv" in response.json()["pytorch"]["text"]


def test_the_form_is_documented(client):
    body = client.get("/openapi.json").json()["paths"][PATH]["post"]["requestBody"]
    fields = body["content"][forms.MULTIPART]["schema"]["properties"]
    assert {"file", "target", "options"} <= fields.keys()
    assert fields["file"]["format"] == "binary"


def test_a_long_file_can_be_stopped_while_it_is_read():
    content = TABLE + b"1,2,3\n" * 100_000 + b"1,2,3,4\n"
    steps = steps_with(EXPERIMENT, EXPERIMENT.request(), {"file": Upload.of(content)})
    assert next(steps).done == 0, "it pauses before it reaches the faulty last line"
    with pytest.raises(InputError, match="file: Line 100,062 has 4 cells"):
        list(steps)


class WaitingPool:
    size = 1

    def __init__(self):
        self.started, self.may_end = asyncio.Event(), asyncio.Event()

    async def run(self, *_):
        self.started.set()
        await self.may_end.wait()
        return b"{}"


def test_waiting_uploads_are_bounded_for_each_browser_and_for_all(monkeypatch):
    monkeypatch.setattr(budgets, "HELD_BYTES", 500_000)
    app = create_app()

    async def visit():
        manager = app.state.jobs = jobs.Jobs(pool := WaitingPool())
        transport = httpx2.ASGITransport(app)
        async with httpx2.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:

            def upload(browser):
                headers = {"X-Browser-Token": browser}
                return client.post(PATH, files={"file": bytes(200_000)}, headers=headers)

            first = asyncio.create_task(upload("a"))
            await asyncio.wait_for(pool.started.wait(), 10)
            again = await upload("a")
            assert (again.status_code, "retry-after" in again.headers) == (503, True)
            second = asyncio.create_task(upload("b"))
            while not manager.long.waiting:  # noqa: ASYNC110
                await asyncio.sleep(0)
            assert (await upload("c")).status_code == 503
            assert (await client.post("/api/v1/forward", json={})).status_code == 200
            pool.may_end.set()
            assert (await first).status_code == (await second).status_code == 200
        assert (manager.bodies.held, len(manager.cache), manager.running) == ({}, 0, {})

    asyncio.run(visit())


def test_an_upload_that_falls_silent_gives_its_memory_back(monkeypatch):
    monkeypatch.setattr(bodies, "SILENCE_SECONDS", 0.05)
    app = create_app()

    async def half():
        yield bytes(200_000)
        assert app.state.jobs.bodies.held.total() == 200_000
        await asyncio.Event().wait()

    async def visit():
        app.state.jobs = jobs.Jobs(WaitingPool())
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
            return await client.post(f"http://127.0.0.1{PATH}", content=half())

    assert "cut off" in asyncio.run(visit()).json()["detail"]
    assert app.state.jobs.bodies.held == {}
