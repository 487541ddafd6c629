"""A server's base URL, and the socket and page links under it."""

import re
from base64 import b64encode
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, unquote_to_bytes, urlencode, urlsplit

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
        raise ValueError(f"{fit_to_quote(text)!r} is not a server's address, such as {DEFAULT_URL}") from None
    return f"{_HTTP_SCHEME[parts.scheme]}://{parts.netloc}{parts.path.rstrip('/')}"


def fit_to_quote(mistyped: str) -> str:
    """Without what may be a password: all before an `@`, and a port that is no number."""
    return re.sub(r":(?!//|\d*(/|$))[^\]]*$", ":…", re.sub(r"(^\w+://)?.*@", r"\1", mistyped, flags=re.DOTALL))


def without_login(base: str) -> str:
    """For anything that is shown or stored."""
    return re.sub(r"(?<=://)[^/]*@", "", base, count=1) if "@" in urlsplit(base).netloc else base


def with_login(base: str, headers: Mapping[str, str]) -> dict[str, str]:
    """The headers, with any `user:password@` of the URL as Basic authorization."""
    parts = urlsplit(base)
    if not (parts.username or parts.password):
        return dict(headers)
    login = b64encode(unquote_to_bytes(f"{parts.username}:{parts.password or ''}")).decode()
    others = {name: value for name, value in headers.items() if name.lower() != "authorization"}
    return {**others, "Authorization": f"Basic {login}"}


def is_loopback(base: str) -> bool:
    return urlsplit(base).hostname in ("127.0.0.1", "localhost", "::1")


def segment(text: str) -> str:
    return quote(text, safe="")


def socket_url(base: str, room: str) -> str:
    return f"ws{without_login(base).removeprefix('http')}/ws/{segment(room)}"


def page_link(base: str, room: str, **way_in: str | None) -> str:
    """The page that watches a room. With an `invite` it joins, and with a `seat` and its `token` it comes back."""
    query = urlencode({name: value for name, value in way_in.items() if value})
    return f"{without_login(base)}/#/room/{segment(room)}" + (f"?{query}" if query else "")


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
