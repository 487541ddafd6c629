"""Whether a seat has something to do, for the commands that must wait for that."""

from kibitz_client.turns import can_move, menu
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json


def has_menu(view: RoomView) -> bool:
    return any("actions" in board.fields for board in view.boards.values())


def has_move(view: RoomView, seat: str) -> bool:
    """Without a menu, only the field `turn` can say that it is someone else's move."""
    if not can_move(view, seat):
        return False
    if has_menu(view):
        return bool(menu(view, seat))
    turn = view.boards["main"].fields.get("turn") if "main" in view.boards else None
    return turn == seat or turn not in list(view.room["seats"])


def can_start(view: RoomView, seat: str | None, game: Json) -> bool:
    """Whether this seat hosts a waiting room that has company, and players enough."""
    room = view.room
    players = sum(each.get("plays", True) for each in room["seats"].values())
    has_enough = len(room["seats"]) > 1 and players >= game.get("min_seats", 1)
    return bool(room["phase"] == "waiting" and seat == room["host"] and has_enough)
