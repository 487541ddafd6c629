from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text

from kibitz_cli.terminal.games.view import GameView, Mistake, Scene
from kibitz_cli.terminal.parts import name_of
from kibitz_cli.terminal.text import harmless, plain
from kibitz_engines import Refusal
from kibitz_engines.wordle import MAX_GUESSES, WORD_LENGTH
from kibitz_engines.wordle.languages import LANGUAGES, UNDETERMINED
from kibitz_engines.wordle.letters import Spelling, spelling_of
from kibitz_engines.wordle.spelling import parse_draft
from kibitz_protocol import BoardView
from kibitz_protocol.views import Json

STYLES = {
    "correct": "bold bright_white on dark_green",
    "partial": "bold black on gold3",
    "incorrect": "bright_white on grey30",
    "typing": "bold reverse",
}
# Without colour, the brackets tell the marks apart.
BRACKETS = {"correct": "[{}]", "partial": "({})", "incorrect": " {} ", "typing": "_{}_"}
SQUARES = {"correct": ("■", "green"), "partial": ("□", "yellow"), "incorrect": ("·", "dim"), "typing": ("_", "dim")}
TALL = 2 * MAX_GUESSES + 5
KEYS_PER_LINE = 12
MOST_DRAFTS_SHOWN = 4
# Some terminals reverse a run of right-to-left letters and others do not. This mark ends the run, so all draw alike.
LEFT_TO_RIGHT_MARK = "\u200e"


class WordleView(GameView):
    has_draft = True

    def draw(self, scene: Scene) -> RenderableType:
        board, lines = scene.board, []
        guessed_by = dict(enumerate(board.fields.get("guessed_by", ())))
        for row in range(MAX_GUESSES):
            line = Text(" " * (5 if _cols(board) <= WORD_LENGTH else 0)) + Text(" ").join(_tiles(scene, row))
            if guessed_by.get(row):
                line += Text("  ") + name_of(scene.view, guessed_by[row])
            line.no_wrap, line.overflow = True, "ellipsis"
            lines.append(line)
            if (scene.colour and scene.height >= TALL) or row == MAX_GUESSES - 1:
                lines.append(Text())
        if "keys" in board.fields:
            lines += _keyboard(scene)
        if "answer" in board.fields:
            answer = _spelling(board).capital(board.fields["answer"])
            lines.append(Text.assemble("The word was ", plain(answer, "bold"), "."))
        elif not board.finished:
            lines += list(_others_drafts(scene))[:MOST_DRAFTS_SHOWN]
        return Group(*lines)

    def progress(self, scene: Scene) -> Text:
        row = max(0, scene.board.fields["guesses"] - 1)
        cells = (scene.board.cells.get((row, col)) for col in _from_the_left(scene.board))
        return Text.assemble(*(SQUARES[cell["status"]] for cell in cells if cell))

    def ask(self, scene: Scene) -> RenderableType:
        hard = " Hard mode: use every hint." if scene.board.fields.get("hard") else ""
        marks = "" if scene.colour else " [A] is in place, and (A) is elsewhere."
        return plain(f"Type a word of {_cols(scene.board)} letters.{hard}{marks}", "dim")

    def parse(self, line: str, scene: Scene) -> Json:
        board = scene.board
        guesses = ("".join(cell["char"] for cell in _row(board, row)) for row in range(board.fields["guesses"]))
        if _compared(line, board) in (_compared(guess, board) for guess in guesses):
            raise Mistake("That word has been tried already.")
        return {"kind": "guess", "word": line}

    def fits_draft(self, line: str, scene: Scene) -> bool:
        try:
            _letters(line, scene.board)
        except Refusal:
            return False
        return line == line.strip()

    def draft(self, line: str) -> Json:
        return {"kind": "type", "text": line}


def _cols(board: BoardView) -> int:
    return int(board.fields.get("cols", WORD_LENGTH))


def _from_the_left(board: BoardView) -> range:
    return range(_cols(board))[:: -1 if board.fields.get("direction") == "rtl" else 1]


def _spelling(board: BoardView) -> Spelling:
    return spelling_of(board.fields.get("language", UNDETERMINED))


def _letters(text: str, board: BoardView) -> Sequence[str]:
    return _spelling(board).draft(text, _cols(board)).letters if "cols" in board.fields else parse_draft(text)


def _compared(text: str, board: BoardView) -> str:
    return _spelling(board).folded(text) if "cols" in board.fields else text.lower()


def _row(board: BoardView, row: int) -> list[Json]:
    return [board.cells[row, col] for col in range(_cols(board))]


def _tiles(scene: Scene, row: int) -> list[Text]:
    board = scene.board
    cells = {col: cell for (at, col), cell in board.cells.items() if at == row}
    if scene.seat and "drafts" in board.fields and row == board.fields["guesses"]:
        # The board's own cells show whoever typed last.
        own = _letters(board.fields["drafts"].get(scene.seat, ""), board)
        cells = {col: {"char": letter, "status": "typing"} for col, letter in enumerate(own)}
    width = max((cell_len(cell.get("char", "")) for cell in board.cells.values()), default=1)
    shown = (cells.get(col, {"char": "·"}) for col in _from_the_left(board))
    return [_tile(cell.get("char", " "), cell.get("status"), scene, width) for cell in shown]


def _tile(char: str, status: str | None, scene: Scene, width: int = 1) -> Text:
    letter = _spelling(scene.board).capital(harmless(char))
    letter += " " * (width - cell_len(letter)) + LEFT_TO_RIGHT_MARK * (scene.board.fields.get("direction") == "rtl")
    if status is None:
        return Text(f" {letter} ")
    return Text(f" {letter} ", STYLES[status]) if scene.colour else Text(BRACKETS[status].format(letter))


def _keyboard(scene: Scene) -> Iterator[Text]:
    fields = scene.board.fields
    marks, same = fields["keys"], fields.get("same_letters", {})
    rows = fields.get("keyboard", [] if "cols" in fields else LANGUAGES["en"].keyboard.split())
    others = sorted(marks.keys() - set("".join(rows)))
    rows = [*rows, *(others[start : start + KEYS_PER_LINE] for start in range(0, len(others), KEYS_PER_LINE))]
    for letters in rows:
        keys = ((letter, marks.get(same.get(letter, letter))) for letter in letters)
        # With no colour, a letter that is ruled out leaves the keyboard.
        tiles = (_tile(" " if mark == "incorrect" and not scene.colour else key, mark, scene) for key, mark in keys)
        yield Text.assemble(" " * (3 * (max(map(len, rows)) - len(letters)) // 2), *tiles)


def _others_drafts(scene: Scene) -> Iterator[Text]:
    for seat, draft in scene.board.fields.get("drafts", {}).items():
        if seat != scene.seat and seat in scene.view.room["seats"]:
            yield Text.assemble(name_of(scene.view, seat), ": ", plain(_spelling(scene.board).capital(draft), "bold"))
