"""Puts today's names into a replay, so that a name which the host changed is shown nowhere."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Raw, Struct

from kibitz_protocol.views import Json


class _Step(Struct, omit_defaults=True):
    at_ms: int
    boards: Raw
    room: Json | None = None


class _Replay(Struct):
    """The boards, which are nearly all of it, are passed on unread."""

    start: dict[str, Raw]
    steps: list[_Step]


def renamed_replay(replay: bytes, names: Mapping[str, str]) -> bytes:
    parts = msgspec.json.decode(replay, type=_Replay)
    first: Any = msgspec.json.decode(parts.start["room"])
    for room in (first, *(step.room for step in parts.steps if step.room)):
        results = ((row["seat"], row) for row in room.get("results") or ())
        for seat, shown in (*room.get("seats", {}).items(), *results):
            if shown and seat in names:
                shown["name"] = names[seat]
    parts.start["room"] = Raw(msgspec.json.encode(first))
    return msgspec.json.encode(parts)
