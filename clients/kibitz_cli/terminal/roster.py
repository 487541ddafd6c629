"""Who is in the room: their roles, and who is away, waiting or ready for a rematch."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kibitz_cli.terminal.parts import dotted, name_of, names_of
from kibitz_cli.terminal.text import harmless, plain
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json

_FLAGS = {"away": "Away: ", "waiting": "Waiting for the next round: ", "again": "Ready for a rematch: "}


def roster(view: RoomView, own: str | None) -> Iterator[RenderableType]:
    """Every seat with its number, and then the game's roles."""
    seats = view.room["seats"]
    yield Text("   ").join(
        Text.assemble(plain(f"{seat} ", "dim"), name_of(view, seat), (_tags(view, seat, own), "dim")) for seat in seats
    )
    if roles := view.room.get("roles"):
        table = Table("Role", "Team", "Seats", "Who", box=None, header_style="dim", pad_edge=False)
        for role in roles:
            holders = names_of(view, _holders(view, role)) or Text("free", "green")
            table.add_row(plain(role["name"]), plain(role["team"] or ""), _places(role), holders)
        yield table


def cast(view: RoomView, own: str | None) -> Text:
    """The roles of a round in a line or two. One that is needed is listed even when nobody has it."""
    return dotted(
        Text.assemble(
            plain(f"{role['name']}: ", "bold cyan" if own in holders else "cyan"),
            names_of(view, holders) or ("nobody", "yellow"),
        )
        for role in view.room.get("roles", ())
        if (holders := _holders(view, role)) or role["fewest"]
    )


def notes(view: RoomView, own: str | None) -> Iterator[Text]:
    seats = view.room["seats"]
    for flag, label in _FLAGS.items():
        if others := [seat for seat in seats if seats[seat].get(flag) and seat != own]:
            yield Text.assemble(label, names_of(view, others), ".", style="yellow" if flag == "away" else "dim")
    if own is None or own not in seats:
        return
    if _plays_next(view, own):
        yield Text.assemble("You're in, ", name_of(view, own), ". You play from the next round.")
    elif not seats[own].get("plays", True) and own != view.room["host"]:
        way_back = "/rematch" if view.room.get("matched") else "/play"
        yield Text(f"You are sitting out. Between rounds, {way_back} takes part again.")


def _plays_next(view: RoomView, seat: str) -> bool:
    room = view.room
    between_races = room["mode"] == "race" and room["phase"] == "finished"
    missed_race = between_races and seat not in view.boards and room["seats"][seat].get("plays", True)
    return bool(room["seats"][seat].get("waiting") or (missed_race and seat != room["host"]))


def _holders(view: RoomView, role: Json) -> list[str]:
    seats = view.room["seats"]
    return [seat for seat in seats if seats[seat].get("role") == role["name"] and not seats[seat].get("waiting")]


def _places(role: Json) -> str:
    fewest, most = role["fewest"], role["most"]
    return str(most) if fewest == most else f"{fewest} or more" if most is None else f"{fewest} to {most}"


def _tags(view: RoomView, seat: str, own: str | None) -> str:
    shown = view.room["seats"][seat]
    tags = {
        "you": seat == own,
        "host": seat == view.room["host"],
        "bot": shown.get("bot"),
        f"rated {harmless(shown.get('rating'))}": "rating" in shown,
        "not playing": not shown.get("plays", True),
        "waiting": shown.get("waiting"),
        "away": shown.get("away"),
    }
    return f" ({listed})" if (listed := ", ".join(tag for tag, holds in tags.items() if holds)) else ""
