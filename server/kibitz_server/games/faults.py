"""Reports what goes wrong in games, without their secrets, and suspends one that keeps running out of time."""

import logging
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kibitz_engines import Refusal
from kibitz_server.games.errors import Halted, UnreadableState
from kibitz_server.games.rules import Overrun, Rules
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.metrics import Metrics
from kibitz_server.settings import Settings

log = logging.getLogger("kibitz")

LIMITS_TO_SUSPEND, LIMITS_SUSPENDED = 3, 600
"""Both count in `max_game_seconds`, so a game that loops costs a process about one part in 200 of its time."""


class FaultLog:
    def __init__(self, settings: Settings, clock: Clock, metrics: Metrics) -> None:
        self._with_text, self._limit, self._now = settings.log_error_text, settings.max_game_seconds, clock.monotonic
        self._faults, self._halts = metrics.game_faults, metrics.game_halts
        self._overruns: dict[Rules, dict[object, tuple[float, float]]] = defaultdict(dict)
        """When each happened and the seconds that it took. They are kept by room, so that a room counts once."""
        self._unreadable: set[str] = set()
        self.listener: Callable[[BaseException, str | None], None] = lambda error, room_id: None
        """Hears each fault, with its room where that is known."""

    def report(self, game: str, error: Exception) -> None:
        self._faults.labels(game).inc()
        self.listener(error, None)
        log.error("The game %s raised %s\n%s", game, self._describe(error), _place_of(error))

    def report_unreadable(self, error: UnreadableState, room_id: str) -> None:
        """Once for each game, as clients keep trying."""
        self.listener(error, room_id)
        if str(error) not in self._unreadable:
            self._unreadable.add(str(error))
            log.error("Room %s: %s Loading it raised %s", room_id, error, self._describe(error.__cause__ or error))

    def report_overrun(self, overrun: Overrun, room_id: str | None, *, is_retry: bool = False) -> None:
        """A retry does not count towards a suspension, or a few halted rooms would keep stopping the healthy ones."""
        game = overrun.rules.game.name
        self._halts.labels(game).inc()
        self.listener(overrun, room_id)
        outcome = "and the request was refused" if room_id is None else f"so room {room_id} is halted"
        outcome += f". Deploy a fix under the same version, {overrun.rules.game.version}."
        place = _place_of(overrun.__cause__ or overrun)
        log.error("The game %s ran for over %g s, %s\n%s", game, overrun.seconds, outcome, place)
        if not is_retry:
            self._count_against(overrun.rules, room_id or object(), overrun.seconds)

    @contextmanager
    def as_refusal(self, game: str) -> Iterator[None]:
        """For a game's code that runs before anything is stored. What it raises is reported, and becomes a refusal."""
        try:
            yield
        except Refusal:
            raise
        except Halted as halted:
            if isinstance(halted, Overrun):
                self.report_overrun(halted, None)
            raise halted.as_refusal() from None
        except Exception as error:
            self.report(game, error)
            raise Refusal("internal", "The game failed, and nothing was changed.") from None

    def _describe(self, error: BaseException) -> str:
        # An exception's text can quote the game's state, and so its secret.
        return type(error).__name__ + (f": {error}" if self._with_text else " (--log-error-text shows its text)")

    def _count_against(self, rules: Rules, room: object, seconds: float) -> None:
        now, lasts = self._now(), LIMITS_SUSPENDED * self._limit
        recent = {each: overrun for each, overrun in self._overruns[rules].items() if overrun[0] > now - lasts}
        self._overruns[rules] = recent = {**recent, room: (now, seconds)}
        if sum(seconds / self._limit for _, seconds in recent.values()) >= LIMITS_TO_SUSPEND:
            rules.is_suspended = lambda: self._now() < now + lasts
            game = rules.game
            log.error(
                "The game %s, version %s, keeps halting. It is suspended for %g s.", game.name, game.version, lasts
            )


def _place_of(error: BaseException) -> str:
    return "".join(traceback.format_tb(error.__traceback__)).rstrip()
