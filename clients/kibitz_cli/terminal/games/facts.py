"""The fields of a game that the terminal knows nothing about, as text."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.panel import Panel
from rich.text import Text

from kibitz_cli.terminal.games.view import Scene
from kibitz_cli.terminal.parts import clock, known_seats, name_of
from kibitz_cli.terminal.standings import is_standings
from kibitz_cli.terminal.text import harmless, plain
from kibitz_client.turns import menu
from kibitz_protocol import BoardView, RoomView

# The screen around the board shows these, or the grid or the menu does.
SHOWN_ELSEWHERE = ("status", "winners", "elapsed_ms", "deadline", "actions", "rank", "rank_text", "rows", "cols")
SHOWN_IN_SECONDS_MS = 10_000


def words(value: object, view: RoomView | None = None, *, is_time: bool = False, nested: bool = False) -> str:
    """With a `view`, keys that are its seats become their names."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        text = ", ".join(_pairs(value, view, is_time))
    elif isinstance(value, list):
        text = ", ".join(words(item, view, is_time=is_time, nested=True) for item in value)
    elif is_time and isinstance(value, int | float):
        return _time(value)
    else:
        return "–" if value is None else harmless(value)
    return harmless(f"({text})" if nested else text or "–")


def is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def headline(board: BoardView, scene: Scene) -> Iterator[RenderableType]:
    """The `prompt`, and the `choices` unless the menu offers them anyway."""
    prompt, choices = board.fields.get("prompt"), board.fields.get("choices", [])
    if prompt and isinstance(prompt, str):
        yield Panel(plain(prompt, "bold"), expand=False, border_style="cyan")
    offered = [item["label"] for item in menu(scene.view, scene.seat)] if scene.seat else []
    if is_texts(choices) and not all(choice in offered for choice in choices):
        yield from (plain(f"  {choice}") for choice in choices)


def facts(board: BoardView, scene: Scene) -> Iterator[Text]:
    for key, value in board.fields.items():
        if key == "turn" and isinstance(value, str) and value in scene.view.room["seats"]:
            who = Text("Your turn") if value == scene.seat else name_of(scene.view, value) + " to move"
            if not scene.board.finished:  # A round that was cut short still says whose turn it was.
                yield Text.assemble(who, style="bold green" if value == scene.seat else "bold")
        elif not _is_shown_elsewhere(key, value):
            label, is_time = _label(key, value)
            shown = words(value, scene.view, is_time=is_time)
            yield Text.assemble(plain(f"{label.replace('_', ' ').capitalize()}: ", "cyan"), shown)


def _is_shown_elsewhere(key: str, value: object) -> bool:
    """A game may use one of the newer names for something of another shape, which is then a field like any other."""
    match key:
        case "prompt" | "help":
            return isinstance(value, str)
        case "choices":
            return is_texts(value)
        case "standings":
            return is_standings(value)
    return key in SHOWN_ELSEWHERE


def _label(key: str, value: object) -> tuple[str, bool]:
    is_time = key.endswith("_ms") and not isinstance(value, str)
    return key.removesuffix("_ms") if is_time else key, is_time


def _pairs(value: dict[str, object], view: RoomView | None, is_time: bool) -> Iterator[str]:
    is_by_seat = view is not None and _is_by_seat(value, view)
    for key, item in value.items():
        label, has_time = (name_of(view, key).plain, False) if view and is_by_seat else _label(key, item)
        yield f"{label} {words(item, view, is_time=is_time or has_time, nested=True)}"


def _is_by_seat(value: dict[str, object], view: RoomView) -> bool:
    if view.room["mode"] == "race":  # Each board calls its own seat "1".
        return False
    known = known_seats(view)
    # A screen that was opened after a seat went has never heard of it.
    may_have_gone = view.room.get("ended_by") in ("too_few", "conceded") and any(key in known for key in value)
    return all(key in known or (may_have_gone and key.isdecimal()) for key in value)


def _time(ms: float) -> str:
    """A reaction time would be 0:00 on a clock."""
    sign, ms = "-" * (ms < 0), abs(ms)
    return sign + (f"{round(ms) / 1000:g} s" if 0 < ms < SHOWN_IN_SECONDS_MS else clock(ms))
