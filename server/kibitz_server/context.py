"""The things of which one running server has one each. A part takes those that it needs when it is made."""

from kibitz_server.access.limits import Limits
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.games.faults import FaultLog
from kibitz_server.games.thinking import Thinkers
from kibitz_server.hooks import OnChat
from kibitz_server.records.bans import Bans
from kibitz_server.records.halts import Halts
from kibitz_server.records.processes import Processes
from kibitz_server.runtime.beats import Beats
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.runtime.metrics import Metrics
from kibitz_server.runtime.pacer import Pacer
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.settings import Settings
from kibitz_server.stores.store import Store


class Context:
    def __init__(
        self, settings: Settings, games: Catalogue, store: Store, clock: Clock, ids: Ids, on_chat: OnChat | None = None
    ) -> None:
        self.settings, self.games, self.store, self.clock, self.ids = settings, games, store, clock, ids
        self.on_chat = on_chat
        self.tasks, self.beats, self.thinkers = Tasks(), Beats(clock), Thinkers()
        self.metrics = Metrics(clock, [rules.game.name for rules in games])
        self.faults = FaultLog(settings, clock, self.metrics)
        self.halts = Halts(settings, games, store, self.tasks, self.faults)
        self.processes = Processes(games, store, settings.version_grace_seconds)
        self.bans = Bans(store, ids)
        self.limits = Limits(settings, clock)
        self.pacer = Pacer(clock, self.limits.work)
