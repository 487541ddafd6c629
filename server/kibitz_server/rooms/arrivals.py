"""What happens to a round when a seat comes or goes."""

from msgspec.structs import replace

from kibitz_engines import Board
from kibitz_engines.roles import can_go_on, vacant_role
from kibitz_server.rooms import describing, phases
from kibitz_server.rooms.change import MAIN, Change, Emit
from kibitz_server.rooms.commands import Member
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.round import Round
from kibitz_server.rooms.seats import NAMES_KEPT, Seat


def add_seat(room: Room, member: Member, now: int, emit: Emit, role: str | None = None) -> str:
    seat_id = room.seats.add(member, scored=room.round.gives_points)
    room.seats.by_id[seat_id].role = role
    admit(room, seat_id, now, emit)
    return seat_id


def admit(room: Room, seat_id: str, now: int, emit: Emit) -> None:
    """Lets a seat into this round where the mode or the game allows. Otherwise it plays the next."""
    current, seat = room.round, room.seats.by_id[seat_id]
    change = None
    if current.phase in room.mode.admits_during or (current.seating.late_join and current.is_under_way):
        change = _enter(room, seat_id, seat, now)
    change = change or Change(now)
    change.room = {"seats": describing.seat_views(room, seat_id)}
    phases.publish(room, change, emit)


def remove_seat(room: Room, seat_id: str, now: int, emit: Emit, *, as_leaving: bool = True) -> None:
    phases.keep_results(room)  # A round that an earlier release finished has none yet.
    seat = room.seats.by_id[seat_id]
    room.seats.remove(seat_id)
    dismiss(room, seat_id, seat, now, emit, as_leaving=as_leaving)


def dismiss(room: Room, seat_id: str, seat: Seat, now: int, emit: Emit, *, as_leaving: bool = True) -> None:
    """Takes a seat out of this round, if it is in it."""
    current, state = room.round, room.round.state
    is_leaving = as_leaving and seat_id in state.players and current.is_under_way
    change, was_heard = Change(now), False
    if room.mode.board_each and seat_id in state.players:
        current.boards.pop(seat_id, None)
        change = Change(now, {seat_id: None})
    elif is_leaving and current.plan.seating is not None:
        told = current.step(MAIN, now, Board.leave, seat_id, now=now)
        was_heard = told is not None and current.rules is not None and current.rules.hears_leaving
        change = told or current.step(MAIN, now, Board.unseat, seat_id) or change
    state.players = {other: name for other, name in state.players.items() if other != seat_id}
    state.away = [other for other in state.away if other != seat_id]
    state.due.pop(seat_id, None)
    if is_leaving and (state.match or (room.mode.needs_seats and state.phase == "playing")):
        gone = Seat(seat.name, [], seat.user, seat.bot, points=seat.points, role=seat.role, player=seat.player)
        state.left = dict([*state.left.items(), (seat_id, gone)][-NAMES_KEPT:])
    change.room = {"seats": describing.seat_views(room, seat_id), **describing.results_view(room)}
    phases.publish(room, change, emit)
    if (
        is_leaving
        and (room.mode.needs_seats or state.match)
        and current.is_under_way
        and not _can_go_on(room, was_heard)
    ):
        _end_with_too_few(room, now, emit)


def set_away(room: Room, seat_id: str, away: bool, now: int, emit: Emit) -> None:
    current, state = room.round, room.round.state
    if (seat_id in state.away) == away or (away and not (state.phase == "playing" and seat_id in state.players)):
        return
    state.away = [*state.away, seat_id] if away else [other for other in state.away if other != seat_id]
    state.due.pop(seat_id, None)
    if away and state.match and not current.has_finished_racing(seat_id):
        state.due[seat_id] = now + state.match.away_ms
    method, told = Board.away if away else Board.back, None
    if current.seating.away_seconds is not None:
        told = current.step(current.board_of(seat_id), now, method, current.seat_on_board(seat_id), now=now)
    change = told or Change(now)
    change.room = {"seats": describing.seat_views(room, seat_id)}
    phases.publish(room, change, emit)


def make_host(room: Room, seat_id: str, now: int, emit: Emit) -> None:
    """Everyone gets a snapshot, as no diff can give the new host the invite, or take away a private view."""
    current, seat = room.round, room.seats.by_id[seat_id]
    room.seats.host = seat_id
    if current.seating.hosted:
        seat.plays, seat.role, seat.again, current.state.host = False, None, False, seat_id
        dismiss(room, seat_id, seat, now, emit)
        if (board := current.boards.playable(MAIN)) is not None:
            company = replace(board.company, host=seat_id)
            if change := current.step(MAIN, now, Board.reseat, board.seats, company):
                emit(change)
    emit(Change(now, whole=True))


def _enter(room: Room, seat_id: str, seat: Seat, now: int) -> Change | None:
    current, state = room.round, room.round.state
    if room.mode.board_each:
        state.players = {**state.players, seat_id: seat.name}
        return _new_board(current, seat_id, now)
    change = None
    if current.plan.seating is not None and state.phase == "playing":
        role = seat.role or vacant_role(current.seating, room.seats.roles(state.players))
        change = current.step(MAIN, now, Board.join, seat_id, seat.name, role=role, now=now)
        if change is None and room.mode.needs_seats:
            return None
        seat.role = role
    state.players = {**state.players, seat_id: seat.name}
    return change or (current.step(MAIN, now, Board.reseat, state.players) if room.mode.follows_seats else None)


def _new_board(current: Round, seat_id: str, now: int) -> Change:
    if current.phase == "playing" and current.state.starts_at is not None:
        current.add_boards([seat_id], current.state.starts_at, {})
    full, masked = ({seat_id: current.view_of(seat_id, masked=masked)} for masked in (False, True))
    return Change(now, full, masked, seat_id)


def _can_go_on(room: Room, game_decides: bool) -> bool:
    current, fewest = room.round, room.round.fewest_to_start
    if current.state.match and not current.players.keys() & room.seats.people():
        return False
    if current.phase == "countdown" or room.mode.board_each:
        return len(current.players) >= fewest
    if game_decides:
        return bool(current.players) or current.seating.late_join
    return can_go_on(current.seating, fewest, len(current.players), room.seats.roles(current.players))


def _end_with_too_few(room: Room, now: int, emit: Emit) -> None:
    state = room.round.state
    if state.phase == "playing" or state.match:
        phases.award(room, list(state.players), "too_few", now, emit)
        return
    state.phase, state.starts_at, state.ends_at, state.players = "waiting", None, None, room.seats.players()
    emit(Change(now, whole=True))
