"""The cells of a game that the terminal knows nothing about."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from kibitz_cli.terminal.games.colours import style_of
from kibitz_cli.terminal.games.facts import words
from kibitz_cli.terminal.games.view import Scene
from kibitz_cli.terminal.parts import dotted, window
from kibitz_cli.terminal.text import harmless
from kibitz_protocol import BoardView
from kibitz_protocol.views import Json

Place = tuple[int, int]

WIDEST_CELL = 12
MARGIN = 4


def size_of(board: BoardView) -> tuple[int, int]:
    def along(axis: int, field: str) -> int:
        given = board.fields.get(field)
        return given if isinstance(given, int) else max((place[axis] + 1 for place in board.cells), default=0)

    return along(0, "rows"), along(1, "cols")


def grid(board: BoardView, scene: Scene, height: int, focus: Place) -> Iterator[Text]:
    """The part around `focus` that fits."""
    rows, cols = size_of(board)
    if rows <= 0 or cols <= 0:
        return
    styles = {place: style for place, cell in board.cells.items() if (style := style_of(cell.get("color")))}
    texts = {place: _text(cell, is_coloured=place in styles) for place, cell in board.cells.items()}
    legend = None
    if not scene.colour:
        legend = _name_colours(texts, {place: harmless(board.cells[place]["color"]).strip() for place in styles})
        styles = {}
    # A coloured cell has a margin of its colour on each side.
    pad = " " * bool(styles)
    wide = max(2 - len(pad), len(str(cols)), *map(cell_len, texts.values()))
    shown_cols = window(cols, (scene.width - MARGIN) // (wide + 2 * len(pad) + 1), focus[1])
    labels = "".join(f"{pad}{col + 1:<{wide}}{pad} " for col in shown_cols)
    yield Text(" " * MARGIN + labels, "dim", no_wrap=True)
    for row in window(rows, height - 1 - bool(legend), focus[0]):
        line = Text.assemble((f"{row + 1:>3} ", "dim"), no_wrap=True)
        for col in shown_cols:
            text, style = texts.get((row, col)), styles.get((row, col))
            shown = set_cell_size(text or (" " if style else "·"), wide)
            line.append(pad + shown + pad, style or ("bold" if text else "dim")).append(" ")
        yield line
    if legend:
        yield legend


def _text(cell: Json, *, is_coloured: bool) -> str:
    unsaid = ("row", "col", "color") if is_coloured else ("row", "col")
    rest = [key if value is True else value for key, value in cell.items() if key not in unsaid and value is not False]
    text = words(cell.get("text", cell.get("char", "" if is_coloured and not rest else rest)))
    return set_cell_size(text, WIDEST_CELL) if cell_len(text) > WIDEST_CELL else text


def _name_colours(texts: dict[Place, str], colours: dict[Place, str]) -> Text:
    """Adds each colour's name to its cell. Pieces that always have one colour go in the legend that it returns."""
    seen: dict[str, set[str | None]] = {}
    for place, text in texts.items():
        seen.setdefault(text, set()).add(colours.get(place))
    pieces = {}
    for place, colour in colours.items():
        text = texts[place]
        if len(text) == 1 and not text.isalnum() and not text.isspace() and seen[text] == {colour}:
            pieces[text] = colour
        else:
            texts[place] = f"{text} ({colour})".lstrip()
    return dotted(f"{text} is {colour}" for text, colour in sorted(pieces.items()))
