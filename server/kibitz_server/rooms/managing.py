"""Applies the actions on a room: the host's, and those that any seat may send."""

from kibitz_engines import IllegalMove, Refusal
from kibitz_protocol import Close, messages
from kibitz_server.rooms import arrivals, audience_settings, describing, fairness, matches, phases, starting
from kibitz_server.rooms.change import Answer, Change, Emit
from kibitz_server.rooms.commands import Manage, Member
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.seats import Seat


def check_sender(room: Room, seat_id: str, action: messages.AnyRoomAction) -> None:
    if seat_id == room.host or isinstance(action, messages.SeatAction):
        return
    if room.profile.match is not None:
        raise Refusal("not_allowed", "A match has no host.")
    if not (isinstance(action, messages.Play) and not room.seats.named(seat_id).plays):
        raise Refusal("not_allowed", "Only the host can do that.")


def manage(room: Room, move: Manage, answer: Answer, now: int, emit: Emit) -> None:
    """Applies an action and fills in its answer, or refuses it."""
    check_sender(room, move.seat, move.action)
    match move.action:
        case messages.Restart():
            assert move.plan is not None
            starting.check_fits(room, move.plan)
            fairness.concede_if_playing(room, now, emit)
            starting.restart(room, move.plan, now, emit)
        case messages.Start(countdown_ms, time_limit_ms):
            starting.check_start(room)
            starting.start(room, countdown_ms, time_limit_ms, now, emit)
        case messages.End():
            _end(room, now, emit)
        case messages.Lock(on):
            room.state.locked = on
            emit(Change(now, room={"locked": on or None}))
        case messages.Rename(seat_id, name):
            room.seats.named(seat_id)
            _rename(room, seat_id, name, now, emit)
        case messages.Update():
            audience_settings.update(room, move.action, now, emit)
        case messages.Mute(line, on):
            audience_settings.mute(room, line, move.speaker, on=on)
        case messages.Unsay():
            pass  # The line is not in the journal, and is gone already.
        case messages.Remove(seat_id):
            seat = _guest(room, seat_id)
            if seat_id in room.round.players and (move.was_connected or seat.is_played_by_server):
                fairness.concede_if_playing(room, now, emit)
            arrivals.remove_seat(room, seat_id, now, emit, as_leaving=move.as_leaving)
            answer.evicts = seat_id, Close.FORBIDDEN
        case messages.Relink(seat_id):
            assert move.token_hash is not None
            if _guest(room, seat_id).is_played_by_server:
                raise IllegalMove("The server plays that seat.")
            fairness.check_relink(room, is_connected=move.was_connected)
            room.seats.relink(seat_id, move.token_hash)
            answer.evicts = seat_id, Close.FORBIDDEN
        case messages.Play(on):
            _set_playing(room, move.seat, on, now, emit)
        case messages.HandOver(seat_id):
            if _guest(room, seat_id).bot:
                raise IllegalMove("A bot cannot be the host.")
            fairness.check_hand_over(room, seat_id)
            arrivals.make_host(room, seat_id, now, emit)
        case messages.AddBot(role):
            room.check_space_to_play()
            if role is not None:
                starting.check_role(room, role)
            answer.private = {"seat": arrivals.add_seat(room, Member("", move.name, bot=True), now, emit, role)}
        case messages.Leave():
            (_leave if room.profile.match is None else matches.leave)(room, move.seat, now, emit)
            answer.evicts = move.seat, Close.FORBIDDEN
        case messages.Again(on):
            starting.ask_again(room, move.seat, on, now, emit)
        case messages.Pick(role):
            starting.pick(room, move.seat, role, now, emit)


def forget(room: Room, player: str, now: int, emit: Emit) -> None:
    """Their seat stays, with its tokens and results, under a name that says nothing."""
    seats = room.seats
    held = {seat_id: seat for seat_id, seat in seats.by_id.items() if seat.player == player}
    former = [seat_id for seat_id, other in seats.former_players.items() if other == player]
    for seat in (*held.values(), *room.round.state.left.values()):
        if seat.player == player:
            seat.player = seat.rating = None
    for seat_id in (*former, *held):
        seats.former_players.pop(seat_id, None)
        _rename(room, seat_id, f"Player {seat_id}", now, emit)


def _end(room: Room, now: int, emit: Emit) -> None:
    if room.round.phase != "playing":
        raise IllegalMove("No round is in play.")
    fairness.concede_if_playing(room, now, emit)
    if room.round.is_under_way:
        phases.finish_round(room, now, emit)


def _rename(room: Room, seat_id: str, name: str, now: int, emit: Emit) -> None:
    room.seats.rename(seat_id, name)
    state = room.round.state
    if seat_id in state.players:
        state.players = {**state.players, seat_id: name}
    if seat_id in state.left:
        state.left[seat_id].name = name
    state.results = [{**row, "name": name} if row["seat"] == seat_id else row for row in state.results]
    emit(Change(now, room={"seats": describing.seat_views(room, seat_id), **describing.results_view(room)}))


def _guest(room: Room, seat_id: str) -> Seat:
    seat = room.seats.named(seat_id)
    if seat_id == room.host:
        raise IllegalMove("`seat` is the host's own.")
    return seat


def _leave(room: Room, seat_id: str, now: int, emit: Emit) -> None:
    others = [other for other in room.seats.people() if other != seat_id]
    if not others and (seat_id == room.host or not room.seats.by_id[seat_id].bot):
        raise Refusal("not_allowed", "The last person cannot leave a room, but the host can delete it.")
    if seat_id == room.host:
        if room.round.seating.hosted:
            raise Refusal("not_allowed", "This game needs a host. Make someone else the host first.")
        arrivals.make_host(room, others[0], now, emit)
    arrivals.remove_seat(room, seat_id, now, emit)


def _set_playing(room: Room, seat_id: str, plays: bool, now: int, emit: Emit) -> None:
    seat, current = room.seats.by_id[seat_id], room.round
    if not room.mode.waits_for_start:
        raise Refusal("not_allowed", "Only the host of a race or a versus room can sit out.")
    if plays and seat_id == current.state.host:
        raise Refusal("not_allowed", "The host of this game does not play.")
    if current.is_under_way:
        raise IllegalMove("Wait until this round has finished.")
    if plays == seat.plays:
        return
    if plays:
        room.check_space_to_play()
    seat.plays, seat.role, seat.again = plays, None, False
    if current.phase != "waiting":
        emit(Change(now, room={"seats": describing.seat_views(room, seat_id)}))
    elif plays:
        arrivals.admit(room, seat_id, now, emit)
    else:
        arrivals.dismiss(room, seat_id, seat, now, emit)
