"""The bodies of HTTP requests."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from kibitz_protocol.messages import Key

TOKEN_HEADER = "Kibitz-Token"
"""Carries the host's token in place of `Authorization: Bearer`, which a proxy's own login may need."""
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
