"""Reports the exceptions that games raise, without their secrets."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from kibitz_engines import Refusal
from kibitz_server.runtime.metrics import Metrics

log = logging.getLogger("kibitz")


class FaultLog:
    def __init__(self, metrics: Metrics, *, with_text: bool) -> None:
        self._count, self._with_text = metrics.game_faults, with_text

    def report(self, game: str, error: Exception) -> None:
        self._count.labels(game).inc()
        # An exception's text can quote the game's state, and so its secret.
        text = f": {error}" if self._with_text else " (--log-error-text shows its text)"
        where = "".join(traceback.format_tb(error.__traceback__)).rstrip()
        log.error("The game %s raised %s%s\n%s", game, type(error).__name__, text, where)

    @contextmanager
    def as_refusal(self, game: str) -> Iterator[None]:
        """For a game's code that runs before anything is stored. What it raises is reported, and becomes a refusal."""
        try:
            yield
        except Refusal:
            raise
        except Exception as error:
            self.report(game, error)
            raise Refusal("internal", "The game failed, and nothing was changed.") from None
