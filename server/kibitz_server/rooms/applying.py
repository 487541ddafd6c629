"""Applies one entry of a journal to its room: first each deadline that has passed, then the command."""

from math import inf

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_server.games.errors import Halted
from kibitz_server.rooms import (
    arrivals,
    audience_settings,
    commands,
    fairness,
    managing,
    matches,
    phases,
    polls,
    starting,
)
from kibitz_server.rooms.change import Answer, Change, Emit, Sealed
from kibitz_server.rooms.commands import (
    Attendance,
    Command,
    Decision,
    Delete,
    Flood,
    Forget,
    Join,
    Manage,
    Play,
    Rated,
    Rematch,
    Retire,
    Seal,
    ServerPlay,
    Sit,
    Withdraw,
)
from kibitz_server.rooms.room import Room
from kibitz_server.stores.backend import Entry
from kibitz_server.stores.errors import NewerData

REMEMBERED_SENDERS = 512


class MoreDeadlines(Exception):
    """`apply` stopped halfway, as it was asked to. Until it is called again, the room must not be shown or saved."""


def apply(room: Room, entry: Entry, emit: Emit, most_deadlines: float = inf) -> Answer | None:
    """`emit` gets each change while the room is as that change left it.

    `NewerData` leaves the room unchanged. After `Halted`, the room must be thrown away.
    """
    command = commands.decode(entry.command)
    state = room.state
    if type(command) is not Play and not state.deleted:
        if isinstance(command, Seal):
            _seal(room, command, entry, emit)
            return None
        _check_version(room, command)
    state.seq, state.entry_id = entry.seq, entry.id
    if state.deleted:
        return None
    try:
        while (deadline := room.next_deadline()) is not None and deadline <= entry.at:
            if (most_deadlines := most_deadlines - 1) < 0:
                raise MoreDeadlines
            _fire(room, deadline, emit)
        if isinstance(command, (Play, Manage)):
            return _move(room, command, entry, emit)
        return _other(room, command, entry, emit)
    except (MoreDeadlines, NewerData, Halted):
        raise
    except Exception as error:
        # Every process fails alike here. To raise would make the journal unreadable for good.
        room.on_fault(error)
        emit(Change(entry.at, whole=True))
        return None


def _check_version(room: Room, command: Command) -> None:
    if isinstance(command, Retire):
        room.check_has(command.version)
    elif isinstance(command, Rematch):
        room.check_has(command.plan.version)
    elif isinstance(command, Manage) and command.plan is not None:
        # A restart that does not count begins no round, so it needs no rules.
        seat = room.seat(command.seat)
        is_new = seat is not None and seat.holder == command.sender and command.id > seat.last_move
        if is_new and command.round in (None, room.round.number):
            room.check_has(command.plan.version)


def _fire(room: Room, deadline: int, emit: Emit) -> None:
    current = room.round
    of_board = current.next_board_deadline()
    if of_board is not None and of_board[0] == deadline:
        phases.publish(room, current.fire_board_deadline(of_board[1], deadline), emit)
    elif current.state.masked_until == deadline:
        current.state.masked_until = None
        emit(Change(deadline, whole=True))
    elif deadline in current.state.due.values():
        matches.give_up_on_absent(room, deadline, emit)
    elif current.phase == "countdown":
        phases.deal(room, deadline, emit)
    else:
        phases.finish_round(room, deadline, emit)


def _move(room: Room, move: Play | Manage, entry: Entry, emit: Emit) -> Answer | None:
    seat, current, now = room.seat(move.seat), room.round.state, entry.at
    answer = Answer(move.receipt, move.seat)
    if isinstance(move, ServerPlay):
        if seat is None or seat.holder or (move.round, move.id) != (current.number, seat.last_move + 1):
            answer.refusal = Refusal("stale_move", "That move was made for a step that has passed.")
            return answer
    elif seat is None or seat.holder != move.sender:
        return None  # A later connection has the seat, and this one has been closed.
    if move.id <= seat.last_move:
        answer.duplicate = True
        return answer
    seat.last_move, room.state.moved_at = move.id, now
    current.moves += 1
    current.move_bytes += len(entry.command)
    if current.match is not None:
        moves, size = current.spent.get(move.seat, (0, 0))
        current.spent[move.seat] = moves + 1, size + len(entry.command)
    current.idle_deadlines = 0
    try:
        room.round.check_is(move.round)
        if isinstance(move, Manage):
            managing.manage(room, move, answer, now, emit)
        else:
            change, step = room.round.play(move, now, room.state.seq)
            answer.private, answer.cells = step.private, len(step.diff.get("cells", ()))
            phases.publish(room, change, emit)
    except Refusal as refusal:
        answer.refusal = refusal.with_traceback(None)
    return answer


