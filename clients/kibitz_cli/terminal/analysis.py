"""Says in a line what a game makes of the board that a spectator sees."""

from collections.abc import Iterator

from rich.text import Text

from kibitz_cli.terminal.text import plain
from kibitz_client import Room
from kibitz_protocol import BoardView


def analysed(room: Room) -> BoardView | None:
    """It can be a few moves behind the board, so it may outlast the game's end."""
    if not room.analysis or "main" not in room.analysis["boards"] or room.board.finished:
        return None
    (board := BoardView()).apply(room.analysis["boards"]["main"])
    return board


def in_words(analysis: BoardView | None, game: str) -> Iterator[Text]:
    if analysis is not None and (parts := list(_chances(analysis) if game == "minesweeper" else _fields(analysis))):
        yield Text.assemble(("Analysis: ", "bold"), plain(" · ".join(parts), "cyan"))


def _chances(analysis: BoardView) -> Iterator[str]:
    chances = {place: cell["mine_chance"] for place, cell in analysis.cells.items()}
    row, col = min(chances, key=chances.__getitem__)
    each = list(chances.values())
    yield f"{each.count(0)} safe (○), {each.count(1)} sure mines (▲)"
    if 0 not in each:
        yield f"the safest is {row + 1} {col + 1}, at {_percent(chances[row, col])}"
    if not analysis.fields["exact"]:
        yield "estimated"


def _fields(analysis: BoardView) -> Iterator[str]:
    for name, value in analysis.fields.items():
        if name != "status" and value not in ({}, []):
            yield f"{name.replace('_', ' ')} {_shown(value, is_chance=name == 'risks')}"


def _shown(value: object, *, is_chance: bool) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_shown(each, is_chance=is_chance)}" for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(_shown(each, is_chance=is_chance) for each in value)
    return _percent(value) if is_chance and isinstance(value, int | float) else str(value)


def _percent(chance: float) -> str:
    """Only a certainty is 0% or 100%."""
    return f"{chance if chance in (0, 1) else min(max(chance, 0.01), 0.99):.0%}"
