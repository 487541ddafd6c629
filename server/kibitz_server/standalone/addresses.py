"""Where the server listens, and how others reach it."""

import errno
import os
import socket
from ipaddress import ip_address

from kibitz_server.standalone.errors import CannotServe


def bind(host: str, port: int) -> socket.socket:
    """A socket that does not listen yet, so that nobody connects before the server is ready."""
    try:
        family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind)
        if os.name == "posix":  # On Windows this would let two servers have one port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CannotServe(f"Port {port} is in use. Stop what is using it, or pick another with --port.") from None
        raise CannotServe(f"Cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}.") from None
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return _url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)


def lan_url(listener: socket.socket) -> str | None:
    """None where only this machine can connect."""
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = _own_address() or "127.0.0.1"
    return None if ip_address(host).is_loopback else _url(host, port)


def _own_address() -> str | None:
    # Connecting a UDP socket sends nothing. It only picks the interface that a packet would leave by.
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return None
        return str(probe.getsockname()[0])


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
