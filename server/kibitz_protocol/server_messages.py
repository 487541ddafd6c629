"""What the server sends over the socket. It writes plain JSON for speed, and a test holds that to these types."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from kibitz_protocol.messages import Count, Message, MoveId

Time = Annotated[int, Meta(description="Milliseconds since 1970, on the store's clock.")]
Seq = Annotated[int, Meta(ge=0, description="The room's place in its journal.")]
Mode = Annotated[str, Meta(examples=["solo", "coop", "versus", "race", "crowd"])]
Status = Literal["ready", "playing", "won", "lost", "ended"]
Phase = Literal["waiting", "countdown", "playing", "finished"]
Ending = Annotated[str, Meta(examples=["rules_changed", "abandoned", "too_few", "conceded", "no_show"])]
Day = Annotated[str, Meta(extra_json_schema={"format": "date"})]


class Cell(Struct):
    """Replaces the cell at its place. The other keys are the game's, and with none the place is cleared."""

    row: int
    col: int


class LogLine(Struct):
    """Any other keys are the game's."""

    event: str
    text: str


class Board(Struct):
    """A view or a diff of one. A field replaces the old value, and null removes it. Log lines are appended."""

    fields: dict[str, Any] | UnsetType = UNSET
    cells: list[Cell] | UnsetType = UNSET
    log: list[LogLine] | UnsetType = UNSET


class Seat(Struct):
    name: str
    bot: bool = False
    plays: bool = True
    points: int | UnsetType = UNSET
    role: str | UnsetType = UNSET
    waiting: bool = False
    away: bool = False
    again: bool = False
    player: str | UnsetType = UNSET
    rating: int | UnsetType = UNSET
    due_at: Time | UnsetType = UNSET


class RatingChange(Struct):
    rating: int
    change: int


class Role(Struct):
    """`most` is null where there is no limit."""

    name: str
    team: str | None
    fewest: int
    most: int | None


class Placing(Struct):
    """A seat's result, as `/results` has it."""

    place: int
    seat: str
    name: str
    status: Status
    result: str
    elapsed_ms: int
    points: int
    total: int


class LastMove(Struct):
    seat: str
    row: int | UnsetType = UNSET
    col: int | UnsetType = UNSET


class LastPoll(Struct):
    """`action` is what was played, with its `votes`. It is null if the rules refused the best three."""

    poll: int
    voters: int
    votes: int
    action: dict[str, Any] | None


class Room(Struct):
    id: str
    game: str
    mode: Mode
    round: int
    host: str
    seats: dict[str, Seat]
    public: bool
    tick_ms: int
    phase: Phase
    starts_at: Time | UnsetType = UNSET
    ends_at: Time | UnsetType = UNSET
    locked: bool = False
    fair: bool = False
    hosted: bool = False
    roles: list[Role] | UnsetType = UNSET
    daily: Day | UnsetType = UNSET
    challenge: bool = False
    category: str | UnsetType = UNSET
    late: bool = False
    ended_by: Ending | UnsetType = UNSET
    results: list[Placing] | UnsetType = UNSET
    last_moves: list[LastMove] | UnsetType = UNSET
    unranked: bool = False
    matched: bool = False
    rated: bool = False
    rating_changes: dict[str, RatingChange] | UnsetType = UNSET
    absent: list[str] | UnsetType = UNSET
    chat: bool = False
    slow_ms: int | UnsetType = UNSET
    delay_ms: int | UnsetType = UNSET
    analysis: bool = False
    vote_ms: int | UnsetType = UNSET
    last_poll: LastPoll | UnsetType = UNSET


class RoomChanges(Struct):
    """The keys of the room that changed. Null removes a key or a seat."""

    seats: dict[str, Seat | None] | UnsetType = UNSET
    host: str | UnsetType = UNSET
    phase: Phase | UnsetType = UNSET
    starts_at: Time | UnsetType | None = UNSET
    ends_at: Time | UnsetType | None = UNSET
    locked: bool | UnsetType | None = UNSET
    public: bool | UnsetType = UNSET
    late: bool | UnsetType = UNSET
    results: list[Placing] | UnsetType = UNSET
    last_moves: list[LastMove] | UnsetType = UNSET
    slow_ms: int | UnsetType | None = UNSET
    last_poll: LastPoll | UnsetType = UNSET
    rated: bool | UnsetType | None = UNSET
    rating_changes: dict[str, RatingChange] | UnsetType = UNSET


class You(Struct):
    """Only the host has `invite` and `code`."""

    seat: str
    last_move: Count
    invite: str | UnsetType = UNSET
    code: str | UnsetType = UNSET


class Snapshot(Message, tag="snapshot"):
    """Replaces everything. It comes first, and may come again at any time. A spectator's `you` is null."""

    seq: Seq
    now: Time
    elapsed_ms: int
    you: You | None
    room: Room
    boards: dict[str, Board]


class Diff(Message, tag="diff"):
    """Changes the boards that it names, and may merge several moves. Null removes a board."""

    seq: Seq
    boards: dict[str, Board | None]
    room: RoomChanges | UnsetType = UNSET


class Ack(Message, tag="ack"):
    """The move is stored and applied. With `duplicate`, it says only that the id was settled earlier."""

    id: MoveId
    seq: Seq
    duplicate: bool = False
    private: dict[str, Any] | UnsetType = UNSET


class Error(Message, tag="error"):
    """The message was refused. A move was not applied, and its id is spent. The socket stays open."""

    code: str
    message: str
    id: MoveId | UnsetType = UNSET
    refuses: Literal["say", "react", "vote"] | UnsetType = UNSET


class Tick(Message, tag="tick"):
    """Comes every `tick_ms` while the game's clock runs."""

    now: Time
    elapsed_ms: int
    remaining_ms: int | UnsetType = UNSET


class Presence(Message, tag="presence"):
    """The number of spectators on all processes, and the connected seats."""

    viewers: int
    online: list[str]


class Pong(Message, tag="pong"):
    """Answers a ping."""

    now: Time


class Line(Struct):
    """It has `seat`, `player` or both. Only `host` says that it is the host's."""

    id: str
    name: str
    text: str
    at: Time
    among: Literal["players", "audience"]
    seat: str | UnsetType = UNSET
    player: str | UnsetType = UNSET
    host: bool = False


class Chat(Message, tag="chat"):
    """New lines, and the ids of lines to remove. With `whole`, it replaces every line."""

    lines: list[Line]
    removed: list[str]
    whole: bool = False


class Reactions(Message, tag="reactions"):
    """How many of each emoji were sent since the last such message."""

    counts: dict[str, int]


class Candidate(Struct):
    action: dict[str, Any]
    votes: int


class Poll(Message, tag="poll"):
    """The tally, with the best ten. `ends_at` is null until the first vote. Between rounds it has `next_round_at`."""

    poll: int
    ends_at: Time | None
    voters: int
    top: list[Candidate]
    next_round_at: Time | UnsetType = UNSET


class Analysis(Message, tag="analysis"):
    """What the game makes of the boards as they were at `seq`. It replaces the last one, and a snapshot drops it."""

    seq: Seq
    boards: dict[str, Board]


class Notice(Message, tag="notice"):
    """From the server's operator, to everyone who is connected."""

    text: str


ServerMessage = Snapshot | Diff | Ack | Error | Tick | Presence | Pong | Chat | Reactions | Poll | Analysis | Notice
