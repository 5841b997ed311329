"""Take a port, say where the lab is, and serve it until Ctrl-C."""

import errno
import gc
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from .app import create_app


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is already in use. "
                f"Stop the program that has it, or choose another: mlp-lab --port {port + 1}"
            )
        sys.exit(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        )
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(host: str, port: int, workers: int, *, open_browser: bool) -> None:
    listener = listen(host, port)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"[{reachable}]" if ":" in reachable else reachable
    url = f"http://{address}:{listener.getsockname()[1]}"
    config = uvicorn.Config(
        create_app(workers), log_level="warning", access_log=False, timeout_graceful_shutdown=1
    )
    gc.freeze()  # What exists now lives for good, so no later collection need pause to scan it.
    gc.enable()
    print(f"MLP Lab is at {url} (Ctrl-C stops it)", flush=True)
    if open_browser:
        # The port already queues connections, so the browser cannot arrive too early.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
