"""A socket that holds a seat: it sends moves to the journal in order, and answers each once."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.messages import Move
from kibitz_protocol.views import Json
from kibitz_server.access.allowance import CELL_BYTES, ENTRY_BYTES
from kibitz_server.access.limits import CELLS_PER_MESSAGE
from kibitz_server.audience.frames import frame
from kibitz_server.audience.viewer import WHY_EVICTED
from kibitz_server.context import Context
from kibitz_server.replicas.outcome import Outcome, Refused
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.commands import Manage, Play
from kibitz_server.services.moves import LARGE_ACTION_BYTES, Mover, Moves
from kibitz_server.services.registry import OpenRoom
from kibitz_server.services.room_actions import RoomActions, is_room_action
from kibitz_server.sockets.link import Link
from kibitz_server.sockets.session import Session
from kibitz_server.stores.errors import StoreError, as_refusal

MOST_UNANSWERED = 64


class Player(Session):
    __slots__ = (
        "_all_answered",
        "_gone",
        "_highest_id",
        "_mover",
        "_moves",
        "_replica",
        "_room",
        "_room_actions",
        "_tasks",
        "_unanswered",
    )

    seat: str

    def __init__(
        self,
        context: Context,
        moves: Moves,
        room_actions: RoomActions,
        opened: OpenRoom,
        mover: Mover,
        link: Link,
        on_gone: Callable[[], None],
    ) -> None:
        super().__init__(context, opened, link, mover.bucket, context.limits.of(mover.address), on_gone)
        self.seat, self.sender, self.address = mover.seat, mover.sender, mover.address
        self._tasks, self._moves, self._mover = context.tasks, moves, mover
        self._replica, self._room, self._room_actions = opened.replica, opened.room, room_actions
        self._highest_id = self._unanswered = 0
        self._all_answered: asyncio.Future[None] | None = None
        self._gone = False

    @property
    def is_host(self) -> bool:
        return self.seat == self._room.host

    def on_open(self) -> None:
        """Entries may have been applied since the `Sit`, before the feed knew this socket and could evict it."""
        seat = self._room.seat(self.seat)
        if seat is None or not seat.holder:
            self.close(Close.FORBIDDEN, WHY_EVICTED[Close.FORBIDDEN])
        elif seat.holder != self.sender:
            self.close(Close.SEAT_TAKEN, WHY_EVICTED[Close.SEAT_TAKEN])
        else:
            super().on_open()

    def close(self, code: Close, reason: str) -> None:
        if code is Close.TRY_LATER:
            self._presence.expect_back(self.sender)
        super().close(code, reason)

    def on_closed(self) -> None:
        self._gone = True
        super().on_closed()

    def on_move(self, move: Move) -> None:
        if move.id <= self._highest_id:
            self._before_next_message(move, self._answer_repeat)
            return
        self._highest_id = move.id
        if move.id <= self._room.last_move_of(self.seat):
            self._ack(move.id, duplicate=True)
            return
        if self._allowance is not None:
            self._allowance.storage.spend(ENTRY_BYTES + len(move.action))
        if (play := self._moves.quick(self._replica, self._mover, move)) is None:
            self._before_next_message(move, self._prepare_and_submit)
        else:
            self._submit(play)
            if self._unanswered >= MOST_UNANSWERED:
                self._before_next_message(move, lambda _: self._wait_for_answers())

    def spend(self, move_id: int) -> None:
        self._highest_id = max(self._highest_id, move_id)

    def _submit(self, command: Play | Manage, private: Json | None = None) -> None:
        """`private` is what the ack tells the mover, where the game has nothing to."""
        self._replica.submit(command, partial(self._on_outcome, command.id, private), address=self.address)
        self._unanswered += 1

    def _on_outcome(self, move_id: int, private: Json | None, outcome: Outcome) -> None:
        self._unanswered -= 1
        if self._all_answered is not None and not self._unanswered and not self._all_answered.done():
            self._all_answered.set_result(None)
        if self._gone:
            return
        if isinstance(outcome, Answer):
            if self._bucket is not None and self._allowance is not None:
                # Only playing a move shows how many cells it changes, so the next move pays.
                self._bucket.charge(messages := outcome.cells // CELLS_PER_MESSAGE)
                self._allowance.messages.charge(messages)
                self._allowance.storage.charge(outcome.cells * CELL_BYTES)
            self._metrics.moves += 1
            self._ack(move_id, duplicate=outcome.duplicate, private=private or outcome.private)
        elif isinstance(outcome, Refused):
            self.refuse(move_id, as_refusal(outcome.error))
        else:
            self.close(Close.TRY_LATER, "The store did not say whether a move was kept. Reconnect to find out.")

    def _ack(self, move_id: int, *, duplicate: bool, private: Json | None = None) -> None:
        ack: Json = {"type": "ack", "id": move_id, "seq": self._room.seq}
        if duplicate:
            ack["duplicate"] = True
        elif private:
            ack["private"] = private
        if self.seat in self._room.seats.by_id:
            self.feed.update(self, frame(ack))
        else:
            self.write(frame(ack))  # It has left, so no view of the room is its own any more.

    async def _wait_for_answers(self) -> None:
        if self._unanswered:
            self._all_answered = asyncio.get_running_loop().create_future()
            await self._all_answered

    async def _answer_repeat(self, move: Move) -> None:
        await self._wait_for_answers()
        self._ack(move.id, duplicate=True)

    async def _prepare_and_submit(self, move: Move) -> None:
        if len(move.action) > LARGE_ACTION_BYTES:
            await self._wait_for_answers()  # It is tried first, on the board that the seat's earlier moves leave.
        command: Play | Manage
        if is_room_action(move):
            command, private = await self._room_actions.prepare(self._opened, self._mover, move)
        else:
            command, private = await self._moves.prepare(self._replica, self._mover, move), None
        if self._gone:
            return
        self._submit(command, private)
        # The moves behind a room's action must be checked against the room as that action leaves it.
        if isinstance(command, Manage) or self._unanswered >= MOST_UNANSWERED:
            await self._wait_for_answers()

    def _before_next_message(self, move: Move, work: Callable[[Move], Coroutine[Any, Any, None]]) -> None:
        """Reads nothing more from this socket until the work is done, which keeps the seat's moves in order."""

        async def hold_while_working() -> None:
            try:
                await work(move)
            except (Refusal, StoreError) as error:
                self.refuse(move.id, as_refusal(error))
            finally:
                self.link.release()

        self.link.hold()
        self._tasks.spawn(hold_while_working())
