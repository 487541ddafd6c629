"""Which versions of which games the living processes on this store have."""

import logging
from collections.abc import Collection
from math import inf

import msgspec
from msgspec import Struct

from kibitz_server.games.catalogue import Catalogue
from kibitz_server.games.rules import Rules
from kibitz_server.stores.store import Store

log = logging.getLogger("kibitz")

TABLE = "processes"
BEAT_SECONDS = 1.0
SILENT_BEATS = 6
"""A process is dead once its row has stood still for this many beats of another. Beats stop while the store is away, so
an outage or a jump of its clock makes nobody look dead."""


class Process(Struct):
    games: dict[str, dict[int, str]]
    """The fingerprint of each version."""
    started_at: int = 0
    beats: int = 0
    stopping: bool = False

    def differs_on(self, rules: Rules) -> bool:
        """Whether it has that same version, with other code."""
        return self.games.get(rules.game.name, {}).get(rules.game.version, rules.code) != rules.code


async def all_on(store: Store) -> dict[str, Process]:
    return {row.key: msgspec.json.decode(row.value, type=Process) for row in await store.scan_all(TABLE)}


class Processes:
    """A process that has only the games that come with Kibitz writes no row, since every process has those."""

    def __init__(self, games: Catalogue, store: Store, grace_seconds: float) -> None:
        self._games, self._store, self._grace_beats = games, store, grace_seconds / BEAT_SECONDS
        self._beats_since_seen: dict[tuple[str, int], int] = {}
        """For each version that another process has had."""
        self._own = Process({})
        for rules in games.every_version:
            self._own.games.setdefault(rules.game.name, {})[rules.game.version] = rules.code
        self._others: dict[str, Process] = {}
        self._silences: dict[str, int] = {}
        self._compared: set[str] = set()

    async def beat(self) -> None:
        before, self._others = self._others, await self._others_now()
        self._silences = {
            name: self._silences.get(name, 0) + 1 for name, other in self._others.items() if before.get(name) == other
        }
        self._beats_since_seen = {version: beats + 1 for version, beats in self._beats_since_seen.items()}
        for other in self._others.values():
            self._beats_since_seen |= {(game, each): 0 for game, versions in other.games.items() for each in versions}
        # Only a row that has been seen to move is surely of a living process.
        moved = (self._others.keys() & before.keys()) - self._silences.keys()
        for name in sorted(moved - self._compared):
            self._compare(self._others[name])
        self._compared = (self._compared | moved) & self._others.keys()
        await self._write()
        for name, silence in self._silences.items():
            if silence >= SILENT_BEATS:
                await self._store.remove(TABLE, name)

    async def say_stopping(self) -> None:
        self._own.stopping = True
        await self._write()

    async def leave(self) -> None:
        if self._own.beats:
            await self._store.remove(TABLE, self._store.process)

    async def any_has(self, game: str, versions: Collection[int]) -> bool:
        """Whether another process has one of these versions, or had one so lately that it may only be restarting."""
        if any(self._beats_since_seen.get((game, version), inf) < self._grace_beats for version in versions):
            return True
        others = (await self._others_now()).values()
        return any(version in other.games.get(game, ()) for other in others for version in versions)

    async def with_other_code(self, rules: Rules) -> list[Process]:
        return [each for each in (await self._others_now()).values() if each.differs_on(rules)]

    async def with_earlier_code(self, rules: Rules) -> list[Process]:
        """Those with other code that began before this one."""
        began = self._own.started_at or self._store.now()
        return [each for each in await self.with_other_code(rules) if each.started_at < began]

    def may_differ_on(self, rules: Rules) -> bool:
        """As of the last beat, with no round trip."""
        return not self._own.beats or any(other.differs_on(rules) for other in self._others.values())

    async def _others_now(self) -> dict[str, Process]:
        return {name: other for name, other in (await all_on(self._store)).items() if name != self._store.process}

    def _compare(self, other: Process) -> None:
        for rules in self._games.every_version:
            if other.differs_on(rules):
                log.warning(
                    "Another process has other code for the game %s, version %s. If they play differently, people will "
                    "see different boards until one has stopped. Unless this is a fix, raise the game's `version`.",
                    rules.game.name,
                    rules.game.version,
                )

    async def _write(self) -> None:
        if self._games.brought:
            self._own.started_at, self._own.beats = self._own.started_at or self._store.now(), self._own.beats + 1
            row = msgspec.json.encode(self._own).decode()
            await self._store.put(TABLE, self._store.process, row, even_if_full=True)
