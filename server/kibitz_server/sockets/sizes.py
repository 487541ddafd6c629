"""How large a message may be. Any options that can make a room must also fit its host's restart."""

import msgspec
from msgspec import Struct

from kibitz_server.access.decoding import UNREADABLE
from kibitz_server.settings import Settings

AROUND_OPTIONS_BYTES = 1024


class _Action(Struct):
    kind: str


class _Move(Struct):
    action: _Action


_moves = msgspec.json.Decoder(_Move)


def most_for_host(settings: Settings) -> int:
    return max(settings.max_message_bytes, settings.max_body_bytes + AROUND_OPTIONS_BYTES)


def is_restart(message: bytes) -> bool:
    try:
        return _moves.decode(message).action.kind == "room.restart"
    except UNREADABLE:
        return False


def too_large(settings: Settings) -> str:
    most, in_restart = settings.max_message_bytes, settings.max_body_bytes
    return f"A message may have {most} bytes (max_message_bytes), or a host's restart {in_restart} (max_body_bytes)."