def _other(room: Room, command: Command, entry: Entry, emit: Emit) -> Answer | None:
    state = room.state
    match command:
        case Join() | Sit() if command.sender not in state.recent_senders:
            state.recent_senders = [*state.recent_senders, command.sender][-REMEMBERED_SENDERS:]
            try:
                if isinstance(command, Join):
                    return _join(room, command, entry.at, emit)
                return _sit(room, command, entry.at, emit)
            except Refusal as refusal:
                return Answer(command.receipt, refusal=refusal.with_traceback(None))
        case Attendance(seat_id, away):
            arrivals.set_away(room, seat_id, away, entry.at, emit)
        case Rematch():
            starting.rematch(room, command, entry.at, emit)
        case Decision():
            polls.decide(room, command, entry.at, len(entry.command), emit)
        case Flood(slow_ms):
            audience_settings.set_flood(room, slow_ms, entry.at, emit)
        case Rated():
            matches.show_ratings(room, command, entry.at, emit)
        case Withdraw(player):
            matches.withdraw(room, player, entry.at, emit)
        case Forget(player):
            managing.forget(room, player, entry.at, emit)
        case Retire():
            _retire(room, command, entry.at, emit)
        case Delete() if command.only_after in (None, entry.seq - 1):
            if command.by_host:
                fairness.concede_if_playing(room, entry.at, emit)
            state.deleted = True
    return None


def _join(room: Room, join: Join, now: int, emit: Emit) -> Answer:
    room.check_join(join)
    seats = room.seats
    if seat_id := seats.of_member(join.member):
        seat = seats.by_id[seat_id]
        seat.add_token(join.member.token_hash)
        seat.player = join.member.player or seat.player  # A user's seat may be older than their player.
        return Answer(join.receipt, seat_id)
    return Answer(join.receipt, arrivals.add_seat(room, join.member, now, emit))


def _sit(room: Room, sit: Sit, now: int, emit: Emit) -> Answer:
    seats = room.seats
    seat_id = seats.with_token(sit.token_hash)
    seats.by_id[seat_id].take(sit)
    arrivals.set_away(room, seat_id, False, now, emit)
    matches.arrive(room, seat_id, now, emit)
    return Answer(sit.receipt, seat_id, evicts=(seat_id, Close.SEAT_TAKEN))


def _seal(room: Room, seal: Seal, entry: Entry, emit: Emit) -> None:
    """It fires no deadline, so the room after it is exactly the seal's. The next entry does, at their own times."""
    sealed = room.at(seal.state)
    if sealed.round.phase != "finished":
        for version in sealed.lacking:
            room.check_has(version)
    differs = sealed.save() != room.save()
    sealed.state.seq, sealed.state.entry_id, sealed.state.sealed_seq = entry.seq, entry.id, entry.seq
    room.become(sealed)
    emit(Sealed(entry.at, whole=differs, replays=seal.replays))
    state = room.round.state
    if state.ended_by is not None and state.phase != "finished":
        phases.finish_round(room, min(entry.at, state.ends_at or entry.at), emit)


def _retire(room: Room, retire: Retire, now: int, emit: Emit) -> None:
    state = room.round.state
    if state.number == retire.round and not state.retired:
        room.lacking.discard(state.plan.version)
        state.retired, state.plan.version = True, retire.version
        room.round.boards.clear()
        if state.phase != "finished":
            phases.finish_round(room, now, emit)
