"""The addresses at which other devices can reach this machine."""

import ipaddress
import re
import socket
from contextlib import suppress

import psutil

EVERY_NETWORK = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # and how this machine reaches each
# Containers, virtual machines and VPNs add networks that no student's device is on.
VIRTUAL = re.compile(r"br-|bridge|docker|tailscale|tap|u?tun|vbox|veth|vir|vm|wg|zt", re.I)
# Reserved for documentation (RFC 5737), so no host has it and it takes the default route.
NOWHERE = ("203.0.113.1", 9)


def on_default_route() -> str | None:
    """Connecting a UDP socket sends no packet. It only has the system choose a route."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(NOWHERE)
        return probe.getsockname()[0]
    return None


def on_local_networks() -> list[str]:
    """This machine's IPv4 addresses, with the one that a room most likely shares first."""
    states, default = psutil.net_if_stats(), on_default_route()
    ranks = {}
    for adapter, entries in psutil.net_if_addrs().items():
        if adapter not in states or not states[adapter].isup:
            continue
        for entry in entries:
            if entry.family != socket.AF_INET or is_loopback(entry.address):
                continue
            # A VPN may take the default route, but its tunnel has no neighbors.
            is_tunnel = "pointopoint" in states[adapter].flags or entry.netmask == "255.255.255.255"
            ranks[entry.address] = (
                is_tunnel,
                entry.address != default,
                bool(VIRTUAL.match(adapter)),
                ipaddress.ip_address(entry.address).is_link_local,
            )
    return sorted(ranks, key=lambda address: ranks[address])


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
