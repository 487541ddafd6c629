"""The bodies of HTTP requests."""

from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from kibitz_protocol.messages import Count, DelayMs, Key, SlowMs, VoteMs

TOKEN_HEADER = "Kibitz-Token"
"""Carries the host's token in place of `Authorization: Bearer`, which a proxy's own login may need."""
PLAYER_HEADER = "Kibitz-Player"
"""Carries a player's key."""
LAST_ROUND = 2**53 - 1
CURSOR = r"^([0-9]{1,64}\.[0-9a-f]{1,64})?$"


class Request(Struct, forbid_unknown_fields=True):
    pass


class NewRoom(Request):
    game: Key
    options: dict[str, Any] | None = None
    mode: Key = "solo"
    name: str | None = None
    public: bool = False
    tick_ms: Annotated[int, Meta(ge=250, le=60_000)] = 1_000
    bot: bool = False
    daily: bool = False
    challenge: Key | None = None
    fair: bool = False
    resume: bool = False
    chat: bool = False
    slow_ms: SlowMs = 0
    delay_ms: DelayMs = 0
    analysis: bool = False
    vote_ms: VoteMs = 5_000


class NewSeat(Request):
    invite: Key | None = None
    name: str | None = None
    bot: bool = False


class NewChallenge(Request):
    game: Key
    options: dict[str, Any] | None = None


class Preview(Request):
    options: dict[str, Any] | None = None


class JoinCode(Request):
    code: Key


class QrCode(Request):
    text: Annotated[str, Meta(min_length=1, max_length=300, description="At most 300 bytes as UTF-8.")]


class NewPlayer(Request):
    """With `link`, it asks for another key to the player who made that link."""

    name: str | None = None
    link: Key | None = None


class PastDaily(Request):
    status: Literal["won", "lost", "ended"]
    elapsed_ms: Count | None = None
    guesses: Annotated[int, Meta(ge=0, le=1_000)] | None = None


class PlayerChanges(Request):
    """`dailies` is what a client has kept of earlier puzzles, by game and day. A day that the server has stays."""

    name: str | None = None
    dailies: dict[Key, dict[date, PastDaily]] | None = None


class NewTicket(Request):
    game: Key
    mode: Key
    options: dict[str, Any] | None = None
    seats: Annotated[int, Meta(ge=2)] | None = None
    bots_after_ms: Annotated[int, Meta(ge=0, le=86_400_000)] | None = None


class NewNotice(Request):
    """At most 200 characters."""

    text: str
