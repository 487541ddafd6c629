"""One server's connection to the database: a store backend that takes time, and that faults can break."""

import asyncio
from collections.abc import Hashable
from typing import Any, Literal

from kibitz_server.stores.backend import Entry, Listener, Names, Op
from kibitz_server.stores.errors import StoreError, StoreUnavailable
from simulator.database import Database
from simulator.loops import Loop
from simulator.world import World

HintFault = Literal["hint lost", "hint late"]


class StoreLink:
    description = "the simulated store"

    def __init__(self, world: World, database: Database, loop: Loop, name: str, latency: float) -> None:
        self._world, self._database, self.loop, self._name, self._latency = world, database, loop, name, latency
        self._listeners: dict[str, Listener] = {}
        self._subscribed: set[str] = set()
        self.cut_until = 0.0
        self.loses_next_append = False
        """The store will run the batch, and its answer will be lost. So the server sends it again."""
        self.loses_next_answer = False
        self.late_pool_reads = 0
        self.next_hint: HintFault | None = None

    async def start(self) -> None:
        self._database.subscribers[self] = None

    async def close(self) -> None:
        del self._database.subscribers[self]
        self._listeners.clear()

    async def warnings(self) -> list[str]:
        return []

    def lane(self, name: str) -> Hashable:
        return None

    async def run(self, ops: list[Op], now: int, *, even_if_full: bool) -> list[Any]:
        answer: asyncio.Future[list[Any]] = self.loop.create_future()
        if self.loop.alive:
            # On the world's loop, because what a server has sent arrives even if it dies.
            delay = self._world.latency(self._latency)
            self._world.loop.call_later(delay, self._arrive, ops, now, even_if_full, answer)
        return await answer

    async def claim_due(self, limit: int, now: int) -> list[str]:
        [rooms] = await self.run([("claim_due", "", limit)], now, even_if_full=True)
        return list(rooms)

    async def names(self) -> Names:
        [names] = await self.run([("names", "")], 0, even_if_full=True)
        return Names(*names)

    def listen(self, room: str, listener: Listener) -> None:
        self._listeners[room] = listener
        self.loop.call_later(self._world.latency(self._latency), self._subscribe, room)

    def stop_listening(self, room: str) -> None:
        self._listeners.pop(room, None)
        self._subscribed.discard(room)

    def resubscribe(self) -> None:
        """No hint arrives until the connection is back."""
        self._subscribed.clear()
        back_at = max(self._world.now, self.cut_until) + self._world.random.uniform(0.01, 1.5)
        for room in self._listeners:
            self.loop.call_at(back_at, self._subscribe, room)

    def hint(self, room: str, news: Entry | str | None) -> None:
        if room not in self._subscribed:
            return
        fault, self.next_hint = self.next_hint, None
        if fault:
            self._world.count_fault(fault, self._name)
        if fault != "hint lost":
            delay = self._world.random.uniform(0.05, 3) if fault else self._world.latency(self._latency)
            self.loop.call_later(delay, self._hear, room, news)

    def _subscribe(self, room: str) -> None:
        if listener := self._listeners.get(room):
            self._subscribed.add(room)
            listener.on_listening()

    def _hear(self, room: str, news: Entry | str | None) -> None:
        if listener := self._listeners.get(room):
            if isinstance(news, str):
                listener.on_signal(news)
            else:
                listener.on_presence() if news is None else listener.on_entry(news)

    def _arrive(self, ops: list[Op], now: int, even_if_full: bool, answer: asyncio.Future[Any]) -> None:
        outcome: Any = StoreUnavailable("No answer came.")
        if self._world.now >= self.cut_until:
            self._world.note(f"{self._name}: {', '.join(f'{op[0]} {op[1]}' for op in ops)}")
            try:
                reply = self._database.run(ops, now, self.loop, even_if_full=even_if_full)
                outcome = outcome if self._loses_answer(ops) else reply
            except StoreError as error:
                outcome = error.with_traceback(None)
        self.loop.call_later(self._world.latency(self._latency) + self._lateness(ops), _answer, answer, outcome)

    def _lateness(self, ops: list[Op]) -> float:
        """Long enough for another server to claim the tickets that this one has just read."""
        if self.late_pool_reads and any(op[0] == "scan" and op[1].startswith("pool:") for op in ops):
            self.late_pool_reads -= 1
            self._world.count_fault("pool read late", self._name)
            return 0.6
        return 0

    def _loses_answer(self, ops: list[Op]) -> bool:
        if self.loses_next_append and ops[0][0] == "append":
            self.loses_next_append = False
            self._world.count_fault("batch stored twice", self._name)
            return True
        if self.loses_next_answer:
            self.loses_next_answer = False
            self._world.count_fault("answer lost", self._name)
            # For so long, at times, that the server gives up and never learns what became of the batch.
            self.cut_until = self._world.now + self._world.random.choice((0, 0.3, 2))
            return True
        return False


def _answer(answer: asyncio.Future[Any], outcome: Any) -> None:
    if not answer.done():
        answer.set_exception(outcome) if isinstance(outcome, StoreError) else answer.set_result(outcome)
