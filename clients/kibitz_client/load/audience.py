"""Spectators. Each has its own socket and follows its own messages, and those who agree share the work."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

import orjson

from kibitz_client.load.fingerprint import Fingerprint
from kibitz_client.load.link import Link, Site
from kibitz_client.load.samples import now
from kibitz_protocol import PROTOCOL, BoardView, RoomView
from kibitz_protocol.views import Json

HELLO = orjson.dumps({"type": "hello", "protocol": PROTOCOL})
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


NOTHING = State(RoomView())


class Audience:
    """The same bytes on the same state give the same next state, so that is worked out once for a crowd."""

    def __init__(self, size: int) -> None:
        self.read = lru_cache(min(size, REMEMBERED))(self._read)
        self._by_seq: WeakValueDictionary[int, State] = WeakValueDictionary()

    def _read(self, state: State, payload: bytes) -> tuple[str, State]:
        message = orjson.loads(payload)
        if message["type"] not in ("snapshot", "diff"):
            return message["type"], state
        state = state.after(message)
        # Spectators who joined at different times come together here.
        known = self._by_seq.get(state.view.seq)
        if known is None or known.view != state.view:
            known = self._by_seq[state.view.seq] = state
        return message["type"], known


class Spectator(Link):
    def __init__(self, site: Site, address: int, connects_at: float, audience: Audience) -> None:
        super().__init__(site, address, connects_at)
        self._audience = audience
        self._state = NOTHING
        self._waits_for_moves = False

    @property
    def view(self) -> RoomView:
        return self._state.view

    def _hello(self) -> bytes:
        return HELLO

    def _on_lost(self, *, by_choice: bool) -> None:
        super()._on_lost(by_choice=by_choice)
        if by_choice:
            self._waits_for_moves = False  # What it misses now is not the server's delay.

    def _on_message(self, payload: bytes) -> None:
        time, before = now(), self._state
        kind, self._state = self._audience.read(before, payload)
        if kind == "tick":
            self._on_tick(time)
        elif self._waits_for_moves and self._state.view.seq > before.view.seq:
            self.site.recorder.batch.arrivals[self.site.room, before.view.seq, self._state.view.seq].append(time)
        if kind == "snapshot":
            self._on_snapshot(time)
            self._waits_for_moves = True
            # A snapshot mends any fault, so note what it replaces.
            for board in before.fingerprints:
                self.site.ledger.sightings[before.view.room["round"]][board] += 1
