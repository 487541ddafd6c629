from rich.console import Group, RenderableType
from rich.text import Text

from kibitz_cli.terminal.games.view import GameView, Scene
from kibitz_cli.terminal.text import harmless, plain
from kibitz_engines.wordle import MAX_GUESSES, WORD_LENGTH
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
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
TALL = 2 * MAX_GUESSES + len(KEYBOARD) + 2


def _tile(char: str, status: str | None, colour: bool) -> Text:
    letter = harmless(char).upper()
    if status is None:
        return Text(f" {letter} ")
    return Text(f" {letter} ", STYLES[status]) if colour else Text(BRACKETS[status].format(letter))


class WordleView(GameView):
    longest_draft = WORD_LENGTH

    def draw(self, scene: Scene) -> RenderableType:
        board, lines = scene.board, []
        for row in range(MAX_GUESSES):
            cells = [board.cells.get((row, col), {"char": "·"}) for col in range(WORD_LENGTH)]
            tiles = (_tile(cell.get("char", " "), cell.get("status"), scene.colour) for cell in cells)
            lines.append(Text(" " * 5) + Text(" ").join(tiles))
            if (scene.colour and scene.height >= TALL) or row == MAX_GUESSES - 1:
                lines.append(Text())
        marks = board.fields.get("keys", {})
        for row, letters in enumerate(KEYBOARD if "keys" in board.fields else ()):
            # With no colour, a letter that is ruled out leaves the keyboard.
            shown = ((" " if marks.get(k) == "incorrect" and not scene.colour else k, marks.get(k)) for k in letters)
            lines.append(Text.assemble(" " * row * row, *(_tile(*key, scene.colour) for key in shown)))
        if "answer" in board.fields:
            lines.append(Text.assemble("The word was ", plain(board.fields["answer"].upper(), "bold"), "."))
        return Group(*lines)

    def progress(self, scene: Scene) -> Text:
        row = max(0, scene.board.fields["guesses"] - 1)
        cells = (scene.board.cells.get((row, col)) for col in range(WORD_LENGTH))
        return Text.assemble(*(SQUARES[cell["status"]] for cell in cells if cell))

    def ask(self, scene: Scene) -> RenderableType:
        hard = " Hard mode: use every hint." if scene.board.fields.get("hard") else ""
        marks = "" if scene.colour else " [A] is in place, and (A) is elsewhere."
        return Text(f"Type a five-letter word.{hard}{marks}", "dim")

    def parse(self, line: str, scene: Scene) -> Json:
        return {"kind": "guess", "word": line}

    def draft(self, line: str) -> Json:
        return {"kind": "type", "text": line}
