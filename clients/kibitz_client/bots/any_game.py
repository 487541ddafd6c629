"""A bot for any game and mode."""

from collections.abc import Sequence
from functools import partial
from random import Random

from kibitz_client.bots import STRATEGIES
from kibitz_client.turns import board_name, menu
from kibitz_engines.wordle import WORD_LENGTH
from kibitz_engines.wordle import strategy as wordle
from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json


class Bot:
    """Plays a built-in game by its strategy, and any other by random picks from its menu."""

    def __init__(self, random: Random, words: tuple[str, ...] = ()) -> None:
        """`words` replace the bundled ones in Wordle."""
        self._random = random
        self._guess = partial(wordle.choose, words=words) if words else STRATEGIES["wordle"]
        self._letters: Sequence[str] = ()

    def __call__(self, view: RoomView, seat: str) -> Json | None:
        game, board = view.room["game"], view.boards[board_name(view, seat)]
        if game == "wordle":
            return self._type_or_guess(board)
        if game in STRATEGIES:
            return STRATEGIES[game](board)
        complete = [item["action"] for item in menu(view, seat) if "input" not in item]
        return self._random.choice(complete) if complete else None

    def _type_or_guess(self, board: BoardView) -> Json:
        """Types each word letter by letter, as a person does."""
        scored = {place: cell for place, cell in board.cells.items() if cell["status"] != "typing"}
        typed = len(board.cells) - len(scored)
        # Someone else's draft may be on the board of a new round, which the last round's word may not fit.
        if not typed or len(self._letters) != board.fields.get("cols", WORD_LENGTH):
            word = self._guess(BoardView(board.fields, scored))["word"]
            self._letters = wordle.split(word, wordle.language_of_round(board)).letters
        if typed < len(self._letters):
            return {"kind": "type", "text": "".join(self._letters[: typed + 1])}
        return {"kind": "guess", "word": "".join(self._letters)}
