"""The host's actions on a room."""

from kibitz_engines import IllegalMove, Refusal
from kibitz_protocol import Close, messages
from kibitz_protocol.views import Json
from kibitz_server.rooms.change import Change, Emit
from kibitz_server.rooms.commands import Manage, Plan
from kibitz_server.rooms.room import Room


def manage(room: Room, move: Manage, now: int, emit: Emit) -> tuple[str, Close] | None:
    """Applies an action or refuses it. Returns the seat whose connection must close, if any."""
    match move.action:
        case messages.Restart():
            assert move.plan is not None
            _check_fits(room, move.plan)
            if room.round.phase == "playing":
                room.finish_round(now, emit)
            elif room.round.phase != "finished":
                room.state.finished_seq = room.state.seq  # It has nothing to archive, but its entries can go.
            room.begin_round(move.plan, now, emit)
        case messages.Start() as start:
            _start(room, start, now, emit)
        case messages.End():
            if room.round.phase != "playing":
                raise IllegalMove("No round is in play.")
            room.finish_round(now, emit)
        case messages.Lock(on):
            room.state.locked = on
            emit(Change(now, room={"locked": on or None}))
        case messages.Rename(seat_id, name):
            emit(Change(now, room=_rename(room, seat_id, name)))
        case messages.Update(public):
            room.state.unlisted = not public and (room.profile.public or room.state.unlisted)
            room.profile.public = public
            emit(Change(now, room={"public": public}))
        case messages.Remove(seat_id):
            _check_guest(room, seat_id)
            room.keep_results()  # A round that an earlier release finished has none yet.
            room.seats.remove(seat_id)
            change = room.round.dismiss(seat_id, now)
            change.room = {"seats": {seat_id: None}, **_results(room)}
            room.publish(change, emit)
            return seat_id, Close.FORBIDDEN
        case messages.Relink(seat_id):
            assert move.token_hash is not None
            _check_guest(room, seat_id)
            room.seats.by_id[seat_id].replace_tokens(move.token_hash)
            return seat_id, Close.FORBIDDEN
        case messages.Play(on):
            _set_playing(room, on, now, emit)
    return None


def _check_fits(room: Room, plan: Plan) -> None:
    """Seats may have been taken while the round was being planned."""
    most = plan.seats[1] if plan.seats and room.mode.board_each else None
    if most is not None and len(room.seats.players()) > most:
        raise Refusal("too_large", f"Boards of this size are for at most {most} players (max_cells).")


def _rename(room: Room, seat_id: str, name: str) -> Json:
    room.seats.rename(seat_id, name)
    state = room.round.state
    if seat_id in state.players:
        state.players = {**state.players, seat_id: name}
    state.results = [{**row, "name": name} if row["seat"] == seat_id else row for row in state.results]
    return {"seats": room.seats.view(seat_id), **_results(room)}


def _results(room: Room) -> Json:
    return {"results": room.round.state.results} if room.round.state.results else {}


def _check_guest(room: Room, seat_id: str) -> None:
    room.seats.named(seat_id)
    if seat_id == room.host:
        raise IllegalMove("`seat` is the host's own.")


def _start(room: Room, start: messages.Start, now: int, emit: Emit) -> None:
    state, mode = room.round.state, room.mode
    if state.phase != "waiting":
        raise IllegalMove("This round has already started. Begin the next with room.restart.")
    fewest = room.round.seat_limits[0] if mode.needs_seats else 1
    if len(state.players) < fewest:
        raise IllegalMove(f"It takes {fewest} to play, and the room has {len(state.players)}.")
    countdown_ms = mode.countdown_ms if start.countdown_ms is None else start.countdown_ms
    state.phase, state.starts_at = "countdown", now + countdown_ms
    if start.time_limit_ms is not None:
        state.ends_at = state.starts_at + start.time_limit_ms
    if countdown_ms:
        emit(Change(now, room={"phase": state.phase, "starts_at": state.starts_at, "ends_at": state.ends_at}))
    else:
        room.deal(now, emit)


def _set_playing(room: Room, plays: bool, now: int, emit: Emit) -> None:
    host, phase = room.seats.by_id[room.host], room.round.phase
    if not room.mode.waits_for_start:
        raise Refusal("not_allowed", "Only the host of a race or a versus room can sit out.")
    if phase in ("countdown", "playing"):
        raise IllegalMove("Wait until this round has finished.")
    if plays == host.plays:
        return
    if plays:
        room.check_space_to_play()
    host.plays = plays
    change = Change(now)
    if phase == "waiting":
        change = room.round.admit(room.host, host.name, now) if plays else room.round.dismiss(room.host, now)
    change.room = {"seats": room.seats.view(room.host)}
    emit(change)
