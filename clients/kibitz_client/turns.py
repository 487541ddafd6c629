"""What a seat can do next, in any game and mode."""

from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json


def board_name(view: RoomView, seat: str) -> str:
    return seat if view.room.get("mode") == "race" else "main"


def can_move(view: RoomView, seat: str) -> bool:
    board = view.boards.get(board_name(view, seat))
    own = view.room["seats"].get(seat, {})
    hosts = bool(view.room.get("hosted")) and view.room["host"] == seat
    plays = hosts or (own.get("plays", True) and not own.get("waiting"))
    return plays and board is not None and not board.finished and view.room.get("phase", "playing") == "playing"


def menu(view: RoomView, seat: str) -> list[Json]:
    """The items of `actions` that are open to this seat, its hidden hand's included."""
    boards = (view.boards.get(name, BoardView()) for name in (board_name(view, seat), "private"))
    return [item for board in boards for item in board.fields.get("actions", ()) if item.get("seat", seat) == seat]
