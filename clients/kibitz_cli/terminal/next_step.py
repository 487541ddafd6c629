"""What someone who has no move to make can do: before a round, and after it."""

from kibitz_cli.terminal.match_notes import after_match
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json


def before_start(view: RoomView, own: str | None, game: Json) -> str:
    room, seat = view.room, view.room["seats"].get(own)
    if room.get("matched"):
        return "The match starts once everyone has connected."
    is_host = own == room["host"]
    steps = ["Type /start when everyone is here." if is_host else "Waiting for the host to start."]
    if seat and room.get("roles") and seat.get("plays", True) and "role" not in seat:
        steps.append("/pick ROLE takes a role, or one is dealt to you.")
    if is_host and game.get("bot"):
        steps.append("/bot adds a bot.")
    return " ".join(steps)


def after_round(view: RoomView, own: str | None) -> str:
    room, seats = view.room, view.room["seats"]
    if own not in seats:
        return ""
    is_host = own == room["host"]
    can_ask = len(seats) > 1 and all(seats.get(seat, {}).get("plays", True) for seat in (own, room["host"]))
    if seats[own].get("again"):
        return "You have asked for a rematch. /rematch off takes that back."
    if room.get("matched"):
        return after_match(view)
    if is_host:
        return "Type /again for another round" + (", or /rematch to play on once all have asked." if can_ask else ".")
    return "Type /rematch to ask for another round." if can_ask else "The host starts the next round."
