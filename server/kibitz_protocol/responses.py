"""The bodies of HTTP answers. The server writes plain JSON, and a test holds that to these types."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from kibitz_protocol.server_messages import Board, Day, Mode, Phase, Placing, RoomChanges, Snapshot, Status, Time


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
    unranked: bool = False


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
    delay_ms: int | UnsetType = UNSET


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


class JudgedMove(Struct):
    """`step` counts the replay's `steps` from 0. A `guess` had to be made."""

    step: int
    at_ms: int
    verdict: Literal["safe", "guess", "mistake"]
    text: str
    row: int | UnsetType = UNSET
    col: int | UnsetType = UNSET


class Review(Struct):
    round: int
    board: str
    moves: list[JudgedMove]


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


class OwnAttempt(Struct):
    """A player's one ranked attempt. It has no `room` once that is deleted."""

    status: Status
    room: str | UnsetType = UNSET


class Challenge(Struct):
    game: str
    results: list[Attempt]
    own: OwnAttempt | UnsetType = UNSET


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

    `bot` says that it brings a bot of its own. A game with a menu can have bots without. `match` is the mode in which
    strangers meet, if they can.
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
    match: Mode | None
    crowd: bool
    crowd_refuses: list[str]
    analysis: bool
    review: bool
    draft_kinds: list[str]


class Games(Struct):
    games: list[Game]


class Server(Struct):
    """`url` is the base for links that other devices open, if the server knows one."""

    url: str | None
    loopback_only: bool
    accounts: bool
    today: Day
    time_zone: str
    chat: bool
    reactions: list[str]
    login_url: str | UnsetType = UNSET


class Health(Struct):
    status: Literal["ok"]


class PlayerMade(Struct):
    """A user of the host site gets no `key`."""

    player: str
    key: str | UnsetType = UNSET


class Rating(Struct):
    rating: int
    rounds: int


class DailyRecord(Struct):
    """`guesses` counts the wins by their number of guesses, in a game that has such a field."""

    played: int
    won: int
    streak: int
    longest: int
    fastest_ms: int | None
    guesses: dict[str, int]
    today: OwnAttempt | None


class Me(Struct):
    player: str
    name: str
    named: bool
    ratings: dict[str, Rating]
    dailies: dict[str, DailyRecord]
    link_unused: bool = False


class OwnRoom(Struct):
    """`seat` is null in a room that the player has left. `place` is of a finished round whose seats did not all tie."""

    room: str
    game: str
    mode: Mode
    seat: str | None
    round: int
    phase: Phase
    status: Status
    progress: str
    others: list[str]
    moved_at: Time
    place: int | UnsetType = UNSET
    matched: bool = False
    daily: Day | UnsetType = UNSET
    challenge: str | UnsetType = UNSET


class OwnRooms(Struct):
    rooms: list[OwnRoom]
    cursor: str | None


class LinkMade(Struct):
    code: str
    expires_at: Time


class Rival(Struct):
    player: str
    name: str


class RatedRound(Struct):
    """`rating` is the one after it."""

    game: str
    finished_at: Time
    place: int
    seats: int
    rating: int
    change: int
    rivals: list[Rival]


class PlayerProfile(Rival):
    ratings: dict[str, Rating]
    rounds: list[RatedRound]


class Rung(Rival):
    rating: int
    rounds: int


class Ladder(Struct):
    rows: list[Rung]


class TicketMade(Struct):
    ticket: str


class TicketState(Struct):
    state: Literal["waiting", "matched"]
    room: str | UnsetType = UNSET


class Waiting(Struct):
    """By game: how many wait for a match on its usual terms, counted up to 100."""

    waiting: dict[str, int]
