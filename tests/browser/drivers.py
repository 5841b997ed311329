"""The system's own Firefox and WebKit, which Playwright cannot drive, over the W3C's protocols."""

import itertools
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2
from websockets.sync.client import connect

from scripts.ensure_other_browsers import installed

WIDTH, HEIGHT = 1400, 1000
PAGE_DOWN = "\ue00f"
PATIENCE = 90  # seconds, for a machine that is busy with other tests


def wait_for(read, what):
    """The first true value that `read` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := read()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return value


@contextmanager
def running(program, *arguments, folder, variables=None, **popen):
    """A program that keeps its files in `folder`, and ends with all that it has started."""
    path = installed(program)
    assert path, f"{program} is missing. Run scripts/ensure_other_browsers.py."
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", **(variables or {})}
    with subprocess.Popen([path, *arguments], env=env, start_new_session=True, **popen) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


class Browser:
    """What the tests do, on top of each protocol's `open`, `call` and `perform`."""

    def run(self, function, *arguments):
        """The result of a JavaScript function, which may be async."""
        spread = json.dumps(arguments)
        return json.loads(
            self.call(f"(async () => JSON.stringify(await ({function})(...{spread}) ?? null))()")
        )

    def until(self, function, *arguments):
        return wait_for(lambda: self.run(function, *arguments), f"{function} {arguments}")

    def drag(self, *places):
        """Press the mouse at the first place, and let go at the last."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.perform([{"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}])

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.perform([{"type": "key", "id": "keyboard", "actions": strokes}])


class Firefox(Browser):
    """WebDriver BiDi, which Firefox speaks by itself."""

    def __init__(self, connection):
        self.connection, self.numbers = connection, itertools.count()
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        viewport = {"width": WIDTH, "height": HEIGHT}
        self.send("browsingContext.setViewport", context=self.tab, viewport=viewport)

    def send(self, method, **params):
        self.connection.send(
            json.dumps({"id": next(self.numbers), "method": method, "params": params})
        )
        answer = json.loads(self.connection.recv(PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def call(self, promise):
        target = {"context": self.tab}
        answer = self.send("script.evaluate", expression=promise, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]["value"]

    def perform(self, actions):
        self.send("input.performActions", context=self.tab, actions=actions)


class WebKit(Browser):
    """Classic WebDriver, through WebKitGTK's driver."""

    def __init__(self, client):
        self.client = client
        wanted = {"alwaysMatch": {"timeouts": {"script": 1000 * PATIENCE}}}
        session = client.post("/session", json={"capabilities": wanted}).raise_for_status().json()
        self.path = f"/session/{session['value']['sessionId']}"
        self.send("window/rect", width=WIDTH, height=HEIGHT)

    def send(self, command, **body):
        answer = self.client.post(f"{self.path}/{command}", json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def open(self, url):
        self.send("url", url=url)

    def call(self, promise):
        return self.send("execute/sync", script=f"return {promise}", args=[])

    def perform(self, actions):
        self.send("actions", actions=actions)


@contextmanager
def firefox(folder):
    # With no name look-ups, it cannot call home.
    (folder / "user.js").write_text('user_pref("network.dns.disabled", true);')
    arguments = ["--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    with running("firefox-esr", *arguments, folder=folder):
        note = folder / "WebDriverBiDiServer.json"
        address = json.loads(wait_for(lambda: note.exists() and note.read_text(), "Firefox"))
        url = f"ws://127.0.0.1:{address['ws_port']}/session"
        with connect(
            url, proxy=None, max_size=None, open_timeout=PATIENCE, ping_interval=None
        ) as connection:
            yield Firefox(connection)


@contextmanager
def virtual_screen(folder):
    """The name of a display that is free."""
    arguments = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with running("Xvfb", *arguments, folder=folder, stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"


def is_listening(port):
    with socket.socket() as caller:
        return caller.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def webkit(folder):
    with virtual_screen(folder) as display:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        # There is no graphics card, and imitating one is slow.
        variables = {
            "DISPLAY": display,
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "NO_AT_BRIDGE": "1",
        }
        arguments = ["--host=127.0.0.1", f"--port={port}"]
        url = f"http://127.0.0.1:{port}"
        with (
            running("WebKitWebDriver", *arguments, folder=folder, variables=variables),
            httpx2.Client(base_url=url, timeout=2 * PATIENCE, trust_env=False) as client,
        ):
            wait_for(lambda: is_listening(port), "WebKit's driver")
            yield WebKit(client)
