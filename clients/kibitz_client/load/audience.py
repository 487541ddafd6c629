"""Spectators. Each has its own socket and follows its own messages, and those who agree share the work."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf
from weakref import WeakValueDictionary

import orjson

from kibitz_client.load.fingerprint import Fingerprint
from kibitz_client.load.link import Link, Site
from kibitz_client.load.samples import now
from kibitz_protocol import PROTOCOL, BoardView, RoomView
from kibitz_protocol.views import Json

REMEMBERED = 64


@dataclass(eq=False)
class State:
    """A view that never changes."""

    view: RoomView

    def after(self, message: Json) -> "State":
        old = self.view
        view = RoomView(old.seq, {**old.room, "seats": dict(old.room.get("seats", {}))}, dict(old.boards))
        for name in old.boards.keys() & message.get("boards", {}).keys():
            board = old.boards[name]
            view.boards[name] = BoardView(dict(board.fields), dict(board.cells), board.log)
        view.apply(message)
        return State(view)

    @cached_property
    def fingerprints(self) -> list[tuple[str, int]]:
        """Of the boards that a replay will show as they are. It shows a race without the masks."""
        if self.view.room.get("mode") == "race" and self.view.room.get("phase") != "finished":
            return []
        return [(name, Fingerprint(board.cells.values()).of(board)) for name, board in self.view.boards.items()]

    @cached_property
    def last_poll(self) -> int | None:
        return int(outcome["poll"]) if (outcome := self.view.room.get("last_poll")) else None


NOTHING = State(RoomView())


class Audience:
    """One worker's spectators in one room.

    The same bytes on the same state give the same next state, so that is worked out once for a crowd.
    """

    def __init__(self, size: int) -> None:
        self.read = lru_cache(min(size, REMEMBERED))(self._read)
        self._by_seq: WeakValueDictionary[int, State] = WeakValueDictionary()
        self.voters_counted: dict[int, int] = {}
        """By poll, as the server said."""
        self._poll_ends_ms: dict[int, int] = {}
        self._server_ahead_s = -inf
        self.lines: set[str] = set()
        """The id of each line that any of them has heard."""
        self.lines_by_player: Counter[str | None] = Counter()

    def end_of_poll(self, poll: int) -> float | None:
        """By this machine's clock."""
        ends_ms = self._poll_ends_ms.get(poll)
        return None if ends_ms is None else ends_ms / 1000 - self._server_ahead_s

    def _read(self, state: State, payload: bytes) -> tuple[Json, State]:
        message = orjson.loads(payload)
        if "now" in message:  # The message that came quickest tells the difference between the clocks best.
            self._server_ahead_s = max(self._server_ahead_s, message["now"] / 1000 - now())
        match message["type"]:
            case "snapshot" | "diff":
                state = self._known(state.after(message))
                if state.last_poll is not None:
                    self.voters_counted[state.last_poll] = state.view.room["last_poll"]["voters"]
            case "poll" if (ends_ms := message["ends_at"]) is not None:
                # A process may hear late of an earlier vote, from which the clock really runs.
                self._poll_ends_ms[message["poll"]] = min(ends_ms, self._poll_ends_ms.get(message["poll"], ends_ms))
            case "chat":
                new = [line for line in message["lines"] if line["id"] not in self.lines]
                self.lines.update(line["id"] for line in new)
                self.lines_by_player.update(line.get("player") for line in new)
        return message, state

    def _known(self, state: State) -> State:
        """Spectators who joined at different times come together here."""
        known = self._by_seq.get(state.view.seq)
        if known is None or known.view != state.view:
            known = self._by_seq[state.view.seq] = state
        return known


class Spectator(Link):
    def __init__(self, site: Site, address: int, connects_at: float, audience: Audience, key: str = "") -> None:
        super().__init__(site, address, connects_at)
        self._audience, self._key = audience, key
        self._state = NOTHING
        self._waits_for_moves = False
        self._schedule = site.recorder.schedule
        self.bytes = self.chat_bytes = self.analyses = 0
        """What it got during play."""
        self.lines_heard = 0
        self.had_backlog = False
        """It was sent the latest lines all together, so it need not have heard every one."""

    @property
    def view(self) -> RoomView:
        return self._state.view

    @property
    def done(self) -> bool:
        """Whether it knows what became of all that it sent."""
        return True

    def _hello(self) -> bytes:
        asks = {"player_key": self._key, "analysis": self.site.group.analysis}
        return orjson.dumps({"type": "hello", "protocol": PROTOCOL, **{name: on for name, on in asks.items() if on}})

    def _on_lost(self, *, by_choice: bool) -> None:
        super()._on_lost(by_choice=by_choice)
        if by_choice:
            self._waits_for_moves = False  # What it misses now is not the server's delay.

    def _on_message(self, payload: bytes) -> None:
        time, before = now(), self._state
        message, self._state = self._audience.read(before, payload)
        size = len(payload) if self._schedule.plays_at <= time < self._schedule.ends_at else 0
        self.bytes += size
        match message["type"]:
            case "diff":
                self._on_change(before, time)
            case "tick":
                self._on_tick(time)
            case "chat":
                self.chat_bytes += size
                self.lines_heard += len(message["lines"])
                self.had_backlog = self.had_backlog or bool(message.get("whole"))
            case "reactions":
                self.chat_bytes += size
            case "analysis":
                self.analyses += bool(size)
            case "poll":
                self._on_poll(message, time)
            case "error":
                self._on_refusal(message["code"], message.get("refuses"))
            case "snapshot":
                self._on_change(before, time)
                self._on_snapshot(time)
                self._waits_for_moves = True
                # A snapshot mends any fault, so note what it replaces.
                for board in before.fingerprints:
                    self.site.ledger.sightings[before.view.room["round"]][board] += 1

    def _on_change(self, before: State, time: float) -> None:
        site, after = self.site, self._state
        if not self._waits_for_moves or after.view.seq <= before.view.seq:
            return
        site.recorder.batch.arrivals[site.room, before.view.seq, after.view.seq].append(time)
        has_winner = after.last_poll != before.last_poll
        if has_winner and after.last_poll is not None and (ended := self._audience.end_of_poll(after.last_poll)):
            site.recorder.time(site.group_index, "poll_to_viewer", ended, time)

    def _on_poll(self, poll: Json, time: float) -> None:
        pass

    def _on_refusal(self, code: str, refuses: str | None) -> None:
        self._error(code)
