"""A seat that moves on a fixed schedule.

A move depends on the board that the one before left, so a player has one in flight. Moves that fall due meanwhile go
out as soon as they can, and are timed from when they were due: a stall shows in every move that it held up.
"""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import orjson

from kibitz_client.bots import STRATEGIES
from kibitz_client.bots.any_game import Bot
from kibitz_client.client import Seat
from kibitz_client.load.fingerprint import Fingerprint
from kibitz_client.load.ledger import Move
from kibitz_client.load.link import Link, Site
from kibitz_client.load.samples import REFUSED_AS, Gap, now, sleep_until
from kibitz_client.load.script import load_script
from kibitz_client.session import Session
from kibitz_client.turns import board_name, can_move
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json

CATCH_UP_S = 1.0
LISTED_GAP_MS = 250
NOT_PLAY = ("unavailable", "rate_limited", "internal")


class Flight(NamedTuple):
    move: Json
    planned: float | None
    """None for a move that is not part of the load."""
    sent: float
    in_sight: object


class Player(Link):
    def __init__(self, site: Site, address: int, connects_at: float, seat: Seat) -> None:
        super().__init__(site, address, connects_at)
        group = site.group
        self.seat = seat.seat
        self.flight: Flight | None = None
        self.acked: list[int] = []
        self._session = Session(seat.token)
        self._choose = load_script(group.script) if group.script else Bot(site.random)
        self._always_changes = not group.script and group.game in STRATEGIES and group.mode in ("solo", "race")
        self._fingerprint = Fingerprint()
        self._due = site.recorder.schedule.plays_at + site.random.random() / group.rate
        self._ready = asyncio.Event()
        self._waiting: tuple[float, str] | None = None
        self._played_at = 0.0
        self._url_when_synced = self.url
        site.ledger.has_players = True

    @property
    def view(self) -> RoomView:
        return self._session.view

    @property
    def done(self) -> bool:
        ends_at = self.site.recorder.schedule.ends_at
        return self.stopped or (not self.flight and (self._due >= ends_at or now() > ends_at + CATCH_UP_S))

    async def play(self) -> None:
        while True:
            await sleep_until(self._due)
            await self.ready()
            if self.done:
                return
            planned = min(self._due, now())
            self._due += 1 / self.site.group.rate
            if action := self._next_action():
                self._count("sent")
                self.send(action, planned)
            else:
                self._count("idle")
                await asyncio.sleep(0)  # A backlog of these must not hold up the other clients.

    async def ready(self) -> None:
        """Waits for a connection with no move in flight, and tries the next address if an answer is overdue."""
        while self.flight or not self.connected:
            self._ready.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(self.site.scenario.timeout):
                    await self._ready.wait()
                continue
            if self.connected:
                self.drop("timeout")

    def send(self, action: Json, planned: float | None) -> None:
        self.flight = Flight(self._session.move(action), planned, now(), self._in_sight())
        if planned is not None:
            self._wait_from(planned)
        self._write(self.flight.move)

    def give_up(self) -> None:
        """Times what is still waiting up to now, so that a stall at the end is not left out."""
        recorder, time = self.site.recorder, now()
        if self.flight and self.flight.planned is not None:
            self._count("unanswered")
            recorder.time(self.site.group_index, "move_to_ack", self.flight.planned, time)
            self._note_move(self.flight, acked=False)
            self.flight = self.flight._replace(planned=None)
        while self._due < recorder.schedule.ends_at:
            self._count("unsent")
            recorder.time(self.site.group_index, "move_to_ack", self._due, time)
            self._wait_from(self._due)
            self._due += 1 / self.site.group.rate
        self._end_gap(time)

    def _next_action(self) -> Json | None:
        room = self.view.room
        if can_move(self.view, self.seat):
            return self._choose(self.view, self.seat)
        if self.seat == room["host"] and room["phase"] == "waiting":
            return {"kind": "room.start", "countdown_ms": 0}
        if self.seat == room["host"] and room["phase"] == "finished":
            return {"kind": "room.restart", "options": self.site.group.options}
        return None

    def _hello(self) -> bytes:
        self._session.disconnected()
        return orjson.dumps(self._session.hello())

    def _write(self, move: Json) -> None:
        if self._wire:
            self._wire.send(orjson.dumps(move))

    def _on_message(self, payload: bytes) -> None:
        time, message = now(), orjson.loads(payload)
        reaction = self._session.receive(message)
        match message["type"]:
            case "diff":
                own = message.get("boards", {}).get(board_name(self.view, self.seat)) or {}
                self._fingerprint.follow(own.get("cells", ()))
            case "tick":
                self._on_tick(time)
            case "snapshot":
                self._take_snapshot(message, time)
            case "ack" if not (reaction.answers or message.get("duplicate")) and message["id"] in self.acked:
                problem = f"move {message['id']} of seat {self.seat} was acknowledged as new twice"
                self.site.ledger.findings.fail("moves_twice", 1, problem)
            case "error":
                self._error(message["code"])
        for move in reaction.send:
            self._write(move)
        for answer in reaction.answers:
            self._take_answer(answer, time)

    def _take_snapshot(self, snapshot: Json, time: float) -> None:
        self._fingerprint = Fingerprint(self._session.board.cells.values())
        last_move, lost = snapshot["you"]["last_move"], set()
        while self.acked and self.acked[-1] > last_move:
            lost.add((self.seat, self.acked.pop()))
        self.site.ledger.lose(lost, f"a later snapshot had `last_move` {last_move}")
        if not self.connected:
            self._url_when_synced = self.url
            self._ready.set()
        self._on_snapshot(time)

    def _take_answer(self, answer: Json, time: float) -> None:
        flight, self.flight = self.flight, None
        self._ready.set()
        if flight is None or flight.planned is None:
            return
        site = self.site
        site.recorder.time(site.group_index, "move_to_ack", flight.planned, time)
        site.recorder.time(site.group_index, "send_to_ack", flight.sent, time)
        if answer.get("code") not in NOT_PLAY:
            self._end_gap(time)
        if answer["type"] == "error":
            self._count("refused")
            self._count(REFUSED_AS + answer["code"])
            return
        acked = not answer.get("duplicate")
        self._count("acked" if acked else "settled")
        self._note_move(flight, acked=acked)
        if acked:
            self.acked.append(answer["id"])
            if self.view.seq >= answer["seq"] and self._in_sight() != flight.in_sight:
                site.recorder.batch.moves.append((site.room, answer["seq"], flight.planned))

    def _note_move(self, flight: Flight, *, acked: bool) -> None:
        move = flight.move
        if "." in str(move["action"].get("kind")):
            return
        on_screen = acked and self.view.room["round"] == move["round"]
        shown = self._fingerprint.of(self._session.board) if on_screen else None
        noted = Move(self.seat, move["id"], board_name(self.view, self.seat), shown, acked and self._always_changes)
        self.site.ledger.moves[move["round"]].append(noted)

    def _in_sight(self) -> object:
        """Changes only when a spectator's view does. Of a racer's board, only the standing is sure to be shown."""
        room, board = self.view.room, self._session.board
        shown = (board.status, board.fields.get("rank_text")) if room["mode"] == "race" else self._fingerprint.of(board)
        return room["round"], room["phase"], shown

    def _wait_from(self, planned: float) -> None:
        self._waiting = self._waiting or (max(planned, self._played_at), self._url_when_synced)

    def _end_gap(self, time: float) -> None:
        if self._waiting:
            (since, url), findings = self._waiting, self.site.ledger.findings
            gap = Gap(since, (time - since) * 1000, url)
            findings.longest_gap_ms = max(findings.longest_gap_ms, gap.ms)
            if gap.ms >= LISTED_GAP_MS:
                findings.gaps.append(gap)
        self._waiting, self._played_at = None, time

    def _count(self, name: str) -> None:
        self.site.recorder.count(self.site.group_index, name)
