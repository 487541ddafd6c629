"""A socket that holds a seat: it sends moves to the journal in order, and answers each once."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from typing import Any

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.messages import Move
from kibitz_protocol.views import Json
from kibitz_server.access.limits import CELLS_PER_MESSAGE
from kibitz_server.audience.frames import frame
from kibitz_server.replicas.replica import WHY_EVICTED, LiveRoom
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.commands import Manage, Play
from kibitz_server.services import moves as checks
from kibitz_server.sockets.link import Link
from kibitz_server.sockets.session import Session
from kibitz_server.stores.errors import StoreError, StoreFull

MOST_UNANSWERED = 64


class Player(Session):
    __slots__ = ("_all_answered", "_highest_id", "_unanswered")

    seat: str

    def __init__(self, live: LiveRoom, link: Link, address: str, seat: str, key: str) -> None:
        super().__init__(live, link, address, seat, key)
        self._highest_id = 0
        self._unanswered: dict[int, Json | None] = {}
        """By move id: what its ack tells the mover, beyond what the game does."""
        self._all_answered: asyncio.Future[None] | None = None

    def on_open(self) -> None:
        seat = self.live.room.seats.by_id.get(self.seat)
        if seat is None or not seat.holder:
            self.close(Close.FORBIDDEN, WHY_EVICTED[Close.FORBIDDEN])
        elif seat.holder != self.key:
            self.close(Close.SEAT_TAKEN, WHY_EVICTED[Close.SEAT_TAKEN])
        else:
            self.live.waiting[self.key] = self._on_answer
            super().on_open()

    def on_closed(self) -> None:
        self.live.waiting.pop(self.key, None)
        for move_id in list(self._unanswered):
            self._forget(move_id)
        super().on_closed()

    def on_move(self, move: Move) -> None:
        if move.id <= self._highest_id:
            self._before_next_message(move, self._answer_repeat(move))
            return
        self._highest_id = move.id
        if move.id <= self.live.journal.room.seats.by_id[self.seat].last_move:
            self._ack(move.id, duplicate=True)
        elif (play := checks.quick_play(self, move)) is None:
            self._before_next_message(move, self._prepare_and_submit(move))
        else:
            self._submit(play)
            if len(self._unanswered) >= MOST_UNANSWERED:
                self._before_next_message(move, self._wait_for_answers())

    def spend(self, move_id: int) -> None:
        self._highest_id = max(self._highest_id, move_id)

    def _submit(self, command: Play | Manage, private: Json | None = None) -> None:
        self.live.submit(command, partial(self._on_stored, command.id))
        self._unanswered[command.id] = private

    def _on_answer(self, answer: Answer) -> None:
        if answer.move not in self._unanswered:
            return  # The store took the entry twice.
        private = self._forget(answer.move) or answer.private
        if answer.refusal is not None:
            self.refuse(answer.move, answer.refusal)
            return
        if self.bucket is not None:
            self.bucket.charge(answer.cells // CELLS_PER_MESSAGE)
        self.live.context.metrics.moves += 1
        self._ack(answer.move, duplicate=answer.duplicate, private=private)

    def _on_stored(self, move_id: int, error: StoreError | None) -> None:
        if move_id not in self._unanswered:
            return
        if isinstance(error, StoreFull):
            self._forget(move_id)
            self.refuse(move_id, error.as_refusal())
        else:
            self.close(Close.TRY_LATER, "The store did not say whether a move was kept. Reconnect to find out.")

    def _ack(self, move_id: int, *, duplicate: bool, private: Json | None = None) -> None:
        ack: Json = {"type": "ack", "id": move_id, "seq": self.live.journal.room.state.seq}
        if duplicate:
            ack["duplicate"] = True
        elif private:
            ack["private"] = private
        self.live.audience.update(self, frame(ack))

    def _forget(self, move_id: int) -> Json | None:
        private = self._unanswered.pop(move_id)
        if self._all_answered is not None and not self._unanswered:
            waiting, self._all_answered = self._all_answered, None
            if not waiting.done():
                waiting.set_result(None)
        return private

    async def _wait_for_answers(self) -> None:
        if self._unanswered:
            self._all_answered = asyncio.get_running_loop().create_future()
            await self._all_answered

    async def _answer_repeat(self, move: Move) -> None:
        await self._wait_for_answers()
        self._ack(move.id, duplicate=True)

    async def _prepare_and_submit(self, move: Move) -> None:
        command, private = await checks.prepared(self, move)
        if self.key not in self.live.waiting:
            return
        self._submit(command, private)
        # The moves behind a room's action are checked against the room that it leaves.
        if isinstance(command, Manage) or len(self._unanswered) >= MOST_UNANSWERED:
            await self._wait_for_answers()

    def _before_next_message(self, move: Move, work: Coroutine[Any, Any, None]) -> None:
        async def hold_while_working() -> None:
            try:
                await work
            except Refusal as refusal:
                self.refuse(move.id, refusal)
            except StoreError as error:
                self.refuse(move.id, error.as_refusal())
            finally:
                self.link.release()

        self.link.hold()
        self.live.context.tasks.spawn(hold_while_working())
