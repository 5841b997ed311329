"""Taking a port, alike on Linux, macOS and Windows."""

import errno
import socket
import sys

from .addresses import EVERY_NETWORK, on_local_networks

OPEN_FILES = 10_240


def family_of(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def check_overlapping_addresses(host: str, port: int) -> None:
    """Raise if a program has this port on an address that overlaps `host`.

    Linux refuses that by itself. macOS and Windows let one program listen on every network and
    another on 127.0.0.1, so that the teacher and the class would reach different programs.
    """
    if host in EVERY_NETWORK:
        overlapping = [*EVERY_NETWORK.values(), "0.0.0.0", *on_local_networks()]
    else:
        overlapping = ["::" if ":" in host else "0.0.0.0"]
    for address in overlapping:
        try:
            with socket.socket(family_of(address)) as probe:
                if sys.platform != "win32":  # The last run's closing connections do not count.
                    probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((address, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise


def listen(host: str, port: int) -> socket.socket:
    try:
        if sys.platform != "linux":
            check_overlapping_addresses(host, port)
        listener = socket.create_server(
            (host, port),
            family=family_of(host),
            backlog=2048,
            dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6(),
        )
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
    if sys.platform == "linux":  # Drop a client that has accepted no data for a minute.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 60_000)
    return listener


def allow_many_connections() -> None:
    """A browser opens six. macOS allows a process 256 files unless it asks for more."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if allowed != resource.RLIM_INFINITY and allowed < OPEN_FILES:
            wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
