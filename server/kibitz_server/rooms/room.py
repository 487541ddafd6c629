"""A room at one entry of its journal. Every process that has applied the same entries has the same room."""

from collections.abc import Mapping

import msgspec
from msgspec import Raw, Struct, field

from kibitz_engines import Refusal, Stopwatch
from kibitz_protocol.views import Json
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.games.fingerprint import SHIPPED
from kibitz_server.games.rules import Rules
from kibitz_server.rooms.boards import OnFault
from kibitz_server.rooms.commands import Join, Profile, RatingChange
from kibitz_server.rooms.modes import MODES
from kibitz_server.rooms.round import Round, RoundState
from kibitz_server.rooms.seats import Seat, Seats
from kibitz_server.settings import Settings
from kibitz_server.stores.backend import Entry, Position
from kibitz_server.stores.errors import NewerData

DEADLINES_PER_SECOND_LATE, MOST_LATE_MS = 16, 60_000
VOID_ENDINGS = ("rules_changed", "abandoned", "no_show")
"""A round that ends in one of these ways says nothing of who is better."""


class RoomState(Struct, omit_defaults=True):
    """What a checkpoint stores."""

    profile: Profile
    seats: Seats
    round: RoundState
    created_at: int
    seq: int = 0
    entry_id: str = ""
    moved_at: int | None = None
    finished_seq: int = 0
    """The entry that last finished a round, or replaced one that had not begun. The journal can be trimmed up to it."""
    sealed_seq: int = 0
    locked: bool = False
    unlisted: bool = False
    """It was public once, so the lobby may still hold a row for it."""
    deleted: bool = False
    recent_senders: list[str] = field(default_factory=list, name="recent_keys")
    """Of the latest `Join` and `Sit` commands, so that one which was stored twice is applied once."""
    rating_changes: dict[str, RatingChange] | None = None
    """Of a rated match's first round, by seat, once they are known."""
    poll: int = 0
    """In a crowd's room. Each step of the board opens the next, as does cutting a round short."""
    last_poll: Json | None = None
    muted: dict[str, list[str]] = {}
    """The ids of each speaker who is muted, by the line for which that was."""
    recent_finishes: list[tuple[int, int]] = []
    """In a room with a delay: what `finished_seq` was until each recent time at which it changed."""


def ignore_fault(error: Exception) -> None:
    pass


def lacks_version(game: str) -> NewerData:
    return NewerData(f"This room plays a version of {game} that this server lacks.")


