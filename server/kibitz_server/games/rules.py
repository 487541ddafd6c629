"""A game as the server uses it: checked once, with decoders for its options and actions."""

import re
from importlib import import_module
from inspect import getfile
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import Raw

from kibitz_engines import Action, BadOptions, Mode, Options
from kibitz_engines.game import AnyGame, declared_types, overrides
from kibitz_protocol.views import Json
from kibitz_server.access.decoding import UNREADABLE, decode, refusal_of
from kibitz_server.stores.errors import NewerData


class GameError(Exception):
    """A game cannot be served. The text says which, and why."""


class Rules:
    def __init__(self, game: type[AnyGame]) -> None:
        self.game = game
        self.has_deadlines = overrides(game, "on_deadline")
        self.has_look_up = overrides(game, "look_up")
        self.has_mask = overrides(game, "masked_view")
        try:
            self._check()
            self.has_daily = self.has_mask and "solo" in game.modes
            options, actions = declared_types(game)
            self._options = msgspec.json.Decoder(options)
            self._actions = msgspec.json.Decoder(actions)
            self._schemas = {"options": msgspec.json.schema(options), "actions": msgspec.json.schema(actions)}
            msgspec.json.Decoder(game)
            self.view_module = self._read_view_module()
        except (TypeError, NameError, OSError, ImportError) as error:
            raise GameError(f"Cannot serve the game {game.__module__}:{game.__name__}: {error}") from error

    def check_knows(self, version: int) -> None:
        if version > self.game.version:
            raise NewerData(f"This room plays a later version of {self.game.name}.")

    def options(self, given: Json) -> Options:
        try:
            return decode(self._options, msgspec.json.encode(given), "options", "bad_options")
        except RecursionError:
            raise BadOptions("Bad options. They are nested too deeply.") from None

    def stored_options(self, stored: Raw) -> Options:
        return self._options.decode(stored)

    def action(self, given: Raw) -> Action:
        try:
            action: Action = self._actions.decode(given)
        except UNREADABLE as error:
            raise refusal_of(error, "action") from None
        return action

    def describe(self) -> Json:
        game = self.game
        return {
            "name": game.name,
            "title": game.title or game.name.replace("_", " ").replace("-", " ").capitalize(),
            "modes": game.modes,
            **self._schemas,
            "min_seats": game.min_seats,
            "max_seats": game.max_seats,
            "daily": self.has_daily,
            "view": None if self.view_module is None else f"api/games/{game.name}/view.js",
        }

    def _check(self) -> None:
        game = self.game
        name: Any = getattr(game, "name", None)
        if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
            raise TypeError('it needs a `name` of lower-case letters, digits, - and _, such as name = "chess"')
        if not game.modes or not set(game.modes) <= set(get_args(Mode)):
            raise TypeError(f"`modes` must be a tuple of some of {', '.join(get_args(Mode))}")
        if "race" in game.modes and not self.has_mask:
            raise TypeError("a race needs `masked_view`")
        for method in ("apply", "view"):
            if not overrides(game, method):
                raise TypeError(f"it needs a method `{method}`")

    def _read_view_module(self) -> bytes | None:
        if self.game.view_module is None:
            return None
        module, _, path = self.game.view_module.partition(":")
        return (Path(getfile(import_module(module))).parent / path).read_bytes()
