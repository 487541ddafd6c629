"""What to ask before a command that cannot be undone."""

from rich.text import Text

from kibitz_cli.terminal.parts import name_of
from kibitz_client import Room
from kibitz_protocol.views import Json


def question_before(action: Json, room: Room) -> Text | None:
    view, shown, is_host = room.view, room.view.room, room.seat == room.view.room["host"]
    in_play = shown["phase"] == "playing" and any(board.status == "playing" for board in view.boards.values())
    whose = ", for everyone in the room" if len(shown["seats"]) > 1 else ""
    loss = _loss(room) if _can_concede(room) else ""
    names_guest = is_host and action.get("seat") in shown["seats"] and action["seat"] != room.seat
    match action["kind"]:
        case "room.restart" if in_play or loss:
            return Text(f"Start a new game? This one ends unfinished{whose}.{loss}")
        case "room.end" if is_host and shown["phase"] == "playing":
            return Text(f"End the round? Play stops now{whose}.{loss}")
        case "room.remove" if names_guest:
            cost = _cost_of_removing(action["seat"], room) if loss else ""
            return Text.assemble(
                "Remove ", name_of(view, action["seat"]), "? They lose their seat and their game.", cost
            )
        case "room.hand_over" if names_guest and not shown["seats"][action["seat"]].get("bot"):
            stops = " They stop playing." if shown.get("hosted") else ""
            return Text.assemble("Make ", name_of(view, action["seat"]), f" the host?{stops} Only they can undo it.")
        case "room.leave" if shown.get("matched"):
            forfeits = shown["phase"] in ("countdown", "playing") and not room.board.finished
            return Text("Leave for good?" + " It counts as last place." * (forfeits and _plays_now(room.seat, room)))
        case "room.leave" if _can_leave(room):
            return Text("Leave for good? You lose your seat" + (" and this round." if _is_in_versus(room) else "."))
        case "peek" if in_play:
            return Text(f"Show the answer? The game will not count as a win{whose}.")
    return None


def _plays_now(seat: str | None, room: Room) -> bool:
    shown = room.view.room["seats"].get(seat, {})
    return bool(shown.get("plays", True) and not shown.get("waiting"))


def _is_in_versus(room: Room) -> bool:
    shown = room.view.room
    return shown["mode"] == "versus" and shown["phase"] == "playing" and _plays_now(room.seat, room)


def _can_concede(room: Room) -> bool:
    return bool(room.view.room.get("fair")) and room.seat == room.view.room["host"] and _is_in_versus(room)


def _can_leave(room: Room) -> bool:
    shown = room.view.room
    has_heir = any(seat != room.seat and not each.get("bot") for seat, each in shown["seats"].items())
    return has_heir and not (shown.get("hosted") and room.seat == shown["host"])


def _loss(room: Room) -> str:
    shown = room.view.room
    own = shown["seats"].get(room.seat, {}).get("role")
    has_team = any(role["name"] == own and role["team"] for role in shown.get("roles", ()))
    return " It counts as your team's loss." if has_team else " It counts as your loss."


def _cost_of_removing(seat: str, room: Room) -> str:
    """Presence comes up to 2 s late, so a seat that looks offline may be connected."""
    if not _plays_now(seat, room):
        return ""
    is_sure = seat in room.online or room.view.room["seats"][seat].get("bot")
    return (" The round ends." if is_sure else " If they are connected, the round ends.") + _loss(room)
