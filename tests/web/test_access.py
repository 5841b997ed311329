"""Who may use the lab, by the names and origins that requests carry."""

import asyncio
import socket
from contextlib import nullcontext

import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mlp_lab import cli
from mlp_lab.web import access

OTHER_SITE = "https://other.example"


def refusal(method="POST", listening_on="127.0.0.1", public_names=(), **headers):
    """The header that is blamed, or None."""
    raw = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "method": method, "headers": raw}
    reason = asyncio.run(access.reason_to_refuse(scope, listening_on, public_names))
    return reason and reason.partition(":")[0]


@pytest.fixture
def laptop(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Ada-Laptop")
    monkeypatch.setattr(access, "qualified_name", lambda: "ada-laptop.school.example")


@pytest.mark.usefixtures("laptop")
@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1:8000", "[::1]:8000", "192.168.1.5", "LOCALHOST:8000", "lab.localhost"),
        *("ada-laptop:8000", "Ada-Laptop.local.", "ada-laptop.lan", "ada-laptop.school.example"),
    ],
)
def test_a_page_at_any_of_the_machines_own_names_may_compute(host):
    assert refusal(host=host, origin=f"http://{host.lower()}") is None


@pytest.mark.usefixtures("laptop")
@pytest.mark.parametrize(
    "host",
    ["other.example", "ada-laptop.other.example", "127.0.0.1.other.example", "xlocalhost", "[", ""],
)
def test_any_other_name_is_refused_even_for_reading(host):
    assert refusal("GET", host=host) == "Host"


def test_names_from_the_command_line_are_served():
    assert refusal(host="room4.example:8000", listening_on="Room4.example") is None
    names = cli.settings(["--public-name", "Lab.École.example."]).public_name
    assert refusal(host="lab.xn--cole-9oa.example:8443", public_names=names) is None
    # Some proxies put the lab's own address in Host.
    page = "http://lab.xn--cole-9oa.example"
    assert refusal(host="127.0.0.1:8001", origin=page, public_names=names) is None
    assert refusal(host="127.0.0.1:8001", origin=OTHER_SITE, public_names=names) == "Origin"


@pytest.mark.parametrize("name", ["https://lab.example", "lab.example:443", "*", "", "a..b"])
def test_a_public_name_is_only_a_name(name, capsys):
    with pytest.raises(SystemExit):
        cli.settings(["--public-name", name])
    assert "--public-name" in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": OTHER_SITE},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:8001"},
        {"sec_fetch_site": "cross-site"},
        {"sec_fetch_site": "same-site", "origin": "http://127.0.0.1:8001"},
    ],
)
def test_another_site_may_show_a_page_but_not_compute(headers):
    assert refusal("POST", host="127.0.0.1:8000", **headers) == "Origin"
    assert refusal("GET", host="127.0.0.1:8000", **headers) is None


@pytest.mark.parametrize(
    ("headers", "status"),
    [({}, 200), ({"Origin": OTHER_SITE}, 403), ({"Host": "other.example"}, 403)],
)
def test_the_server_checks_plain_text_and_forms(client, headers, status):
    text = client.post("/api/v1/forward", content="{}", headers=headers)
    form = client.post("/api/v1/table-evaluation", files={"other": "a"}, headers=headers)
    assert (text.status_code, form.status_code == 403) == (status, status == 403)
    assert "content-security-policy" in text.headers


@pytest.mark.parametrize("path", ["live", "shared"])
@pytest.mark.parametrize(
    ("name", "page", "is_served"),
    [
        ("localhost", None, True),
        ("localhost", "localhost", True),
        ("localhost", "other.example", False),
        ("other.example", "other.example", False),
    ],
)
def test_the_server_checks_websockets(server, path, name, page, is_served):
    port = httpx2.URL(server.url).port
    address = f"ws://{name}:{port}/api/v1/playground/{path}"
    with (
        socket.create_connection(("127.0.0.1", port)) as to_the_lab,
        nullcontext() if is_served else pytest.raises(InvalidStatus, match="403"),
        connect(address, sock=to_the_lab, origin=page and f"http://{page}:{port}") as opened,
    ):
        assert opened.ping().wait(30)
