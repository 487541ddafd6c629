"""What a journal's entries say. This is stored data: add to it, and never change what is stored.

A class's name is its stored tag, and `field(name=…)` keeps a field's stored name.
"""

from typing import Any

import msgspec
from msgspec import Raw, Struct, field

from kibitz_engines import Seating
from kibitz_protocol.messages import AddBot, AnyRoomAction, ChatAction, ClientInfo, HandOver, SeatAction, Update
from kibitz_server.rooms.change import Receipt
from kibitz_server.rooms.modes import RoomMode
from kibitz_server.stores.backend import ROOM_FORMAT
from kibitz_server.stores.errors import NewerData


class Plan(Struct, omit_defaults=True, kw_only=True):
    """Everything that a round needs, with the slow work done. It holds the secret."""

    version: int = field(name="rules")
    """The game's `version` when the round was planned."""
    entropy: bytes = field(name="key")
    """All of the round's randomness comes from this."""
    prepared: Raw
    """The options that the game starts with."""
    reusable: dict[str, Any] = {}
    """The options as they were asked for, less those that fixed the secret."""
    cells: int = 0
    category: str | None = None
    """The leaderboard, if the round is ranked."""
    challenge: str | None = None
    daily: str | None = None
    masked_until: int | None = None
    unranked: bool = False
    """Its player has had their one attempt at this puzzle, or its room has a delay or analysis."""
    seats: tuple[int, int | None] | None = None
    """The fewest and the most that may play, where there is a limit."""
    scoring: int = 1
    """How the round gives points. See `standings`."""
    seating: Seating | None = None
    """Set where the game hears of seats that come and go."""
    room_format: int = 1
    """The earliest format whose servers can play this round."""

    @property
    def shared(self) -> bool:
        """Whether other rooms play the same secret."""
        return self.daily is not None or self.challenge is not None


class Member(Struct, omit_defaults=True):
    token_hash: str
    name: str = ""
    user: str | None = None
    bot: bool = False
    player: str | None = None
    rating: int | None = None
    """Only in a match."""

    @property
    def room_format(self) -> int:
        """Kibitz 0.1 gives a user their seat back too, but would give any other player a second one."""
        return 2 if self.player is not None and self.user is None else 1


class Match(Struct, frozen=True, omit_defaults=True):
    """The terms of a room that has no host."""

    rated: bool
    arrive_ms: int
    away_ms: int
    time_limit_ms: int | None = None


class Audience(Struct, frozen=True, omit_defaults=True):
    """What those who watch can do."""

    chat: bool = False
    slow_ms: int = 0
    delay_ms: int = 0
    analysis: bool = False
    vote_ms: int = 5_000
    flood_ms: int = 0
    """What the server has raised `slow_ms` to."""

    @property
    def least_ms_between_lines(self) -> int:
        return max(self.slow_ms, self.flood_ms)


ONLY_WATCHES = Audience()


class Profile(Struct, omit_defaults=True):
    """What a room was made with. Only `public` and `audience` can change."""

    id: str
    game: str
    mode: RoomMode
    public: bool
    tick_ms: int
    invite: str
    code: str | None = None
    fair: bool = False
    match: Match | None = None
    audience: Audience = ONLY_WATCHES


class _Command(Struct, tag_field="do", tag=str.lower, omit_defaults=True):
    @property
    def room_format(self) -> int:
        """The earliest format whose servers apply this command rightly."""
        return 1

    @property
    def receipt(self) -> Receipt | None:
        """None where the room gives no answer."""
        return None


class Create(_Command):
    profile: Profile
    host: Member
    plan: Plan
    others: list[Member] = []
    """In a match, whose first member is no host."""

    @property
    def room_format(self) -> int:
        profile = self.profile
        is_new = profile.fair or profile.match or profile.audience != ONLY_WATCHES or profile.mode == "crowd"
        return 2 if is_new else max(self.plan.room_format, self.host.room_format)


class _Asked(_Command):
    sender: str = field(name="key")
    """A random id of the request or the connection that waits for the answer."""

    @property
    def receipt(self) -> Receipt:
        return self.sender, 0


class Join(_Asked):
    member: Member
    max_seats: int
    invited: bool

    @property
    def room_format(self) -> int:
        return self.member.room_format


class Sit(_Asked):
    """A connection takes its seat. From then on, moves from the seat's earlier connections are ignored."""

    token_hash: str
    client: ClientInfo | None = None


class _Move(_Command):
    seat: str
    sender: str = field(name="key")
    """The `sender` of the `Sit` with which the connection took its seat."""
    id: int
    round: int | None

    @property
    def receipt(self) -> Receipt:
        return self.sender, self.id


class Play(_Move):
    action: Raw
    found: Any = None


class ServerPlay(Play):
    """A move that the server makes for a seat which no connection holds. Its `sender` is any random id.

    It counts only while its `id` is the seat's very next one in its `round`. So any number of processes may try.
    """

    @property
    def room_format(self) -> int:
        return 2


