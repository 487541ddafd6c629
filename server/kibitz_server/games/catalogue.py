"""Finds games. The server knows none by name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from importlib.metadata import EntryPoint, entry_points

from kibitz_engines import Game, Refusal
from kibitz_engines.game import AnyGame
from kibitz_server.games.errors import GameError
from kibitz_server.games.fingerprint import SHIPPED
from kibitz_server.games.rules import Rules
from kibitz_server.games.watchdog import Watchdog
from kibitz_server.settings import Settings

GROUP = "kibitz.games"


def installed_games() -> list[type[AnyGame]]:
    """Every game in the entry-point group `kibitz.games`, the built-in ones too."""
    return [load_game(point.value) for point in sorted(entry_points(group=GROUP), key=lambda point: point.name)]


def check_reference(reference: str) -> None:
    if not re.fullmatch(r"[\w.]+:[\w.]+", reference):
        raise GameError(f"Name a game as module:Class, not {reference!r}.")


def load_game(reference: str) -> type[AnyGame]:
    """Imports a game named as `module:Class`."""
    check_reference(reference)
    try:
        game = EntryPoint("", reference, GROUP).load()
    except Exception as error:
        raise GameError(f"Cannot load the game {reference}: {type(error).__name__}: {error}") from error
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise GameError(f"{reference} is not a subclass of kibitz_engines.Game.")
    return game


class Catalogue:
    """The games that one server has. Of those with one name, new rounds take the last, whatever its version."""

    def __init__(
        self,
        games: Iterable[type[AnyGame]],
        most_seconds: float = Settings.max_game_seconds,
        watchdog: Watchdog | None = None,
    ) -> None:
        self._watchdog, self._most_seconds = watchdog or Watchdog(), most_seconds
        self._by_name: dict[str, Rules] = {}
        self._versions: dict[str, dict[int, Rules]] = {}
        for game in games:
            rules = Rules(game, self._watchdog, most_seconds)
            self._by_name[game.name] = self._versions.setdefault(game.name, {})[game.version] = rules
        self.every_version = [rules for versions in self._versions.values() for rules in versions.values()]
        self.brought = [rules for rules in self.every_version if rules.code != SHIPPED]
        """Those that do not come with Kibitz, and so can change or run for ever."""

    def bounded(self) -> AbstractContextManager[None]:
        """Inside this, a game's code is interrupted when it runs too long on the present thread."""
        return self._watchdog.watching(self._most_seconds) if self.brought else nullcontext()

    def versions_of(self, game: str) -> Mapping[int, Rules]:
        return self._versions.get(game, {})

    def __iter__(self) -> Iterator[Rules]:
        return iter(self._by_name.values())

    def get(self, game: str) -> Rules | None:
        return self._by_name.get(game)

    def named(self, game: str) -> Rules:
        """For a name that a client gave."""
        if game not in self._by_name:
            raise Refusal("unknown_game", f"`game` must be one of {', '.join(self._by_name)}.")
        return self._by_name[game]
