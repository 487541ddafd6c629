"""All of a room, secrets included. Nothing else lets a game's state leave the server."""

import msgspec
from msgspec import Raw, Struct

from kibitz_protocol.views import Json
from kibitz_server.rooms import describing
from kibitz_server.rooms.room import Room


class _State(Struct):
    game: Raw


class _Saved(Struct):
    state: _State
    log: list[Json]


def inspect_room(room: Room) -> Json:
    current, boards = room.round, {}
    for name, board in current.boards.items():
        saved = msgspec.json.decode(board.save(), type=_Saved)
        # Written out here, because JavaScript would round large numbers and put keys that are numbers first.
        boards[name] = {"state": _written(saved.state.game), "log": saved.log}
    hands = {seat: current.hand_of(seat) for seat in room.seats.server_bots()}
    return {"room": describing.room_view(room), "boards": boards, "hands": hands}


def _written(game: Raw) -> dict[str, str]:
    fields = msgspec.json.decode(game, type=dict[str, Raw])
    return {name: msgspec.json.format(bytes(value), indent=0).decode() for name, value in fields.items()}
