"""Builds snapshots. Each board is serialised once for everyone who may see it."""

import orjson

from kibitz_engines.diffing import as_json
from kibitz_protocol.views import Json
from kibitz_server.rooms.change import Change
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.seats import HOST


class Snapshots:
    __slots__ = ("_boards", "_body")

    def __init__(self) -> None:
        self._boards: dict[str, bytes] = {}
        self._body = b""

    def forget(self, change: Change) -> None:
        self._body = b""
        if change.whole:
            self._boards.clear()
        elif self._boards:
            for name in (*change.boards, *(change.masked or ())):
                self._boards.pop(name, None)

    def of(self, room: Room, seat: str | None, now: int) -> tuple[bytes, bytes]:
        """The JSON of a snapshot, in two halves."""
        head = {
            "type": "snapshot",
            "seq": room.state.seq,
            "now": now,
            "elapsed_ms": room.round.clock.read(now),
            "you": None if seat is None else _you(room, seat),
        }
        if own := {} if seat is None else room.round.own_views(seat):
            body = self._build_body(room, own)
        else:
            body = self._body = self._body or self._build_body(room, {})
        return orjson.dumps(head)[:-1], body

    def _build_body(self, room: Room, own: Json) -> bytes:
        boards = {}
        for name in room.round.board_names():
            if name not in self._boards:
                self._boards[name] = as_json(room.round.view_of(name, masked=room.round.masked))
            boards[name] = orjson.Fragment(self._boards[name])
        return b"," + as_json({"room": room.view(), "boards": {**boards, **own}})[1:]


def _you(room: Room, seat: str) -> Json:
    you = {"seat": seat, "last_move": room.seats.by_id[seat].last_move}
    if seat == HOST:
        you["invite"] = room.profile.invite
        if room.profile.code is not None:
            you["code"] = room.profile.code
    return you
