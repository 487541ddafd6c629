"""The games that the flags of `kibitz serve` ask for."""

import argparse
import os
import sys

from kibitz_cli.errors import CommandError
from kibitz_cli.word_flags import apply_word_flags
from kibitz_engines.game import AnyGame
from kibitz_server.games.catalogue import installed_games, load_game
from kibitz_server.games.errors import GameError
from kibitz_server.games.fingerprint import SHIPPED, fingerprint


def games_from(arguments: argparse.Namespace) -> list[type[AnyGame]]:
    installed = installed_games()
    if arguments.game:
        sys.path.insert(0, os.getcwd())
    try:
        return apply_word_flags(arguments, [*installed, *map(load_game, arguments.game)])
    except CommandError as error:
        raise GameError(str(error)) from None  # A worker runs this too, and knows nothing of the command.


def describe_own_games(games: list[type[AnyGame]]) -> list[str]:
    """A line for each game that does not come with Kibitz, so that a wrong order or a forgotten `version` shows."""
    own = [game for game in games if fingerprint(game) != SHIPPED]
    served = {(game.name, game.version): game for game in own}
    lines = []
    for name, last in {game.name: game for game in own}.items():
        others = [str(game.version) for game in served.values() if game.name == name and game is not last]
        also = f", and {', '.join(others)} for rounds in play" if others else ""
        lines.append(f"Game {name}: version {last.version} for new rounds{also}")
    for game in own:
        if _reference(used := served[game.name, game.version]) != _reference(game):
            lines.append(
                f"Warning: {_reference(used)} replaces {_reference(game)}, even in rounds in play, as both are "
                f"{game.name} version {game.version}. To serve both, give one another `version`."
            )
    return lines


def _reference(game: type[AnyGame]) -> str:
    return f"{game.__module__}:{game.__qualname__}"
