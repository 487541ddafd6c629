"""A game as the server uses it: checked once, with decoders for its options and actions."""

import operator
import re
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module
from inspect import getfile, iscoroutinefunction
from pathlib import Path
from typing import Any, ParamSpec, Protocol, TypeVar, get_args

import msgspec
from msgspec import Raw

from kibitz_engines import Action, BadOptions, Crowd, Mode, Options, Seating
from kibitz_engines.game import (
    AnyGame,
    analysis_of,
    crowd_of,
    declared_types,
    has_hook,
    overrides,
    seat_limits,
    seating_of,
)
from kibitz_protocol.views import Json
from kibitz_server.access.decoding import UNREADABLE, decode, refusal_of
from kibitz_server.games.errors import GameError, Halted
from kibitz_server.games.fingerprint import SHIPPED, fingerprint
from kibitz_server.games.watchdog import OutOfTime, Watchdog, in_stretches

P = ParamSpec("P")
T = TypeVar("T")

SLOW_WORK_SECONDS = 30
"""For each run of a game's async methods."""


class Call(Protocol):
    def __call__(self, work: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> T: ...


class Overrun(Halted):
    """The call that ran out of time. Its `__cause__` has the line."""

    def __init__(self, rules: "Rules", seconds: float) -> None:
        super().__init__()
        self.rules, self.seconds, self.recorded = rules, seconds, False


class Rules:
    """One version of a game. All of the game's code runs through `call` or `call_async`."""

    def __init__(self, game: type[AnyGame], watchdog: Watchdog, most_seconds: float) -> None:
        self.game, self._watchdog, self._most_seconds = game, watchdog, most_seconds
        self.is_suspended: Callable[[], bool] = lambda: False
        self.shows_edits = False
        """Under `--reload`, a sealed board in play is drawn by today's code at once, and not from its next step."""
        self.has_deadlines = overrides(game, "on_deadline")
        self.has_look_up = overrides(game, "look_up")
        self.has_mask = overrides(game, "masked_view")
        self.has_hands = overrides(game, "private_view")
        self.seating, self.crowd = seating_of(game), crowd_of(game) or Crowd()
        self.checks_votes = crowd_of(game) is not None and overrides(game, "check_vote")
        self.has_analysis = analysis_of(game) is not None
        self.has_review = self.has_analysis and overrides(game, "judge_move")
        self.hears_leaving, self.has_bot = has_hook(game, "on_leave"), has_hook(game, "bot_move")
        self.ranks_seats = has_hook(game, "seat_standing")
        try:
            self._check()
            self.has_daily = self.has_mask and "solo" in game.modes
            self.has_crowd = "solo" in game.modes and (not self.has_hands or self.crowd.despite_private_view)
            options, actions = declared_types(game)
            self._options = msgspec.json.Decoder(options)
            self._actions = msgspec.json.Decoder(actions)
            self._schemas = {"options": msgspec.json.schema(options), "actions": msgspec.json.schema(actions)}
            msgspec.json.Decoder(game)
            self.view_module = self._read_view_module()
            self.code = fingerprint(game)
        except (TypeError, NameError, OSError, ImportError) as error:
            raise GameError(f"Cannot serve the game {game.__module__}:{game.__name__}: {error}") from error
        self.call: Call = operator.call if self.code == SHIPPED else self._call_bounded
        """Raises `Halted` in place of taking too long. Kibitz's own games need no bound, and so pay for none."""

    def _call_bounded(self, work: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> T:
        return self._bounded(partial(work, *arguments, **named), self._most_seconds)

    async def call_async(self, work: Callable[P, Awaitable[T]], *arguments: P.args, **named: P.kwargs) -> T:
        """A timeout can end work only where it awaits. This bounds each stretch in between."""

        async def run() -> T:
            return await work(*arguments, **named)

        bounded = partial(self._bounded, seconds=SLOW_WORK_SECONDS)
        result: T = await (run() if self.code == SHIPPED else in_stretches(run().__await__(), bounded))
        return result

    def options(self, given: Json) -> Options:
        try:
            return self.call(decode, self._options, msgspec.json.encode(given), "options", "bad_options")
        except RecursionError:
            raise BadOptions("Bad options. They are nested too deeply.") from None

    def stored_options(self, stored: Raw) -> Options:
        return self.call(self._options.decode, stored)

    def action(self, given: Raw) -> Action:
        try:
            action: Action = self.call(self._actions.decode, given)
        except UNREADABLE as error:
            raise refusal_of(error, "action") from None
        return action

    @property
    def action_schema(self) -> Json:
        return self._schemas["actions"]

    def seating_in(self, mode: Mode) -> Seating | None:
        """For a round's plan. None where it would change nothing, so that Kibitz 0.1 can play that round too."""
        if self.seating is None or mode == "versus" or self.seating.away_seconds is not None:
            return self.seating
        return self.seating if mode == "coop" and (self.hears_leaving or has_hook(self.game, "on_join")) else None

    @property
    def match_modes(self) -> list[Mode]:
        """In which strangers can meet, the usual one first. A match has no host."""
        takes_two = seat_limits(self.game)[1] != 1 and not (self.seating and self.seating.hosted)
        modes: list[Mode] = ["versus", "race"] if takes_two else ["race"]
        return [mode for mode in modes if mode in self.game.modes]

    def check_analysis(self, is_asked_for: bool | None) -> None:
        if is_asked_for and not self.has_analysis:
            raise BadOptions(f"The game {self.game.name} has no `analysis`.")

    def describe(self) -> Json:
        game, (fewest, most) = self.game, seat_limits(self.game)
        return {
            "name": game.name,
            "title": game.title or game.name.replace("_", " ").replace("-", " ").capitalize(),
            "modes": game.modes,
            **self._schemas,
            "min_seats": fewest,
            "max_seats": most,
            "daily": self.has_daily,
            "bot": self.has_bot,
            "match": next(iter(self.match_modes), None),
            "crowd": self.has_crowd,
            "crowd_refuses": self.crowd.refuses_options,
            "analysis": self.has_analysis,
            "review": self.has_review,
            "draft_kinds": game.draft_kinds,
            "view": None if self.view_module is None else f"api/games/{game.name}/view.js",
        }

    def _bounded(self, work: Callable[[], T], seconds: float) -> T:
        if self.is_suspended():
            raise Halted
        try:
            return self._watchdog.run(work, seconds)
        except OutOfTime as interrupt:
            raise Overrun(self, seconds) from interrupt

    def _check(self) -> None:
        game = self.game
        name: Any = getattr(game, "name", None)
        if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
            raise TypeError('it needs a `name` of lower-case letters, digits, - and _, such as name = "chess"')
        if not game.modes or not set(game.modes) <= set(get_args(Mode)):
            raise TypeError(f"`modes` must be a tuple of some of {', '.join(get_args(Mode))}")
        if "race" in game.modes and not self.has_mask:
            raise TypeError("a race needs `masked_view`")
        if (seating := self.seating) and (seating.roles or seating.hosted) and tuple(game.modes) != ("versus",):
            raise TypeError('`roles` and `hosted` need `modes = ("versus",)`')
        fewest, most = seat_limits(game)
        if seating and most is not None and most < fewest:
            raise TypeError(f"with its roles, it needs at least {fewest} seats and has at most {most}")
        if self.has_bot and not iscoroutinefunction(game.bot_move):
            raise TypeError("`bot_move` must be an async class method")
        if self.has_analysis and not overrides(game, "analyse"):
            raise TypeError("with `analysis`, it needs an async class method `analyse`")
        if self.has_analysis and not all(map(iscoroutinefunction, (game.analyse, game.judge_move))):
            raise TypeError("`analyse` and `judge_move` must be async class methods")
        for method in ("apply", "view"):
            if not overrides(game, method):
                raise TypeError(f"it needs a method `{method}`")

    def _read_view_module(self) -> bytes | None:
        if self.game.view_module is None:
            return None
        module, _, path = self.game.view_module.partition(":")
        return (Path(getfile(import_module(module))).parent / path).read_bytes()
