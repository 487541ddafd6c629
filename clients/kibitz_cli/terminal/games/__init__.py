"""A view for each built-in game, and one that plays any other."""

from kibitz_cli.terminal.games.generic import GenericView
from kibitz_cli.terminal.games.minesweeper import MinesweeperView
from kibitz_cli.terminal.games.roguelike import RoguelikeView
from kibitz_cli.terminal.games.view import GameView
from kibitz_cli.terminal.games.wordle import WordleView
from kibitz_protocol.views import Json

_VIEWS: dict[str, type[GameView]] = {"minesweeper": MinesweeperView, "roguelike": RoguelikeView, "wordle": WordleView}


def view_for(game: Json) -> GameView:
    """Takes the game's entry in `/api/games`."""
    return _VIEWS.get(game["name"], GenericView)(game)
