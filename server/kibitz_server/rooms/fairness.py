"""In a `fair` room, a host who plays gains nothing by being the host."""

from kibitz_engines import Refusal
from kibitz_server.rooms import phases
from kibitz_server.rooms.change import Emit
from kibitz_server.rooms.room import Room


def concede_if_playing(room: Room, now: int, emit: Emit) -> None:
    """For an action that would cut a versus round short. The host loses it, along with any team."""
    current = room.round
    if not (_binds_host(room) and room.mode.needs_seats and current.phase == "playing"):
        return
    teams = {seat: current.seating.team_of(room.seats.by_id[seat].role) for seat in current.players}
    own = teams.pop(room.host)
    phases.award(room, [seat for seat, team in teams.items() if own is None or team != own], "conceded", now, emit)


def check_relink(room: Room, *, is_connected: bool) -> None:
    """A relink cuts the seat's player off and tells the host its new token, so a playing host could abuse it."""
    current = room.round
    has_secrets = room.mode.board_each or (current.rules is not None and current.rules.has_hands)
    if not (_binds_host(room) and current.is_under_way):
        return
    if has_secrets:
        raise Refusal("not_allowed", "A host who plays could see that seat's secrets. Wait until the round is over.")
    if is_connected and room.mode.needs_seats:
        raise Refusal("not_allowed", "That player is connected, and a host who plays cannot cut off a rival.")


def check_hand_over(room: Room, seat_id: str) -> None:
    """A host who is not in the round is bound by none of this, and could be the same person in a second seat."""
    if _binds_host(room) and room.round.is_under_way and seat_id not in room.round.players:
        raise Refusal("not_allowed", "Until this round is over, only someone who plays in it can become the host.")


def _binds_host(room: Room) -> bool:
    return room.profile.fair and room.host in room.round.players
