"""A room is its journal. Every process that applies the same entries has the same room."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.views import Json
from kibitz_server.games.catalogue import Rules
from kibitz_server.rooms import commands, hosting
from kibitz_server.rooms.change import Answer, Change, Emit
from kibitz_server.rooms.commands import Create, Delete, Join, Manage, Plan, Play, Profile, Retire, Sit
from kibitz_server.rooms.round import OnFault, Round, RoundState
from kibitz_server.rooms.seats import HOST, Seats
from kibitz_server.rooms.standings import standings
from kibitz_server.stores.backend import Entry, Position
from kibitz_server.stores.errors import NewerData

REMEMBERED_KEYS = 512


class RoomState(Struct, omit_defaults=True):
    profile: Profile
    seats: Seats
    round: RoundState
    created_at: int
    seq: int = 0
    entry_id: str = ""
    moved_at: int | None = None
    finished_seq: int = 0
    """The entry with which a round last finished or was replaced. The journal can be trimmed up to it."""
    locked: bool = False
    deleted: bool = False
    recent_keys: list[str] = []
    """Tells a `Join` or a `Sit` that was stored twice."""


def _ignore_fault(error: Exception) -> None:
    pass


class Room:
    def __init__(self, state: RoomState, games: Mapping[str, Rules]) -> None:
        if state.profile.game not in games:
            raise NewerData(f"This server does not have the game {state.profile.game}.")
        self.state, self.profile, self.seats = state, state.profile, state.seats
        self.rules = games[state.profile.game]
        self._on_fault: OnFault = _ignore_fault
        self.round = self._round_from(state.round)

    @classmethod
    def create(cls, first: Entry, games: Mapping[str, Rules]) -> "Room":
        command = commands.decode(first.command)
        assert isinstance(command, Create)
        seats = Seats()
        seats.add(command.host, scored=command.profile.mode == "race")
        state = RoomState(command.profile, seats, RoundState(0, command.plan, 0, 0), first.at, first.seq, first.id)
        room = cls(state, games)
        room.begin_round(command.plan, first.at, lambda change: None)
        return room

    @classmethod
    def load(cls, checkpoint: str, games: Mapping[str, Rules]) -> "Room":
        return cls(msgspec.json.decode(checkpoint, type=RoomState), games)

    def report_faults(self, on_fault: OnFault) -> None:
        """Until this is called they are ignored, as they were reported when they first happened."""
        self._on_fault = self.round.on_fault = on_fault

    def save(self) -> str:
        return msgspec.json.encode(msgspec.structs.replace(self.state, round=self.round.saved())).decode()

    @property
    def position(self) -> Position:
        return Position(self.state.seq, self.state.entry_id)

    def is_next(self, entry: Entry) -> bool:
        return entry.seq == self.state.seq + 1 and entry.previous_id == self.state.entry_id

    def view(self) -> Json:
        """The `room` of a snapshot."""
        profile, state = self.profile, self.round.state
        shown = {
            "id": profile.id,
            "game": profile.game,
            "mode": profile.mode,
            "round": state.number,
            "host": HOST,
            "seats": self.seats.view(*self.seats.by_id),
            "public": profile.public,
            "tick_ms": profile.tick_ms,
            "phase": state.phase,
            "starts_at": state.starts_at,
            "ends_at": state.ends_at,
            "locked": self.state.locked or None,
            "daily": state.plan.daily,
            "challenge": state.plan.challenge is not None or None,
        }
        return {key: value for key, value in shown.items() if value is not None}

    def next_deadline(self) -> int | None:
        state = self.round.state
        deadline = (
            state.starts_at if state.phase == "countdown" else state.ends_at if state.phase == "playing" else None
        )
        if state.masked_until is None and not self.rules.has_deadlines:
            return deadline
        of_board = self.round.next_board_deadline()
        times = (deadline, state.masked_until, of_board[0] if of_board else None)
        return min((time for time in times if time is not None), default=None)

    def apply(self, entry: Entry, emit: Emit) -> Answer | None:
        """Applies the next entry. `emit` gets each change while the room is as that change left it."""
        command = commands.decode(entry.command)
        self.state.seq, self.state.entry_id = entry.seq, entry.id
        if self.state.deleted:
            return None
        try:
            return self._apply(command, entry, emit)
        except NewerData:
            raise
        except Exception as error:
            # Every process fails alike here. To raise would make the journal unreadable for good.
            self._on_fault(error)
            emit(Change(entry.at, whole=True))
            return None

    def _apply(self, command: commands.Command, entry: Entry, emit: Emit) -> Answer | None:
        while (deadline := self.next_deadline()) is not None and deadline <= entry.at:
            self._fire(deadline, emit)
        if isinstance(command, (Play, Manage)):
            return self._move(command, entry.at, emit)
        match command:
            case Join() | Sit() if command.key not in self.state.recent_keys:
                self.state.recent_keys = [*self.state.recent_keys, command.key][-REMEMBERED_KEYS:]
                try:
                    return self._join(command, entry.at, emit) if isinstance(command, Join) else self._sit(command)
                except Refusal as refusal:
                    return Answer(command.key, refusal=refusal)
            case Retire():
                self._retire(command, entry.at, emit)
            case Delete() if command.only_after in (None, entry.seq - 1):
                self.state.deleted = True
        return None

    def check_join(self, join: Join) -> None:
        if self.seats.of_user(join.member.user):
            return
        if not join.invited:
            raise Refusal("not_allowed", "That is not this room's `invite`.")
        if self.state.locked:
            raise Refusal("not_allowed", "The host has locked this room.")
        if self.profile.mode == "solo":
            raise Refusal("room_full", "A solo room has one seat.")
        if len(self.seats.by_id) >= join.max_seats:
            raise Refusal("room_full", f"This room has all its {join.max_seats} seats (max_seats, max_cells).")
        self.check_space_to_play()

    def check_space_to_play(self) -> None:
        most = self.rules.game.max_seats
        if self.profile.mode != "race" and most is not None and len(self.seats.players()) >= most:
            raise Refusal("room_full", f"This game is for at most {most} players.")

    def begin_round(self, plan: Plan, now: int, emit: Emit) -> None:
        number = self.round.state.number + 1
        state = RoundState(number, plan, now, self.state.seq, masked_until=plan.masked_until)
        state.players = self.seats.players()
        self.state.round, self.round = state, self._round_from(state)
        if self.profile.mode in ("solo", "coop"):
            self.deal(now, emit)
        else:
            emit(Change(now, whole=True))

    def deal(self, now: int, emit: Emit) -> None:
        self.round.deal(now)
        self.publish(Change(now, whole=True), emit)

    def publish(self, change: Change, emit: Emit) -> None:
        """Emits a change to boards, and finishes the round if that was its last."""
        emit(change)
        if self.round.all_finished:
            self.finish_round(change.at, emit)

    def finish_round(self, now: int, emit: Emit) -> None:
        stopped = self.profile.mode == "race" or not self.round.all_finished or not self.round.boards
        self.round.finish(now)
        self.state.finished_seq = self.state.seq
        if self.profile.mode == "race":
            for standing in standings(self.round):
                seat = self.seats.by_id[standing.seat]
                seat.points = (seat.points or 0) + standing.points
        emit(Change(now, room={"phase": "finished"}, whole=stopped))

    def _round_from(self, state: RoundState) -> Round:
        return Round(self.rules, self.profile.mode, state, self._on_fault)

    def _fire(self, deadline: int, emit: Emit) -> None:
        state, of_board = self.round.state, self.round.next_board_deadline()
        if of_board is not None and of_board[0] == deadline:
            self.publish(self.round.fire_board_deadline(of_board[1], deadline), emit)
        elif state.masked_until == deadline:
            state.masked_until = None
            emit(Change(deadline, whole=True))
        elif state.phase == "countdown":
            self.deal(deadline, emit)
        else:
            self.finish_round(deadline, emit)

    def _move(self, move: Play | Manage, now: int, emit: Emit) -> Answer | None:
        seat = self.seats.by_id.get(move.seat)
        if seat is None or seat.holder != move.key:
            return None
        answer = Answer(move.key, move.seat, move.id)
        if move.id <= seat.last_move:
            answer.duplicate = True
            return answer
        seat.last_move, self.state.moved_at = move.id, now
        try:
            if move.round is not None and move.round != self.round.state.number:
                raise Refusal("stale_round", f"This is round {self.round.state.number}, not {move.round}.")
            if isinstance(move, Manage):
                answer.evicts = hosting.manage(self, move, now, emit)
            else:
                change, step = self.round.play(move, now)
                answer.private, answer.cells = step.private, len(step.diff.get("cells", ()))
                self.publish(change, emit)
        except Refusal as refusal:
            answer.refusal = refusal
        return answer

    def _join(self, join: Join, now: int, emit: Emit) -> Answer:
        self.check_join(join)
        if seat_id := self.seats.of_user(join.member.user):
            self.seats.by_id[seat_id].add_token(join.member.token_hash)
            return Answer(join.key, seat_id)
        seat_id = self.seats.add(join.member, scored=self.profile.mode == "race")
        change = self.round.admit(seat_id, self.seats.by_id[seat_id].name, now)
        change.room = {"seats": self.seats.view(seat_id)}
        emit(change)
        return Answer(join.key, seat_id)

    def _sit(self, sit: Sit) -> Answer:
        seat_id = self.seats.with_token(sit.token_hash)
        self.seats.by_id[seat_id].take(sit)
        return Answer(sit.key, seat_id, evicts=(seat_id, Close.SEAT_TAKEN))

    def _retire(self, retire: Retire, now: int, emit: Emit) -> None:
        if retire.rules > self.rules.game.version:
            raise NewerData(f"This room plays a later version of {self.profile.game}.")
        state = self.round.state
        if state.number == retire.round and not state.retired:
            state.retired, state.plan.rules = True, retire.rules
            if state.phase != "finished":
                self.finish_round(now, emit)
