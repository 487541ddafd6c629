"""The operator's HTTP operations, and their answers. The token that they need is the server's `admin_token`."""

from functools import partial

from msgspec import Struct

from kibitz_protocol.operations import Operation
from kibitz_protocol.requests import NewNotice
from kibitz_protocol.server_messages import Line, Mode, Time


class LiveProcess(Struct):
    process: str
    started_at: Time
    sockets: int
    rooms: int


class LiveRoom(Struct):
    id: str
    game: str
    mode: Mode
    public: bool
    names: list[str]
    viewers: int
    online: int


class HaltedRoom(Struct):
    room: str


class BannedPlayer(Struct):
    player: str
    name: str
    at: Time


class Overview(Struct):
    processes: list[LiveProcess]
    rooms: list[LiveRoom]
    halted: list[HaltedRoom]
    bans: list[BannedPlayer]


class Version(Struct):
    """`served` is of the process that answers."""

    game: str
    version: int
    served: bool
    unfinished_rounds: int
    challenges: int


class Versions(Struct):
    versions: list[Version]


class SeatHolder(Struct):
    seat: str
    name: str
    player: str | None


class RoomDetails(Struct):
    id: str
    game: str
    mode: Mode
    seats: list[SeatHolder]
    lines: list[Line]


_read, _act = partial(Operation, token="admin"), partial(Operation, status=204, token="admin")

CONSOLE_OPERATIONS = [
    _read(
        "getOverview", "GET /api/admin", "See processes, live rooms, halts and bans", Overview, query={"search": str}
    ),
    _read("getVersions", "GET /api/admin/versions", "See what needs each version of each game", Versions),
    _read("inspectRoom", "GET /api/admin/rooms/{room}", "See a room's seats and chat", RoomDetails),
    _act("removeRoom", "DELETE /api/admin/rooms/{room}", "Remove a room"),
    _act("removeRow", "DELETE /api/admin/rooms/{room}/rounds/{round}", "Take a round off the leaderboards"),
    _act("removeLine", "DELETE /api/admin/rooms/{room}/lines/{line}", "Remove a line of chat"),
    _act("removeRating", "DELETE /api/admin/ratings/{game}/{player}", "Take a player off a ladder"),
    _act("ban", "POST /api/admin/bans/{player}", "Ban a player"),
    _act("liftBan", "DELETE /api/admin/bans/{player}", "Lift a ban"),
    _act("sendNotice", "POST /api/admin/notices", "Send a notice to everyone", body=NewNotice),
]
