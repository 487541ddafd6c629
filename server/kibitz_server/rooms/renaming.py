"""Puts today's names into a replay, so that a name which the host changed is shown nowhere."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Raw, Struct


class _Replay(Struct):
    start: Raw
    steps: list[Raw]


def renamed_pieces(replay: bytes, names: Mapping[str, str]) -> Iterator[bytes]:
    """The replay's JSON, a step at a time, because a long one takes too long to rewrite at once."""
    parts = msgspec.json.decode(replay, type=_Replay)
    yield b'{"start":' + _renamed(bytes(parts.start), names) + b',"steps":['
    for number, step in enumerate(parts.steps):
        yield (b"," if number else b"") + _renamed(bytes(step), names)
    yield b"]}"


def _renamed(part: bytes, names: Mapping[str, str]) -> bytes:
    """The boards, which are nearly all of it, are passed on unread."""
    if b'"name"' not in part or "room" not in (fields := msgspec.json.decode(part, type=dict[str, Raw])):
        return part
    room: Any = msgspec.json.decode(fields["room"])
    results = ((row["seat"], row) for row in room.get("results") or ())
    for seat, shown in (*room.get("seats", {}).items(), *results):
        if shown and seat in names:
            shown["name"] = names[seat]
    return msgspec.json.encode({**fields, "room": room})
