"""Takes a room's round from its beginning, through the deal, to its finish."""

from kibitz_engines import Randomness
from kibitz_engines.roles import deal_roles, role_named
from kibitz_protocol.messages import LONGEST_DELAY_MS
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.rooms import commands, describing
from kibitz_server.rooms.change import Change, Emit, ignore
from kibitz_server.rooms.commands import Create, Plan
from kibitz_server.rooms.room import Room, RoomState
from kibitz_server.rooms.round import Ending, RoundState
from kibitz_server.rooms.seats import Seats
from kibitz_server.rooms.standings import standings
from kibitz_server.stores.backend import Entry


def create_room(first: Entry, games: Catalogue) -> Room:
    command = commands.decode(first.command)
    assert isinstance(command, Create)
    state = RoomState(command.profile, Seats(), RoundState(0, command.plan, 0, 0), first.at, first.seq, first.id)
    room = Room(state, games.versions_of(command.profile.game))
    for member in (command.host, *command.others):
        room.seats.add(member, scored=room.round.gives_points)
    begin_round(room, command.plan, first.at, ignore)
    if (match := command.profile.match) is not None:
        room.seats.host, room.round.state.due = "", dict.fromkeys(room.seats.people(), first.at + match.arrive_ms)
    return room


def begin_round(room: Room, plan: Plan, now: int, emit: Emit) -> None:
    state = RoundState(room.round.number + 1, plan, now, room.state.seq, masked_until=plan.masked_until)
    state.match = room.profile.match
    if room.profile.audience.delay_ms or room.profile.audience.analysis:
        plan.unranked, plan.category = True, None
    room.replace_round(state)
    if room.round.seating.hosted:
        state.host, room.seats.by_id[room.host].plays = room.host, False
    for seat in room.seats.by_id.values():
        seat.again = False
        if not seat.plays or role_named(room.round.seating, seat.role) is None:
            seat.role = None
    state.players = room.seats.players()
    if room.mode.waits_for_start:
        emit(Change(now, whole=True))
    else:
        deal(room, now, emit)


def deal(room: Room, now: int, emit: Emit) -> None:
    current, roles = room.round, {}
    if current.seating.roles:
        seats = Randomness(current.plan.entropy).stream("kibitz.roles").shuffled(list(current.players))
        dealt = deal_roles(current.seating, seats, room.seats.roles(seats))
        roles = {seat_id: dealt[seat_id] for seat_id in current.players if seat_id in dealt}
        # A seat that came too late gives way too, as the role that it was added for may just have been dealt.
        for seat_id, seat in room.seats.by_id.items():
            seat.role = roles.get(seat_id)
    current.deal(now, roles)
    publish(room, Change(now, whole=True), emit)


def publish(room: Room, change: Change, emit: Emit) -> None:
    """Emits a change to boards, and finishes the round if that was its last."""
    room.state.poll += room.mode.takes_votes
    emit(change)
    if room.round.all_finished:
        finish_round(room, change.at, emit)


def award(room: Room, winners: list[str], why: Ending, now: int, emit: Emit) -> None:
    """Finishes a versus round whose outcome the game has not decided."""
    room.round.state.winners, room.round.state.ended_by = winners, why
    finish_round(room, now, emit)


def finish_round(room: Room, now: int, emit: Emit) -> None:
    current, state = room.round, room.round.state
    whole = current.gives_points or not current.all_finished or not current.boards
    marked = [
        seat_id
        for seat_id in room.seats.by_id
        if seat_id in state.away or describing.waits_for_next_round(room, seat_id)
    ]
    room.state.poll += room.mode.takes_votes and not current.all_finished  # Or its last step has done so.
    current.finish(now)
    allow_trim(room, now)
    state.away, state.due = [], {}
    if current.gives_points:
        for standing in standings(current):
            if standing.seat in current.players:
                seat = room.seats.by_id[standing.seat]
                seat.points = (seat.points or 0) + standing.points
        keep_results(room)
    changed = {"phase": "finished", "late": current.late, "seats": describing.seat_views(room, *marked)}
    emit(Change(now, room={name: value for name, value in changed.items() if value}, whole=whole))


def allow_trim(room: Room, now: int) -> None:
    """For the entry that finishes a round, or replaces one that had not begun."""
    state = room.state
    if room.profile.audience.delay_ms:
        recent = [finish for finish in state.recent_finishes if finish[1] + LONGEST_DELAY_MS > now]
        state.recent_finishes = [*recent, (state.finished_seq, now)]
    state.finished_seq = state.seq


def keep_results(room: Room) -> None:
    """Fixes what pages show of a finished round's points, from the same rows as its stored results."""
    state = room.round.state
    if room.round.gives_points and state.phase == "finished" and not state.results:
        seats = state.left | room.seats.by_id
        state.results = [each.row(seats[each.seat].points) for each in standings(room.round)]
