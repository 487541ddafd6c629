"""What a site that mounts Kibitz is asked, and told."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from starlette.requests import HTTPConnection

Doing = Literal["create", "join", "play", "watch"]


@dataclass(frozen=True, kw_only=True)
class Access:
    """Something that a visitor wants to do."""

    action: Doing
    room: str | None
    """None for a new room or challenge, and for lists such as the lobby."""
    game: str | None
    connection: HTTPConnection


@dataclass(frozen=True)
class User:
    id: str
    name: str


@dataclass(frozen=True, kw_only=True)
class SeatResult:
    seat: str
    name: str
    user: str | None
    place: int
    """From 1. Seats that did equally well share one."""
    status: str
    result: str
    """The game's own words, such as "4/6"."""
    elapsed_ms: int
    points: int


@dataclass(frozen=True, kw_only=True)
class RoundResult:
    key: str
    """The same each time that this round is reported."""
    room: str
    round: int
    game: str
    mode: str
    finished_at: int
    seats: list[SeatResult]
    """Best first."""


@dataclass(frozen=True, kw_only=True)
class ChatLine:
    """A line that nobody has seen yet."""

    room: str
    text: str
    name: str
    seat: str | None
    player: str | None
    user: str | None


OnChat = Callable[[ChatLine], Awaitable[str | None]]
"""Gives the text to show, or None to refuse the line."""
Authorize = Callable[[Access], Awaitable[User | bool | None]]
OnResult = Callable[[RoundResult], Awaitable[None]]
