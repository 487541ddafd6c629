"""What anyone may see of a room besides its boards: all of it for a snapshot, or a part for a diff."""

import msgspec

from kibitz_protocol.views import Json
from kibitz_server.rooms.room import Room


def room_view(room: Room) -> Json:
    """The `room` of a snapshot."""
    profile, state, seating = room.profile, room.round.state, room.round.seating
    shown = {
        "id": profile.id,
        "game": profile.game,
        "mode": profile.mode,
        "round": state.number,
        "host": room.host,
        "seats": seat_views(room, *room.seats.by_id),
        "public": profile.public,
        "tick_ms": profile.tick_ms,
        "phase": state.phase,
        "starts_at": state.starts_at,
        "ends_at": state.ends_at,
        "locked": room.state.locked or None,
        "fair": profile.fair or None,
        "hosted": seating.hosted or None,
        "roles": [msgspec.structs.asdict(role) for role in seating.roles] or None,
        "daily": state.plan.daily,
        "challenge": state.plan.challenge is not None or None,
        "category": state.plan.category if state.plan.challenge is None else None,
        "late": room.round.late or None,
        "ended_by": state.ended_by if state.phase == "finished" else None,
        "results": state.results or None,
        "last_moves": state.credits and state.credits.last_moves,
        "unranked": state.plan.unranked or None,
        "matched": profile.match is not None or None,
        "absent": state.absent or None,
        **ratings_view(room),
        **audience_view(room),
        "last_poll": room.state.last_poll,
    }
    return {name: value for name, value in shown.items() if value is not None}


def seat_views(room: Room, *seat_ids: str) -> Json:
    """None for a seat that is gone."""
    return {seat_id: _seat_view(room, seat_id) if seat_id in room.seats.by_id else None for seat_id in seat_ids}


def results_view(room: Room) -> Json:
    return {"results": room.round.state.results} if room.round.state.results else {}


def audience_view(room: Room) -> Json:
    audience = room.profile.audience
    return {
        "chat": audience.chat or None,
        "slow_ms": audience.least_ms_between_lines or (0 if audience.chat else None),
        "delay_ms": audience.delay_ms or None,
        "analysis": audience.analysis or None,
        "vote_ms": audience.vote_ms if room.mode.takes_votes else None,
    }


def ratings_view(room: Room) -> Json:
    changes = room.state.rating_changes if room.is_rated else None
    return {"rated": room.is_rated or None, **({"rating_changes": msgspec.to_builtins(changes)} if changes else {})}


def waits_for_next_round(room: Room, seat_id: str) -> bool:
    return room.round.is_under_way and seat_id not in room.round.players and room.seats.by_id[seat_id].plays


def _seat_view(room: Room, seat_id: str) -> Json:
    shown = room.seats.by_id[seat_id].view()
    if waits_for_next_round(room, seat_id):
        shown["waiting"] = True
    if seat_id in room.round.state.away:
        shown["away"] = True
    if seat_id in room.round.state.due:
        shown["due_at"] = room.round.state.due[seat_id]
    return shown
