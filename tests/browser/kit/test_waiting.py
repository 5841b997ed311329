"""A figure that has to wait for a busy server."""

from contextlib import ExitStack

import httpx2
from playwright.sync_api import expect

from benchmarks.lab import serve

JSON_LINES = {"Accept": "application/jsonl"}


def test_a_figure_retries_by_itself_and_shows_its_place(page, allowed_errors):
    allowed_errors.append("503")
    tokens, notice = [], page.locator("figure .notice")

    def note_token(request):
        if request.url.endswith("/api/v1/width"):
            tokens.append(request.headers["x-browser-token"])

    page.on("request", note_token)
    page.route(
        "**/api/v1/width", lambda route: route.fulfill(status=503, json={"detail": ""}), times=1
    )
    with (
        serve("--workers", "1") as server,
        httpx2.Client(
            base_url=server.url, headers=JSON_LINES, trust_env=False, timeout=60
        ) as rival,
    ):
        with ExitStack() as ahead:
            for seed in range(2):
                body = {"epochs": 60_000, "seed": seed}
                ahead.enter_context(rival.stream("POST", "/api/v1/boundary", json=body))
            page.goto(f"{server.url}/figure/width?epochs=20000")
            expect(notice).to_contain_text("The server is busy")
            # The rival has two jobs ahead, but a browser with a token of its own goes next.
            expect(notice).to_contain_text("Number 1 in the queue")
        expect(notice).to_contain_text("Working")
        page.reload()
        expect(notice).to_contain_text("Working")
        page.goto("about:blank")
    assert len(tokens) == 3
    assert len(set(tokens)) == 1, "the token outlasts a reload"
