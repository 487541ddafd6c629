"""A bot for any game and mode."""

from random import Random

from kibitz_client.bots import STRATEGIES
from kibitz_client.turns import board_name, menu
from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json


class Bot:
    """Plays a built-in game by its strategy, and any other by random picks from its menu."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._word: str | None = None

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
        if not typed or self._word is None:
            self._word = str(STRATEGIES["wordle"](BoardView(board.fields, scored))["word"])
        if typed < len(self._word):
            return {"kind": "type", "text": self._word[: typed + 1]}
        return {"kind": "guess", "word": self._word}
