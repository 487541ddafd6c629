"""What a crowd votes for. It is worked out once for each poll, as thousands of bots could not all think."""

from kibitz_client.bots import STRATEGIES
from kibitz_client.load.link import Site
from kibitz_client.load.script import load_script
from kibitz_client.turns import menu
from kibitz_engines.wordle.words import bundled_answers
from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json

SEAT = "1"
MOST = 200
FAVOURITES_SHARE = 0.5


class Candidates:
    """Half of the votes go to a favourite, and the rest are scattered, so that the tally has work to do."""

    def __init__(self, site: Site) -> None:
        self._group, self._random = site.group, site.random
        self._poll: int | None = None
        self._actions: list[Json] = []
        """The favourite is first."""

    def pick(self, poll: int, view: RoomView) -> Json | None:
        if poll != self._poll:
            self._poll, self._actions = poll, self._find(view)
        if not self._actions:
            return None
        return self._actions[0] if self._random.random() < FAVOURITES_SHARE else self._random.choice(self._actions)

    def _find(self, view: RoomView) -> list[Json]:
        game, board = self._group.game, view.boards["main"]
        if self._group.script:
            return [action] if (action := load_script(self._group.script)(view, SEAT)) else []
        if game == "wordle":  # Its bot may guess a rare word, which a crowd cannot.
            return [{"kind": "guess", "word": word} for word in self._random.sample(bundled_answers(), MOST)]
        if game == "minesweeper":
            others = _reveals(board)
        else:
            others = [item["action"] for item in menu(view, SEAT) if "input" not in item]
        favourite = [STRATEGIES[game](board)] if game in STRATEGIES else []
        return favourite + self._random.sample(others, min(len(others), MOST))


def _reveals(board: BoardView) -> list[Json]:
    places = ((row, col) for row in range(board.fields["rows"]) for col in range(board.fields["cols"]))
    return [{"kind": "reveal", "row": row, "col": col} for row, col in places if (row, col) not in board.cells]
