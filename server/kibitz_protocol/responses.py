"""The bodies of HTTP answers. The server writes plain JSON, and a test holds that to these types."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from kibitz_protocol.server_messages import Board, Day, Mode, Placing, RoomChanges, Snapshot, Status, Time


class Reason(Struct):
    code: str
    message: str


class Failure(Struct):
    error: Reason


class RoomMade(Struct):
    """`token` opens the host's seat, `invite` gets a new seat, and `room` is enough to watch."""

    room: str
    seat: str
    token: str
    invite: str
    code: str | UnsetType = UNSET


class SeatTaken(Struct):
    seat: str
    token: str


class Invitation(Struct):
    """A room's code gives `invite`. A seat's code gives `seat` and `token`."""

    room: str
    invite: str | UnsetType = UNSET
    seat: str | UnsetType = UNSET
    token: str | UnsetType = UNSET


class LobbyRow(Struct):
    id: str
    game: str
    mode: Mode
    round: int
    status: Status
    seats: int
    names: list[str]
    viewers: int
    online: int
    moved_at: Time | UnsetType | None = UNSET


class Lobby(Struct):
    """The most watched rooms come first. `cursor` is null on the last page."""

    rooms: list[LobbyRow]
    cursor: str | None


class Step(Struct):
    """A diff, timed from the round's beginning."""

    at_ms: int
    boards: dict[str, Board | None]
    room: RoomChanges | UnsetType = UNSET


class Replay(Struct):
    start: Snapshot
    steps: list[Step]


class Result(Placing):
    round: int


class Results(Struct):
    results: list[Result]


class ChallengeMade(Struct):
    challenge: str


class Attempt(Struct):
    place: int
    name: str
    status: Status
    result: str
    elapsed_ms: int
    assisted: bool = False


class Challenge(Struct):
    game: str
    results: list[Attempt]


class Leader(Struct):
    place: int
    room: str
    round: int
    name: str
    result: str
    elapsed_ms: int
    day: Day


class Leaderboard(Struct):
    categories: list[str]
    category: str | None
    rows: list[Leader]


class Game(Struct):
    """`options` and `actions` are JSON Schemas. `view` is the path of the game's own browser module.

    `bot` says that it brings a bot of its own. A game with a menu can have bots without.
    """

    name: str
    title: str
    modes: list[Mode]
    options: dict[str, Any]
    actions: dict[str, Any]
    min_seats: int
    max_seats: int | None
    daily: bool
    bot: bool
    view: str | None


class Games(Struct):
    games: list[Game]


class Server(Struct):
    """`url` is the base for links that other devices open, if the server knows one."""

    url: str | None
    loopback_only: bool
    accounts: bool
    today: Day
    time_zone: str


class Health(Struct):
    status: Literal["ok"]
