"""A server's base URL, and the socket and page links under it."""

from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

DEFAULT_URL = "http://127.0.0.1:8000"

_HTTP_SCHEME = {"http": "http", "https": "https", "ws": "http", "wss": "https"}


def base_url(text: str) -> str:
    """`host:8000`, `https://host/games/` and the like, as a URL with no final slash."""
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        if parts.scheme not in _HTTP_SCHEME or not parts.hostname or parts.port == 0 or " " in parts.netloc:
            raise ValueError
    except ValueError:
        raise ValueError(f"{text!r} is not a server's address, such as {DEFAULT_URL}") from None
    return f"{_HTTP_SCHEME[parts.scheme]}://{parts.netloc}{parts.path.rstrip('/')}"


def is_loopback(base: str) -> bool:
    return urlsplit(base).hostname in ("127.0.0.1", "localhost", "::1")


def segment(text: str) -> str:
    return quote(text, safe="")


def socket_url(base: str, room: str) -> str:
    return f"ws{base.removeprefix('http')}/ws/{segment(room)}"


def page_link(base: str, room: str, **way_in: str | None) -> str:
    """The page that watches a room. With an `invite` it joins, and with a `seat` and its `token` it comes back."""
    query = urlencode({name: value for name, value in way_in.items() if value})
    return f"{base}/#/room/{segment(room)}" + (f"?{query}" if query else "")


class Link(NamedTuple):
    """What a page link says. It has a room, a join code or a challenge. One back to a seat has `seat` and `token`."""

    url: str
    room: str | None = None
    invite: str | None = None
    code: str | None = None
    challenge: str | None = None
    seat: str | None = None
    token: str | None = None

    @classmethod
    def parse(cls, link: str) -> "Link":
        base, _, fragment = link.strip().partition("#")
        route = urlsplit(fragment)
        given = dict(parse_qsl(route.query))
        match [unquote(part) for part in route.path.strip("/").split("/")]:
            case ["join", code]:
                return cls(base_url(base), code=code)
            case ["challenge", challenge]:
                return cls(base_url(base), challenge=challenge)
            case ["room" | "replay" | "screen", room, *_]:
                return cls(base_url(base), room, given.get("invite"), seat=given.get("seat"), token=given.get("token"))
        raise ValueError(f"that is not a room's link, such as {page_link(DEFAULT_URL, 'ID')}")
