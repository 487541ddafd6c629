"""The games that the flags of `kibitz serve` ask for."""

import argparse
import os
import sys

from kibitz_cli.errors import CommandError
from kibitz_cli.word_flags import apply_word_flags
from kibitz_engines.game import AnyGame
from kibitz_server.games.catalogue import installed_games, load_game
from kibitz_server.games.errors import GameError


def games_from(arguments: argparse.Namespace) -> list[type[AnyGame]]:
    installed = installed_games()
    if arguments.game:
        sys.path.insert(0, os.getcwd())
    try:
        return apply_word_flags(arguments, [*installed, *map(load_game, arguments.game)])
    except CommandError as error:
        raise GameError(str(error)) from None  # A worker runs this too, and knows nothing of the command.
