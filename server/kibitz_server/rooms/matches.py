"""What a room with no host does by itself: it starts, is called off, and puts out a player who stays away."""

from kibitz_server.rooms import arrivals, describing, phases, starting
from kibitz_server.rooms.change import Change, Emit
from kibitz_server.rooms.commands import Rated
from kibitz_server.rooms.room import Room

TOGETHER_MS = 3_000
"""If all players went away within this time of each other, an outage is the likely cause, so none of them loses."""


def arrive(room: Room, seat_id: str, now: int, emit: Emit) -> None:
    """For a seat that has just connected."""
    state = room.round.state
    if state.match is None or state.phase != "waiting" or state.due.pop(seat_id, None) is None:
        return
    emit(Change(now, room={"seats": describing.seat_views(room, seat_id)}))
    if not state.due:
        starting.start(room, None, state.match.time_limit_ms, now, emit)


def give_up_on_absent(room: Room, now: int, emit: Emit) -> None:
    """Runs when a seat's time to connect, or to come back, has run out. Those times are the round's `due`."""
    current, state = room.round, room.round.state
    late = [seat_id for seat_id, due_at in state.due.items() if due_at <= now]
    if state.phase == "waiting":
        _call_off(room, late, now, emit)
        return
    people = [seat_id for seat_id in current.players if not room.seats.by_id[seat_id].bot]
    if all(seat_id in state.due and state.due[seat_id] <= now + TOGETHER_MS for seat_id in people):
        state.ended_by = "abandoned"
        phases.finish_round(room, now, emit)
    elif current.has_finished_racing(late[0]):
        del state.due[late[0]]
        emit(Change(now, room={"seats": describing.seat_views(room, late[0])}))
    else:
        arrivals.dismiss(room, late[0], room.seats.by_id[late[0]], now, emit)


def leave(room: Room, seat_id: str, now: int, emit: Emit) -> None:
    current, seat = room.round, room.seats.by_id[seat_id]
    if current.phase == "waiting":
        _call_off(room, [seat_id], now, emit)
    if current.is_under_way and current.has_finished_racing(seat_id):
        seat.token_hashes, seat.holder = [], ""  # The seat stays, and so keeps the place that it has earned.
    else:
        arrivals.remove_seat(room, seat_id, now, emit)


def withdraw(room: Room, player: str, now: int, emit: Emit) -> None:
    if room.round.phase == "waiting" and (seat_id := room.seats.by_player().get(player)):
        _call_off(room, [seat_id], now, emit)


def show_ratings(room: Room, rated: Rated, now: int, emit: Emit) -> None:
    if room.state.rating_changes is not None:
        return
    room.state.rating_changes = rated.changes
    seated = [seat_id for seat_id in rated.changes if seat_id in room.seats.by_id]
    for seat_id in seated:
        room.seats.by_id[seat_id].rating = rated.changes[seat_id].rating
    emit(Change(now, room={"seats": describing.seat_views(room, *seated), **describing.ratings_view(room)}))


def _call_off(room: Room, absent: list[str], now: int, emit: Emit) -> None:
    room.round.state.absent, room.round.state.ended_by = absent, "no_show"
    phases.finish_round(room, now, emit)
