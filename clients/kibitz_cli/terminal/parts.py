"""Small pieces that several views draw."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from kibitz_cli.terminal.text import plain
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json

MOST_NAMED = 5
SEEN_SEATS = "seen_seats"
"""A key that the screen adds to its own copy of the room."""


def clock(ms: float) -> str:
    minutes, seconds = divmod(max(0, int(ms // 1000)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def bar(value: float, most: float, colour: str, width: int = 20) -> Text:
    filled = min(width, max(value > 0, round(width * value / most) if most else 0))
    return Text.assemble(("█" * filled, colour), ("░" * (width - filled), "bright_black"))


def known_seats(view: RoomView) -> Json:
    """Those that have gone too, if the round's results have them or this screen has shown them."""
    placed = {row["seat"]: row for row in view.room.get("results", ())}
    return {**view.room.get(SEEN_SEATS, {}), **placed, **view.room["seats"]}


def name_of(view: RoomView, seat: object) -> Text:
    return plain(known_seats(view).get(str(seat), {}).get("name", f"Seat {seat}"))


def names_of(view: RoomView, seats: Sequence[str]) -> Text:
    more = f" and {len(seats) - MOST_NAMED} more" if len(seats) > MOST_NAMED else ""
    return Text.assemble(Text(", ").join(name_of(view, seat) for seat in seats[:MOST_NAMED]), more)


def dotted(parts: Iterable[Text | str]) -> Text:
    return Text(" · ", "dim").join(Text.assemble(part, style="not dim") for part in parts if part)


def window(size: int, room_for: int, focus: int) -> range:
    """The part of a row or column that fits, around a place."""
    shown = max(1, min(size, room_for))
    first = min(max(0, focus - shown // 2), max(0, size - shown))
    return range(first, first + shown)
