"""Static files, and the headers on every response."""

import mimetypes

import pytest

from mlp_lab.folders import STATIC
from mlp_lab.web.assets import load


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_file_arrives_whole_and_is_not_sent_again(client, encoding):
    headers = {"Accept-Encoding": encoding}
    reply = client.get("/static/vendor/draw.js", headers=headers)
    assert reply.content == (STATIC / "vendor" / "draw.js").read_bytes()
    assert reply.headers.get("content-encoding", "identity") == encoding
    assert reply.headers["content-type"].startswith("text/javascript")
    headers["If-None-Match"] = reply.headers["etag"]
    assert client.get("/static/vendor/draw.js", headers=headers).status_code == 304
    assert client.get("/static/js/page.js", headers=headers).status_code == 200


def test_no_type_comes_from_the_system(monkeypatch):
    expected = mimetypes.MimeTypes().types_map[True] | {".js": "text/javascript"}
    expected[".woff2"] = "font/woff2"
    files = {file.suffix: file for file in STATIC.rglob("*.*") if not file.name.endswith(".d.ts")}
    for suffix, file in files.items():
        monkeypatch.setitem(mimetypes.types_map, suffix, "application/x-wrong")
        assert load(file, 0)[1] == expected[suffix]


@pytest.mark.parametrize("path", ["", "js", "none.js", "%2e%2e/README.md", "%00", "x" * 300])
def test_nothing_else_is_served(client, path):
    assert client.get(f"/static/{path}").status_code == 404


@pytest.mark.parametrize("path", ["/", "/docs", "/figure/none", "/static/icon.svg", "/healthz"])
def test_every_response_has_the_content_security_policy(client, path):
    policy = client.get(path).headers["content-security-policy"].split("; ")
    assert "default-src 'self'" in policy
    assert not any(rule.startswith(("script-src", "frame-ancestors")) for rule in policy)


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("swagger-ui-dist-notice", ["SmartBear"]),
        ("katex-fonts", ["Khan Academy", "KaTeX_Main", "SIL OPEN FONT LICENSE", "TERMINATION"]),
    ],
)
def test_notices_travel_with_the_bundled_files(client, name, phrases):
    text = client.get(f"/static/vendor/licenses/{name}.txt").text
    assert [phrase for phrase in phrases if phrase not in text] == []
