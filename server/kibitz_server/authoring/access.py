"""Decides who is the author, and so may see a game's state and the text of its errors."""

import re
from enum import Enum, auto
from ipaddress import ip_address

from starlette.requests import Request

_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_FROM_A_PROXY = re.compile(r"forwarded|via|x-forwarded-.*|x-real-ip|.*-(client|connecting)-ip")


class Exposure(Enum):
    LOOPBACK = auto()
    """Only this machine can connect. Only then is there a playground."""
    NETWORK = auto()
    PROXIED = auto()
    """Anyone's request may seem to come from this machine, so nobody is the author."""


def exposure_of(listens_on: str, *, proxied: bool) -> Exposure:
    return Exposure.PROXIED if proxied else Exposure.LOOPBACK if _is_loopback(listens_on) else Exposure.NETWORK


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def is_from_author(request: Request, exposure: Exposure) -> bool:
    headers = request.headers
    host = headers.get("host", "")
    is_local = request.client is not None and _is_loopback(request.client.host)
    # Left to itself nginx adds no header and names loopback as the host, but it speaks HTTP/1.0, as no browser does.
    is_proxied = request.scope.get("http_version") == "1.0" or any(map(_FROM_A_PROXY.fullmatch, headers))
    # Another site can point its own name at loopback, and its pages then send that name as the host.
    is_own_page = bool(_LOOPBACK_HOST.fullmatch(host)) and headers.get("origin") in (None, f"http://{host}")
    is_embedded_elsewhere = (
        headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-dest") != "document"
    )
    return exposure is not Exposure.PROXIED and is_local and is_own_page and not (is_proxied or is_embedded_elsewhere)