class SeenPlay(Play, kw_only=True):
    """A move that counts only if no other seat has moved since the entry `seen`."""

    seen: int

    @property
    def room_format(self) -> int:
        return 2


class Manage(_Move):
    action: AnyRoomAction
    plan: Plan | None = None
    token_hash: str | None = None
    name: str = ""
    """Of a new bot."""
    as_leaving: bool = False
    """A removal counts as that seat's leaving the round. Kibitz 0.1 only takes the seat away."""
    was_connected: bool = False
    """Of a player who is removed or relinked in a fair room."""
    speaker: list[str] = []
    """The ids of whoever is muted."""

    @property
    def room_format(self) -> int:
        if self.as_leaving or isinstance(self.action, Update | HandOver | AddBot | SeatAction | ChatAction):
            return 2
        return 1 if self.plan is None else self.plan.room_format


class _Noticed(_Command):
    """Follows from something that no entry says, such as who is connected. Several processes may notice it."""

    @property
    def room_format(self) -> int:
        return 2


class Attendance(_Noticed):
    """A seat has had no connection for the game's `away_seconds`, or turns out to have one after all."""

    seat: str
    away: bool


class Rematch(_Noticed):
    """Every connected person who plays has asked for another round, or a crowd's next one is due."""

    plan: Plan
    countdown_ms: int | None = None
    time_limit_ms: int | None = None
    gone: list[str] = []
    """In a match: the seats that asked, and are no longer connected."""


class Candidate(Struct, omit_defaults=True):
    action: Raw
    votes: int
    found: Any = None


class Decision(_Noticed):
    """Ends a poll. The first candidate that the rules accept is played."""

    round: int
    poll: int
    voters: int
    candidates: list[Candidate]


class Flood(_Noticed):
    """Slows a room's chat, or lets it speed up again."""

    slow_ms: int


class RatingChange(Struct):
    rating: int
    change: int


class Rated(_Command):
    """Tells a match what its first round did to each seat's rating. With no changes, it did not count after all."""

    changes: dict[str, RatingChange]


class Withdraw(_Command):
    """A player will not come to a match. It calls the match off, unless that has started."""

    player: str


class Forget(_Command):
    """A player has deleted what is kept about them."""

    player: str

    @property
    def room_format(self) -> int:
        return 2


class Wake(_Command):
    """Does nothing but carry a time, so that deadlines fire."""


class Retire(_Command):
    """How Kibitz 0.1 ends a round whose game has changed its rules. It drops the boards."""

    round: int
    version: int = field(name="rules")


class Seal(_Command):
    """Fixes a round as it was shown. Applying it replaces the room, so nothing before it has to be played again.

    It is stored only as the very next entry after those that it sums up.
    """

    state: Raw
    """A checkpoint, with a picture of each board."""
    replay: Raw = Raw(b"null")
    masked_replay: Raw = Raw(b"null")
    """The round's replays so far. Without them, its replay begins here."""

    @property
    def replays(self) -> tuple[bytes, bytes] | None:
        return None if bytes(self.replay) == b"null" else (bytes(self.replay), bytes(self.masked_replay))

    @property
    def room_format(self) -> int:
        return 2


class Delete(_Command):
    only_after: int | None = None
    """An expiry is void if any entry came after this one."""
    by_host: bool = False


class Needs(_Command):
    """Wraps a command that a server of an earlier room format would refuse or, worse, misread.

    Such a server ignores fields that it does not know, and takes entries from hints without asking the store for the
    room's format. But it stops at a tag that it does not know, and at a `format` above its own.
    """

    format: int
    command: Raw


_Noticing = Attendance | Rematch | Decision | Flood
Command = (
    Create
    | Join
    | Sit
    | Play
    | ServerPlay
    | SeenPlay
    | Manage
    | _Noticing
    | Rated
    | Withdraw
    | Forget
    | Wake
    | Retire
    | Seal
    | Delete
)

_decoder: "msgspec.json.Decoder[Command | Needs]" = msgspec.json.Decoder(Command | Needs)
_encoder = msgspec.json.Encoder()
_FROM_A_LATER_VERSION = "This room has an entry from a later version of Kibitz."


def encode(command: Command) -> tuple[str, int]:
    """The entry's text, and the format that its room must have."""
    text, room_format = _encoder.encode(command), command.room_format
    if room_format > 1:
        text = _encoder.encode(Needs(room_format, Raw(text)))
    return text.decode(), room_format


def decode(text: str | Raw) -> Command:
    try:
        command = _decoder.decode(text)
    except msgspec.ValidationError:
        raise NewerData(_FROM_A_LATER_VERSION) from None
    if not isinstance(command, Needs):
        return command
    if command.format > ROOM_FORMAT:
        raise NewerData(_FROM_A_LATER_VERSION)
    return decode(command.command)
