"""Finds games. The server knows none by name."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import EntryPoint, entry_points

from kibitz_engines import Game, Refusal
from kibitz_engines.game import AnyGame
from kibitz_server.games.rules import GameError, Rules

GROUP = "kibitz.games"


def installed_games() -> list[type[AnyGame]]:
    """Every game in the entry-point group `kibitz.games`, the built-in ones too."""
    return [load_game(point.value) for point in sorted(entry_points(group=GROUP), key=lambda point: point.name)]


def load_game(reference: str) -> type[AnyGame]:
    """Imports a game named as `module:Class`."""
    if not re.fullmatch(r"[\w.]+:[\w.]+", reference):
        raise GameError(f"Name a game as module:Class, not {reference!r}.")
    try:
        game = EntryPoint("", reference, GROUP).load()
    except Exception as error:
        raise GameError(f"Cannot load the game {reference}: {type(error).__name__}: {error}") from error
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise GameError(f"{reference} is not a subclass of kibitz_engines.Game.")
    return game


class Catalogue:
    """The games that one server has. A later game replaces an earlier one of the same name."""

    def __init__(self, games: Iterable[type[AnyGame]]) -> None:
        self._by_name = {rules.game.name: rules for rules in map(Rules, games)}

    def __iter__(self) -> Iterator[Rules]:
        return iter(self._by_name.values())

    def get(self, game: str) -> Rules | None:
        return self._by_name.get(game)

    def named(self, game: str) -> Rules:
        """For a name that a client gave."""
        if game not in self._by_name:
            raise Refusal("unknown_game", f"`game` must be one of {', '.join(self._by_name)}.")
        return self._by_name[game]
