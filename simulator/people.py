"""Spectators and players. They follow docs/reference/protocol.md, and reconnect to any server."""

import asyncio

import orjson

from kibitz_protocol import Close, RoomView
from kibitz_protocol.codes import reconnects
from kibitz_protocol.views import Json
from simulator.fleet import Fleet
from simulator.ledger import Ledger
from simulator.network import Socket
from simulator.server import Server
from simulator.world import World


class Spectator:
    seat: str | None = None

    def __init__(self, world: World, fleet: Fleet, ledger: Ledger, name: str, room: str) -> None:
        self._world, self._fleet, self._ledger, self.name, self.room = world, fleet, ledger, name, room
        self.view = RoomView()
        self.presence: Json = {}
        self.poll: Json = {}
        self.key: str | None = None
        self.socket: Socket | None = None
        """Only from its first snapshot until it closes."""
        self.next_server: Server | None = None
        self.told_to_stop: int | None = None
        self._out_seconds = self._in_round_since = 0.0
        self._connecting = world.spawn(self._stay_connected())

    def leave(self) -> None:
        self._connecting.cancel()
        del self._connecting  # Its frames would keep a dead server's rooms in memory.

    def take_part(self) -> None:
        """Each vote is for a mark of its own, so a board shows which poll each of its moves came from."""
        if self.socket and self.poll and self._world.chance(0.8):
            mark = self._ledger.new_mark(self.room, "1")
            self._ledger.polls[mark], action = self.poll["poll"], {"kind": "mark", "mark": mark}
            how = self._world.random.choice(({}, {}, {"illegal": True}, {"slow": True}))
            self.socket.send({"type": "vote", "poll": self.poll["poll"], "action": action | how})
        elif self.socket:
            self.socket.send({"type": "say", "text": "Hello"})

    def step_out(self, seconds: float) -> None:
        assert self.socket
        self._out_seconds = seconds
        self.socket.drop()

    def _hello(self) -> Json:
        return {"type": "hello", "protocol": 1, "player_key": self.key}

    def _on_message(self, message: Json, *, first: bool) -> None:
        if message["type"] == "presence":
            self.presence = message
        elif message["type"] == "poll":
            self.poll = message
        elif message["type"] == "chat":
            self._ledger.check_lines(self.name, self.seat, self.view, message["lines"], self._in_round_since)
        elif message["type"] in ("snapshot", "diff"):
            self.view.apply(message)
            if message["type"] == "snapshot":
                self._in_round_since = self._world.wall() * 1000
            self._ledger.check_view(self.name, self.seat, self.view)
        if first and message["type"] != "snapshot":
            self._world.fail(f"{self.name} got a {message['type']} before any snapshot.")
        if "invite" in (message.get("you") or {}) and self.seat != self.view.room["host"]:
            self._world.fail(f"{self.name} got the host's invite.")

    async def _stay_connected(self) -> None:
        while self.told_to_stop is None:
            server, self.next_server = self.next_server or self._fleet.pick(), None
            code = await self._visit(server) if server else Close.TRY_LATER
            self._world.note(f"{self.name}: is closed with {code}")
            if code == Close.FORBIDDEN and self.key and self._world.faults["tail lost"]:
                self.key = None  # The store may have lost their player, and they can watch without one.
            elif not reconnects(code):
                self.told_to_stop = code
            out, self._out_seconds = self._out_seconds, 0
            await self._world.sleep(out + 0.02, out + 0.5)

    async def _visit(self, server: Server) -> int:
        def on_text(text: str) -> None:
            self._world.note(f"{self.name}: gets {text}")
            first, self.socket = self.socket is None, socket
            self._on_message(orjson.loads(text), first=first)

        self._world.note(f"{self.name}: connects to {server.name}")
        socket = Socket(self._world, server, self.name, self.room, on_text)
        socket.send(self._hello())
        try:
            return await asyncio.shield(socket.closed)
        finally:
            self.socket, self.presence = None, {}
            socket.drop()


class Player(Spectator):
    seat: str

    def __init__(self, world: World, fleet: Fleet, ledger: Ledger, name: str, room: str, seat: str, token: str) -> None:
        super().__init__(world, fleet, ledger, name, room)
        self.seat, self.token = seat, token
        self.unanswered: dict[int, Json] = {}
        self._last_sent: Json | None = None
        self._last_id = self._attempts = 0

    def mark(self, **details: object) -> None:
        self.move({"kind": "mark", "mark": self._ledger.new_mark(self.room, self.seat), **details})

    def move(self, action: Json) -> None:
        """Call this only once the player has had a snapshot. While the link is down, the move waits."""
        self._last_id += 1
        move = {"type": "move", "id": self._last_id, "round": self.view.room["round"], "action": action}
        self.unanswered[self._last_id] = move
        self._send(move)

    def send_again(self) -> bool:
        """Repeats the latest move of this connection, answered or not. Returns whether there was one."""
        if self.socket is None or self._last_sent is None:
            return False
        self._send(self._last_sent)
        return True

    def _send(self, move: Json) -> None:
        if self.socket is not None:
            self._world.note(f"{self.name}: sends {move}")
            self._last_sent = move
            self.socket.send(move)

    def _hello(self) -> Json:
        self._attempts += 1
        self._last_sent = None
        client = {"id": self.name, "attempt": self._attempts, "resume": bool(self.view.room)}
        return {**super()._hello(), "token": self.token, "client": client}

    def _on_message(self, message: Json, *, first: bool) -> None:
        super()._on_message(message, first=first)
        if first:
            settled = message["you"]["last_move"]
            self._last_id = max(self._last_id, settled)
            self.unanswered = {number: move for number, move in self.unanswered.items() if number > settled}
            for move in self.unanswered.values():
                self._send(move)
        elif message["type"] in ("ack", "error") and message.get("id") in self.unanswered:
            action = self.unanswered.pop(message["id"])["action"]
            if "mark" in action:
                self._ledger.answered(action["mark"], message)
