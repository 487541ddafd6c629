"""Builds a room's snapshots. Each board is serialised once for everyone who may see it."""

import orjson

from kibitz_engines.diffing import as_json
from kibitz_protocol.views import Json
from kibitz_server.rooms import describing, visibility
from kibitz_server.rooms.change import Change
from kibitz_server.rooms.room import Room


class Snapshots:
    __slots__ = ("_boards", "_body", "_room", "has_cache")

    def __init__(self, room: Room) -> None:
        self._room = room
        self._boards: dict[str, bytes] = {}
        self._body = b""
        self.has_cache = False

    def forget(self, change: Change) -> None:
        self._body = b""
        if change.whole:
            self._boards.clear()
        for name in (*change.boards, *(change.masked or ())):
            self._boards.pop(name, None)
        self.has_cache = bool(self._boards)

    def of(self, seat: str | None, now: int) -> tuple[bytes, bytes]:
        """The JSON of a snapshot in two halves: a short one for this viewer, and one that others may share."""
        room, self.has_cache = self._room, True
        head = {
            "type": "snapshot",
            "seq": room.seq,
            "now": now,
            "elapsed_ms": room.clock.read(now),
            "you": visibility.about_you(seat, room),
        }
        if own := visibility.own_views(seat, room.round):
            body = self._build_body(own)
        else:
            body = self._body = self._body or self._build_body({})
        return orjson.dumps(head)[:-1], body

    def _build_body(self, own: Json) -> bytes:
        current, boards = self._room.round, {}
        for name in current.board_names():
            if name not in self._boards:
                self._boards[name] = as_json(visibility.public_view(current, name))
            boards[name] = orjson.Fragment(self._boards[name])
        return b"," + as_json({"room": describing.room_view(self._room), "boards": {**boards, **own}})[1:]
