"""People who come alone and ask for a match. They cancel, fail to come, walk out, and play two matches at once."""

import asyncio
from typing import Any

from kibitz_protocol.views import Json
from kibitz_server.players.pools import LAPSE_MS
from simulator.database import Database
from simulator.fleet import Fleet
from simulator.ledger import Ledger
from simulator.network import PATIENCE_SECONDS, Reply
from simulator.people import Player
from simulator.world import World

BEAT_SECONDS = 2
STRAY_SECONDS = 20
"""For how long a paused server may still take a request that timed out. Its ticket then cancels a later one."""
TERMS: list[Json] = [
    {"game": "marks", "mode": "race"},
    {"game": "marks", "mode": "race", "seats": 3},
    {"game": "marks", "mode": "versus"},
    {"game": "table", "mode": "versus"},
]


class Stranger:
    def __init__(self, world: World, fleet: Fleet, ledger: Ledger, database: Database, name: str, terms: Json) -> None:
        self._world, self._fleet, self._ledger, self._database = world, fleet, ledger, database
        self.name, self.terms = name, terms
        self.id = self._key = ""
        self.told: dict[str, list[str]] = {}
        """By ticket: each room that it was said to have."""
        self.cancelled: set[str] = set()
        self.dropped: list[str] = []
        """The tickets that were unknown before they could have lapsed."""
        self.is_waiting, self.wants_more = False, True
        self._may_be_replaced_until = 0.0
        self._tasks: dict[asyncio.Task[None], None] = {}
        self._spawn(self._live())

    def go_home(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _spawn(self, work: Any) -> "asyncio.Task[None]":
        self._tasks[task := self._world.spawn(work)] = None
        task.add_done_callback(self._tasks.pop)
        return task

    async def _ask(self, method: str, path: str, body: Json | None = None) -> Reply:
        """Until the answer is a final one."""
        began = self._world.now
        while (reply := await self._fleet.request(self.name, method, path, body, key=self._key)).status in (0, 503):
            if (path, reply.status) == ("/api/tickets", 0) and self._world.now - began >= PATIENCE_SECONDS:
                self._may_be_replaced_until = self._world.now + STRAY_SECONDS
            began = self._world.now
            await self._world.sleep(0.05, 0.3)
        return reply

    async def _live(self) -> None:
        while self.wants_more:
            if not self._key:
                made = (await self._ask("POST", "/api/players", {})).json
                self.id, self._key = made["player"], made["key"]
            bots = {"bots_after_ms": 500} if self.terms["game"] == "table" and self._world.chance(0.2) else {}
            asked_at, reply = self._world.now, await self._ask("POST", "/api/tickets", self.terms | bots)
            if reply.status == 201:
                await self._follow(reply.json["ticket"], asked_at)
            else:
                self._blame(f"asked for a match and got {reply}")
                self._key = ""
            # On the same beat as the others, so that several servers try to claim the same tickets.
            await asyncio.sleep(BEAT_SECONDS - self._world.now % BEAT_SECONDS)

    async def _follow(self, ticket: str, renewed_at: float) -> None:
        path, chance, rooms = f"/api/tickets/{ticket}", self._world.chance, self.told.setdefault(ticket, [])
        if chance(0.1) and (await self._ask("DELETE", path)).status != 409:
            self.cancelled.add(ticket)
            return
        while True:
            self.is_waiting, asked_at = True, self._world.now
            reply, self.is_waiting = await self._ask("GET", path), False
            if reply.status != 200:
                if self._may_be_replaced_until < self._world.now < renewed_at + LAPSE_MS / 1000:
                    self.dropped.append(ticket)
                return
            renewed_at = asked_at
            if reply.json["state"] == "matched":
                rooms.append(reply.json["room"])
                if chance(0.05) or not await self._turn_up(rooms[-1]):
                    return

    async def _turn_up(self, room: str) -> bool:
        """True if the match was called off for the lack of someone else."""
        if (reply := await self._ask("POST", f"/api/rooms/{room}/seats", {})).status != 201:
            self._blame(f"got no seat in {room}: {reply}")
            return False
        seat, token = reply.json["seat"], reply.json["token"]
        player = Player(self._world, self._fleet, self._ledger, f"{self.name} (seat {seat})", room, seat, token)
        playing = self._spawn(self._play(player))
        while player.view.room.get("phase", "waiting") == "waiting" and not playing.done():
            await asyncio.sleep(0.1)
        if player.view.room.get("ended_by") == "no_show":
            return seat not in player.view.room["absent"]
        if self._world.chance(0.7):
            await asyncio.wait([playing])
        return False

    async def _play(self, player: Player) -> None:
        try:
            while not player.told_to_stop and (phase := player.view.room.get("phase")) != "finished":
                if phase and self._world.chance(0.02):
                    player.move({"kind": "room.leave"})
                elif phase == "playing" and self._world.chance(0.02):
                    return
                elif phase == "playing" and not player.unanswered:
                    player.mark()
                await self._world.sleep(0.1, 0.4)
        finally:
            player.leave()

    def _blame(self, what: str) -> None:
        if not self._database.timeline:  # A store that loses its tail can lose anything.
            self._world.fail(f"{self.name} {what}.")
