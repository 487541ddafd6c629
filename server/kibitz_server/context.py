"""What every part of one running server shares."""

import logging
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from kibitz_engines import Refusal
from kibitz_server.access.gate import Gate
from kibitz_server.access.limits import Limits
from kibitz_server.games.catalogue import Rules
from kibitz_server.hooks import Authorize, OnResult
from kibitz_server.records.outbox import Outbox
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.runtime.metrics import Metrics
from kibitz_server.runtime.pacer import Pacer
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.settings import Settings
from kibitz_server.stores.store import Store

log = logging.getLogger("kibitz")


class Context:
    def __init__(
        self,
        settings: Settings,
        games: Mapping[str, Rules],
        store: Store,
        clock: Clock,
        ids: Ids,
        authorize: Authorize | None,
        on_result: OnResult | None,
    ) -> None:
        self.settings, self.games, self.store = settings, games, store
        self.clock, self.ids = clock, ids
        self.tasks = Tasks()
        self.metrics = Metrics(clock)
        self.limits = Limits(settings, clock)
        self.pacer = Pacer(self.limits, clock)
        self.gate = Gate(settings, authorize)
        self.outbox = None if on_result is None else Outbox(store, self.tasks, on_result)

    def rules_of(self, game: str) -> Rules:
        if game not in self.games:
            raise Refusal("unknown_game", f"`game` must be one of {', '.join(self.games)}.")
        return self.games[game]

    def report_fault(self, game: str, error: Exception) -> None:
        self.metrics.game_faults.labels(game).inc()
        # An exception's text can quote the game's state, and so its secret.
        text = f": {error}" if self.settings.log_error_text else " (--log-error-text shows its text)"
        where = "".join(traceback.format_tb(error.__traceback__)).rstrip()
        log.error("The game %s raised %s%s\n%s", game, type(error).__name__, text, where)

    @contextmanager
    def game_code(self, game: str) -> Iterator[None]:
        """Turns what a game raises outside the journal into a refusal."""
        try:
            yield
        except Refusal:
            raise
        except Exception as error:
            self.report_fault(game, error)
            raise Refusal("internal", "The game failed, and nothing was changed.") from None
