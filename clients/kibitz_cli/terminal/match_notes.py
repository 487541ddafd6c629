"""What the screen says only of a match, which has ratings and no host."""

from collections.abc import Iterator

from rich.text import Text

from kibitz_cli.terminal.parts import clock, dotted, name_of
from kibitz_protocol import RoomView


def match_notes(view: RoomView, own: str | None, now: int) -> Iterator[Text]:
    room = view.room
    if changes := room.get("rating_changes"):
        # A spectator is shown the first few, and a player their own first.
        seats = sorted(changes, key=lambda seat: seat != own)[:4]
        yield Text.assemble("Ratings: ", dotted(_change(view, seat, own) for seat in seats))
    late = [(seat["due_at"], number) for number, seat in room["seats"].items() if "due_at" in seat and number != own]
    if late and room["phase"] != "finished":
        due_at, seat = min(late)
        words = "to come" if room["phase"] == "waiting" else "to come back, or takes last place"
        yield Text.assemble(name_of(view, seat), f" has {clock(due_at - now + 999)} {words}.", style="yellow")


def after_match(view: RoomView) -> str:
    if view.room.get("ended_by") == "no_show":
        return ""
    if len(view.room["seats"]) < 2:
        return "Nobody is left for a rematch. /quit closes this screen."
    return "Type /rematch to ask for another round."


def awaits_ratings(view: RoomView) -> bool:
    return bool(view.room.get("rated")) and "rating_changes" not in view.room


def _change(view: RoomView, seat: str, own: str | None) -> Text:
    rating, change = (int(view.room["rating_changes"][seat][key]) for key in ("rating", "change"))
    who = "You" if seat == own else name_of(view, seat)
    return Text.assemble(who, f" {rating} ", (f"({change:+})", "green" if change >= 0 else "red"))
