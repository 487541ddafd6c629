"""Reads what the servers log. An error that they did not expect fails the run."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from kibitz_server.replicas.rerun import NO_RULES
from simulator.fleet import Fleet
from simulator.server import SiteIsDown
from simulator.world import World, describe

OUT_OF_TIME = ("ran for over", "keeps halting")
SILENCING_FAULTS = ("server paused", "store out of reach", "tail lost")
SILENCE_SECONDS = 10


class ServerLog:
    def __init__(self, world: World, fleet: Fleet) -> None:
        self._world, self._fleet = world, fleet
        self.rooms_without_rules: set[str] = set()
        """Each had a round whose version no server had, which then keeps only what was sealed."""

    @contextmanager
    def reading(self) -> Iterator[None]:
        logging.getLogger("kibitz").addFilter(self._on_record)
        try:
            yield
        finally:
            logging.getLogger("kibitz").removeFilter(self._on_record)

    def _on_record(self, record: logging.LogRecord) -> bool:
        error, text = record.exc_info[1] if record.exc_info else None, record.getMessage()
        if not getattr(asyncio.get_running_loop(), "alive", True):
            return False
        if record.msg == NO_RULES:
            assert isinstance(record.args, tuple)
            self._on_giving_up(*map(str, record.args))
        elif any(words in text for words in OUT_OF_TIME) and self._world.faults["game out of time"]:
            self._world.note(text.partition("\n")[0])
        elif record.levelno >= logging.ERROR and not isinstance(error, SiteIsDown):
            self._world.fail(f"A server logged: {text}\n{describe(error) if error else ''}")
        return False

    def _on_giving_up(self, game: str, versions: str, room: str) -> None:
        world = self._world
        world.note(f"A server plays {room} without version {versions}")
        self.rooms_without_rules.add(room)
        if any(world.now - world.last_fault_at.get(kind, -inf) < SILENCE_SECONDS for kind in SILENCING_FAULTS):
            return
        for server in self._fleet.servers:
            has_it = any(each.name == game and str(each.version) in versions for each in server.release)
            if has_it and server.apps and world.now - server.started_at > 3:
                world.fail(f"{room} was played without version {versions}, which {server.name} has.")
