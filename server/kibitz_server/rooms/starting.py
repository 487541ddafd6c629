"""From one round to the next: restarts, roles, the start, and rematches."""

from collections.abc import Collection

from kibitz_engines import IllegalMove, Refusal
from kibitz_engines.roles import has_space, role_named, unfilled_roles
from kibitz_server.rooms import describing, phases
from kibitz_server.rooms.change import Change, Emit
from kibitz_server.rooms.commands import Plan, Rematch
from kibitz_server.rooms.room import Room


def restart(room: Room, plan: Plan, now: int, emit: Emit) -> None:
    if room.round.phase == "playing":
        phases.finish_round(room, now, emit)
    elif room.round.phase != "finished":
        phases.allow_trim(room, now)  # It has nothing to archive, but its entries can go.
    phases.begin_round(room, plan, now, emit)


def check_fits(room: Room, plan: Plan) -> None:
    """Seats may have been taken while the round was being planned."""
    most = plan.seats[1] if plan.seats and room.mode.board_each else None
    if most is not None and len(room.seats.players()) > most:
        raise Refusal("too_large", f"Boards of this size are for at most {most} players (max_cells).")


def check_start(room: Room) -> None:
    current = room.round
    if current.phase != "waiting":
        raise IllegalMove("This round has already started. Begin the next with room.restart.")
    if len(current.players) < (fewest := room.round.fewest_to_start):
        raise IllegalMove(f"It takes {fewest} to play, and the room has {len(current.players)}.")
    picks = room.seats.roles(current.players)
    if len(unfilled := unfilled_roles(current.seating, picks)) > len(current.players) - len(picks):
        raise IllegalMove(f"Someone has to change roles first. Still needed: {', '.join(dict.fromkeys(unfilled))}.")


def start(room: Room, countdown_ms: int | None, time_limit_ms: int | None, now: int, emit: Emit) -> None:
    state = room.round.state
    state.countdown_ms = countdown_ms
    state.phase, state.starts_at = "countdown", now + (room.mode.countdown_ms if countdown_ms is None else countdown_ms)
    if time_limit_ms is not None:
        state.ends_at = state.starts_at + time_limit_ms
    if state.starts_at > now:
        emit(Change(now, room={"phase": state.phase, "starts_at": state.starts_at, "ends_at": state.ends_at}))
    else:
        phases.deal(room, now, emit)


def check_role(room: Room, name: str, *, but: str = "") -> None:
    """Refuses a role that is unknown or full. The role that the seat `but` has now is not counted as taken."""
    seating = room.round.seating
    if (role := role_named(seating, name)) is None:
        known = ", ".join(each.name for each in seating.roles)
        raise IllegalMove(f"`role` must be one of {known}." if known else "This game has no roles.")
    if not has_space(role, room.seats.roles(seat for seat in room.seats.players() if seat != but)):
        raise IllegalMove("That role is taken.")


def pick(room: Room, seat_id: str, role: str | None, now: int, emit: Emit) -> None:
    seat = room.seats.by_id[seat_id]
    if not seat.plays:
        raise Refusal("not_allowed", "Only someone who plays has a role.")
    if room.round.is_under_way:
        raise IllegalMove("Roles are picked before the start.")
    if role is not None:
        check_role(room, role, but=seat_id)
    seat.role = role
    emit(Change(now, room={"seats": describing.seat_views(room, seat_id)}))


def ask_again(room: Room, seat_id: str, on: bool, now: int, emit: Emit) -> None:
    if room.round.phase != "finished":
        raise IllegalMove("Wait until this round has finished.")
    if room.round.state.ended_by == "no_show":
        raise Refusal("not_allowed", "This match was called off.")
    if room.host and not room.seats.by_id[room.host].plays:
        raise Refusal("not_allowed", "The host starts each round here.")
    room.seats.by_id[seat_id].again = on
    emit(Change(now, room={"seats": describing.seat_views(room, seat_id)}))


def all_ask_again(room: Room, connected: Collection[str]) -> bool:
    seats, players = room.seats.by_id, room.seats.players()
    if room.round.phase != "finished":
        return False
    if room.profile.match is not None:
        # Nobody could remove a stranger who has gone, so the next round is for those who ask.
        here = [seats[seat].again for seat in connected if seat in seats]
        bots = sum(seat.bot for seat in seats.values())
        return bool(here) and all(here) and len(here) + bots >= room.round.fewest_to_start
    if room.host not in players or len(players) < room.round.fewest_to_start:
        return False
    # A program that has taken a seat can ask too, but nobody waits for it.
    asked = [seats[seat].again for seat in connected if seat in players and (seats[seat].again or not seats[seat].bot)]
    return bool(asked) and all(asked)


def rematch_of(room: Room, plan: Plan, gone: Collection[str] = ()) -> Rematch:
    last = room.round.state
    limit = None if last.ends_at is None or last.starts_at is None else last.ends_at - last.starts_at
    return Rematch(plan, last.countdown_ms, limit, sorted(gone))


def rematch(room: Room, command: Rematch, now: int, emit: Emit) -> None:
    for seat_id, seat in room.seats.by_id.items() if room.profile.match else ():
        seat.plays = seat.bot or (seat.again and seat_id not in command.gone)
    restart(room, command.plan, now, emit)
    if room.round.phase == "waiting" and len(room.round.players) >= room.round.fewest_to_start:
        start(room, command.countdown_ms, command.time_limit_ms, now, emit)