class Room:
    """Only `applying.apply` changes a room. The functions that take an `emit` are its steps."""

    def __init__(self, state: RoomState, versions: Mapping[int, Rules]) -> None:
        self.state, self.profile, self.seats = state, state.profile, state.seats
        self.versions, self.mode = versions, MODES[state.profile.mode]
        self.lacking: set[int] = set()
        """The versions that this process lacks, of rounds since the last checkpoint or seal. Their moves were skipped,
        so until a seal comes this room is not the one that others have, and must not be shown."""
        self.is_shown = False
        """Then an entry that needs a lacking version raises `NewerData`, and is not skipped."""
        self.on_fault: OnFault = ignore_fault
        self.round = self._round_from(state.round)

    @classmethod
    def load(cls, checkpoint: str, games: Catalogue) -> "Room":
        state = msgspec.json.decode(checkpoint, type=RoomState)
        return cls(state, games.versions_of(state.profile.game))

    def save(self, *, with_pictures: bool = True) -> str:
        """With pictures, it shows the same boards whatever becomes of the game's code."""
        saved = self.round.saved(with_pictures=with_pictures)
        return msgspec.json.encode(msgspec.structs.replace(self.state, round=saved)).decode()

    def copy(self) -> "Room":
        return self.at(self.save(with_pictures=False))

    def at(self, checkpoint: str | Raw) -> "Room":
        """Another room, from a checkpoint of this one."""
        other = Room(msgspec.json.decode(checkpoint, type=RoomState), self.versions)
        other.is_shown = self.is_shown
        other.report_faults(self.on_fault)
        return other

    def become(self, other: "Room") -> None:
        """Takes over the state of a room that was worked on aside, so that all who hold this one see it at once."""
        self.state, self.profile, self.seats, self.round = other.state, other.profile, other.seats, other.round
        self.lacking = other.lacking
        self.report_faults(self.on_fault)

    def replace_round(self, state: RoundState) -> None:
        self.state.round, self.round = state, self._round_from(state)

    def report_faults(self, on_fault: OnFault) -> None:
        """Until this is called a game's exceptions are ignored, as they were reported when they first happened."""
        self.on_fault = self.round.boards.on_fault = on_fault

    @property
    def id(self) -> str:
        return self.profile.id

    @property
    def host(self) -> str:
        return self.seats.host

    @property
    def position(self) -> Position:
        return Position(self.state.seq, self.state.entry_id)

    @property
    def seq(self) -> int:
        return self.state.seq

    @property
    def finished_seq(self) -> int:
        return self.state.finished_seq

    @property
    def deleted(self) -> bool:
        return self.state.deleted

    @property
    def clock(self) -> Stopwatch:
        return self.round.clock

    @property
    def cells(self) -> int:
        """The most that its boards show now."""
        return self.round.plan.cells * len(self.round.boards)

    @property
    def can_have_deadlines(self) -> bool:
        """In this round or any later one."""
        of_game = any(rules.has_deadlines for rules in self.versions.values())
        return of_game or self.mode.waits_for_start or self.round.state.masked_until is not None

    @property
    def can_change(self) -> bool:
        """Whether this round or a later one may run code that does not come with Kibitz."""
        return any(rules.code != SHIPPED for rules in self.versions.values())

    @property
    def is_rated(self) -> bool:
        """Whether this round counts towards ratings, as far as is known yet."""
        match, state = self.profile.match, self.round.state
        is_void = state.ended_by in VOID_ENDINGS or self.state.rating_changes == {}
        return match is not None and match.rated and state.number == 1 and not is_void

    @property
    def awaits_ratings(self) -> bool:
        match, state = self.profile.match, self.state
        is_over = state.finished_seq > 0 and self.round.state.ended_by != "no_show"
        return match is not None and match.rated and is_over and state.rating_changes is None

    def has_finished(self, number: int) -> bool:
        return number < self.round.number or (number == self.round.number and self.round.phase == "finished")

    def archivable(self, now: int) -> tuple[int, int | None]:
        """The entry up to which the journal may be trimmed, and when that next changes. A delay needs the rest."""
        for seq, until in self.state.recent_finishes:
            if (shown_at := until + self.profile.audience.delay_ms) > now:
                return seq, shown_at
        return self.state.finished_seq, None

    def is_abandoned(self, settings: Settings) -> bool:
        state = self.round.state
        return state.idle_deadlines >= settings.max_idle_deadlines and state.phase == "playing"

    def needs_seal(self, settings: Settings) -> bool:
        """To end the round, or to take the place of its many entries. Wake-ups and new connections wait for it."""
        unsealed = self.state.seq - max(self.round.state.first_seq, self.state.sealed_seq)
        return unsealed >= settings.max_round_entries or self.is_abandoned(settings)

    def check_has(self, version: int) -> None:
        if self.is_shown and version not in self.versions:
            raise lacks_version(self.profile.game)

    def is_next(self, entry: Entry) -> bool:
        return entry.seq == self.state.seq + 1 and entry.previous_id == self.state.entry_id

    def seat(self, seat_id: str) -> Seat | None:
        return self.seats.by_id.get(seat_id)

    def last_move_of(self, seat_id: str) -> int:
        return self.seats.by_id[seat_id].last_move

    def next_deadline(self) -> int | None:
        """The next time at which the room changes with no move: a countdown, a time limit, a mask, the end of a
        match's wait for a seat, or a game's own."""
        state = self.round.state
        deadline = (
            state.starts_at if state.phase == "countdown" else state.ends_at if state.phase == "playing" else None
        )
        if state.masked_until is None and not self.round.has_deadlines and not state.due:
            return deadline
        of_board = self.round.next_board_deadline()
        times = (deadline, state.masked_until, of_board[0] if of_board else None, *state.due.values())
        return min((time for time in times if time is not None), default=None)

    def unwatched_deadline(self) -> int | None:
        """When to wake a room that nobody is connected to. A game that runs on by itself is woken ever more rarely.

        Its deadlines still fire at their own times, many in one entry.
        """
        if (deadline := self.next_deadline()) is None:
            return None
        return deadline + min(self.round.state.idle_deadlines // DEADLINES_PER_SECOND_LATE * 1000, MOST_LATE_MS)

    def check_join(self, join: Join) -> None:
        if self.seats.of_member(join.member):
            return
        if self.profile.match is not None:
            raise Refusal("not_allowed", "Only those who were matched have seats here.")
        if not join.invited:
            raise Refusal("not_allowed", "That is not this room's `invite`.")
        if self.state.locked:
            raise Refusal("not_allowed", "The host has locked this room.")
        self.check_space(join.max_seats)

    def check_space(self, max_seats: int) -> None:
        if not self.mode.takes_guests:
            raise Refusal("room_full", f"A {self.mode.name} room has one seat.")
        if len(self.seats.by_id) >= max_seats:
            raise Refusal("room_full", f"This room has all its {max_seats} seats (max_seats, max_cells).")
        self.check_space_to_play()

    def check_space_to_play(self) -> None:
        _, most = self.round.seat_limits
        if most is not None and len(self.seats.players()) >= most:
            limit = " with boards of this size (max_cells)" if self.mode.board_each else ""
            raise Refusal("room_full", f"This game is for at most {most} players{limit}.")

    def _round_from(self, state: RoundState) -> Round:
        made = Round(self.versions, self.mode, state, self.on_fault)
        if made.lacks_rules:
            self.lacking.add(state.plan.version)
        return made
