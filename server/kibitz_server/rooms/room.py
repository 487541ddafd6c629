"""A room at one entry of its journal. Every process that has applied the same entries has the same room."""

from collections.abc import Mapping

import msgspec
from msgspec import Raw, Struct, field

from kibitz_engines import Randomness, Refusal, Stopwatch
from kibitz_engines.roles import (
    deal_roles,
    role_named,
)
from kibitz_protocol.messages import LONGEST_DELAY_MS
from kibitz_protocol.views import Json
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.games.fingerprint import SHIPPED
from kibitz_server.games.rules import Rules
from kibitz_server.rooms import commands
from kibitz_server.rooms.boards import OnFault
from kibitz_server.rooms.change import Change, Emit, ignore
from kibitz_server.rooms.commands import Create, Join, Plan, Profile, RatingChange
from kibitz_server.rooms.modes import MODES
from kibitz_server.rooms.round import Ending, Round, RoundState
from kibitz_server.rooms.seats import Seat, Seats
from kibitz_server.rooms.standings import standings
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
    """Only `applying.apply` changes a room. The methods that take an `emit` are its steps."""

    def __init__(self, state: RoomState, versions: Mapping[int, Rules]) -> None:
        self.state, self.profile, self.seats = state, state.profile, state.seats
        self.id, self.versions, self.mode = state.profile.id, versions, MODES[state.profile.mode]
        self.lacking: set[int] = set()
        """The versions that this process lacks, of rounds since the last checkpoint or seal. Their moves were skipped,
        so until a seal comes this room is not the one that others have, and must not be shown."""
        self.is_shown = False
        """Then an entry that needs a lacking version raises `NewerData`, and is not skipped."""
        self.on_fault: OnFault = ignore_fault
        self.round = self._round_from(state.round)

    @classmethod
    def create(cls, first: Entry, games: Catalogue) -> "Room":
        command = commands.decode(first.command)
        assert isinstance(command, Create)
        state = RoomState(command.profile, Seats(), RoundState(0, command.plan, 0, 0), first.at, first.seq, first.id)
        room = cls(state, games.versions_of(command.profile.game))
        for member in (command.host, *command.others):
            room.seats.add(member, scored=room.round.gives_points)
        room.begin_round(command.plan, first.at, ignore)
        if (match := command.profile.match) is not None:
            room.seats.host, room.round.state.due = "", dict.fromkeys(room.seats.people(), first.at + match.arrive_ms)
        return room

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

    def report_faults(self, on_fault: OnFault) -> None:
        """Until this is called a game's exceptions are ignored, as they were reported when they first happened."""
        self.on_fault = self.round.boards.on_fault = on_fault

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

    def view(self) -> Json:
        """The `room` of a snapshot."""
        profile, state, seating = self.profile, self.round.state, self.round.seating
        shown = {
            "id": profile.id,
            "game": profile.game,
            "mode": profile.mode,
            "round": state.number,
            "host": self.host,
            "seats": self.seat_views(*self.seats.by_id),
            "public": profile.public,
            "tick_ms": profile.tick_ms,
            "phase": state.phase,
            "starts_at": state.starts_at,
            "ends_at": state.ends_at,
            "locked": self.state.locked or None,
            "fair": profile.fair or None,
            "hosted": seating.hosted or None,
            "roles": [msgspec.structs.asdict(role) for role in seating.roles] or None,
            "daily": state.plan.daily,
            "challenge": state.plan.challenge is not None or None,
            "category": state.plan.category if state.plan.challenge is None else None,
            "late": self.round.late or None,
            "ended_by": state.ended_by if state.phase == "finished" else None,
            "results": state.results or None,
            "last_moves": state.credits and state.credits.last_moves,
            "unranked": state.plan.unranked or None,
            "matched": profile.match is not None or None,
            "absent": state.absent or None,
            **self.ratings_view(),
            **self.audience_view(),
            "last_poll": self.state.last_poll,
        }
        return {name: value for name, value in shown.items() if value is not None}

    def seat_views(self, *seat_ids: str) -> Json:
        """None for a seat that is gone."""
        return {seat_id: self._seat_view(seat_id) if seat_id in self.seats.by_id else None for seat_id in seat_ids}

    def results_view(self) -> Json:
        return {"results": self.round.state.results} if self.round.state.results else {}

    def audience_view(self) -> Json:
        audience = self.profile.audience
        return {
            "chat": audience.chat or None,
            "slow_ms": audience.least_ms_between_lines or (0 if audience.chat else None),
            "delay_ms": audience.delay_ms or None,
            "analysis": audience.analysis or None,
            "vote_ms": audience.vote_ms if self.mode.takes_votes else None,
        }

    def ratings_view(self) -> Json:
        changes = self.state.rating_changes if self.is_rated else None
        return {"rated": self.is_rated or None, **({"rating_changes": msgspec.to_builtins(changes)} if changes else {})}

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

    def begin_round(self, plan: Plan, now: int, emit: Emit) -> None:
        state = RoundState(self.round.number + 1, plan, now, self.state.seq, masked_until=plan.masked_until)
        state.match = self.profile.match
        if self.profile.audience.delay_ms or self.profile.audience.analysis:
            plan.unranked, plan.category = True, None
        self.state.round, self.round = state, self._round_from(state)
        if self.round.seating.hosted:
            state.host, self.seats.by_id[self.host].plays = self.host, False
        for seat in self.seats.by_id.values():
            seat.again = False
            if not seat.plays or role_named(self.round.seating, seat.role) is None:
                seat.role = None
        state.players = self.seats.players()
        if self.mode.waits_for_start:
            emit(Change(now, whole=True))
        else:
            self.deal(now, emit)

    def deal(self, now: int, emit: Emit) -> None:
        current, roles = self.round, {}
        if current.seating.roles:
            seats = Randomness(current.plan.entropy).stream("kibitz.roles").shuffled(list(current.players))
            dealt = deal_roles(current.seating, seats, self.seats.roles(seats))
            roles = {seat_id: dealt[seat_id] for seat_id in current.players if seat_id in dealt}
            # A seat that came too late gives way too, as the role that it was added for may just have been dealt.
            for seat_id, seat in self.seats.by_id.items():
                seat.role = roles.get(seat_id)
        current.deal(now, roles)
        self.publish(Change(now, whole=True), emit)

    def publish(self, change: Change, emit: Emit) -> None:
        """Emits a change to boards, and finishes the round if that was its last."""
        self.state.poll += self.mode.takes_votes
        emit(change)
        if self.round.all_finished:
            self.finish_round(change.at, emit)

    def award(self, winners: list[str], why: Ending, now: int, emit: Emit) -> None:
        """Finishes a versus round whose outcome the game has not decided."""
        self.round.state.winners, self.round.state.ended_by = winners, why
        self.finish_round(now, emit)

    def finish_round(self, now: int, emit: Emit) -> None:
        current, state = self.round, self.round.state
        whole = current.gives_points or not current.all_finished or not current.boards
        marked = [seat_id for seat_id in self.seats.by_id if seat_id in state.away or self._is_waiting(seat_id)]
        self.state.poll += self.mode.takes_votes and not current.all_finished  # Or its last step has done so.
        current.finish(now)
        self.allow_trim(now)
        state.away, state.due = [], {}
        if current.gives_points:
            for standing in standings(current):
                if standing.seat in current.players:
                    seat = self.seats.by_id[standing.seat]
                    seat.points = (seat.points or 0) + standing.points
            self.keep_results()
        changed = {"phase": "finished", "late": current.late, "seats": self.seat_views(*marked)}
        emit(Change(now, room={name: value for name, value in changed.items() if value}, whole=whole))

    def allow_trim(self, now: int) -> None:
        """For the entry that finishes a round, or replaces one that had not begun."""
        state = self.state
        if self.profile.audience.delay_ms:
            recent = [finish for finish in state.recent_finishes if finish[1] + LONGEST_DELAY_MS > now]
            state.recent_finishes = [*recent, (state.finished_seq, now)]
        state.finished_seq = state.seq

    def keep_results(self) -> None:
        """Fixes what pages show of a finished round's points, from the same rows as its stored results."""
        state = self.round.state
        if self.round.gives_points and state.phase == "finished" and not state.results:
            seats = state.left | self.seats.by_id
            state.results = [each.row(seats[each.seat].points) for each in standings(self.round)]

    def _is_waiting(self, seat_id: str) -> bool:
        return self.round.is_under_way and seat_id not in self.round.players and self.seats.by_id[seat_id].plays

    def _seat_view(self, seat_id: str) -> Json:
        shown = self.seats.by_id[seat_id].view()
        if self._is_waiting(seat_id):
            shown["waiting"] = True
        if seat_id in self.round.state.away:
            shown["away"] = True
        if seat_id in self.round.state.due:
            shown["due_at"] = self.round.state.due[seat_id]
        return shown

    def _round_from(self, state: RoundState) -> Round:
        made = Round(self.versions, self.mode, state, self.on_fault)
        if made.lacks_rules:
            self.lacking.add(state.plan.version)
        return made
