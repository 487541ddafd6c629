"""What to ask before a command that cannot be undone."""

from rich.text import Text

from kibitz_cli.terminal.parts import name_of
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json


def question_before(action: Json, view: RoomView) -> Text | None:
    room = view.room
    in_play = room["phase"] == "playing" and any(board.status == "playing" for board in view.boards.values())
    whose = ", for everyone in the room" if len(room["seats"]) > 1 else ""
    match action["kind"]:
        case "room.restart" if in_play:
            return Text(f"Start a new game? This one ends unfinished{whose}.")
        case "room.end" if room["phase"] == "playing":
            return Text(f"End the round? Play stops now{whose}.")
        case "room.remove" if action["seat"] in room["seats"]:
            return Text.assemble("Remove ", name_of(view, action["seat"]), "? They lose their seat and their game.")
        case "peek" if in_play:
            return Text(f"Show the answer? The game will not count as a win{whose}.")
    return None
