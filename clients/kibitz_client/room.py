"""A room that is open: its live view, and the moves of a seat."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from time import monotonic
from typing import Any, Self

import orjson

from kibitz_client.audience import Audience
from kibitz_client.clock import Clock
from kibitz_client.connection import Connection, Endpoint
from kibitz_client.errors import Closed, Refused, Unreachable
from kibitz_client.feed import Feed
from kibitz_client.host import HostActions
from kibitz_client.session import Reaction, Session
from kibitz_protocol import BoardView, Close, RoomView
from kibitz_protocol.views import Json

LEFT = 1000


class Room(HostActions):
    """Made by `Client.play` and `Client.watch`. Inside `async with` it stays in sync, and reconnects by itself."""

    def __init__(self, room_id: str, token: str | None, endpoint: Endpoint, in_hello: Json | None = None) -> None:
        self.id = room_id
        self._endpoint = endpoint
        self._session = Session(token, in_hello=in_hello)
        self._connection = Connection(endpoint, self._session, self._on_message)
        self._clock, self._audience = Clock(), Audience()
        self._feed = Feed(self._snapshot)
        self._answers: dict[int, asyncio.Future[Json]] = {}
        self._closed: Exception | None = None
        self._task: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        if self._task:
            raise RuntimeError("A room opens once. Call `play` or `watch` again.")
        self._task = asyncio.create_task(self._run())
        try:
            async with asyncio.timeout(self._endpoint.timeout):
                await self.until(lambda: self.view.room)
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, TimeoutError):
                waited = f"{self._endpoint.timeout:g} s"
                raise Unreachable(f"{self._endpoint.url} did not open the room within {waited}") from None
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._task:
            self._task.cancel()
            self._close(None)
            await asyncio.wait([self._task])

    @property
    def view(self) -> RoomView:
        return self._session.view

    @property
    def board(self) -> BoardView:
        """The main board, or this seat's own in a race. It is empty for someone who only watches a race."""
        return self._session.board

    @property
    def seat(self) -> str | None:
        """None for a spectator."""
        return self._session.seat

    @property
    def invite(self) -> str | None:
        """None unless this seat is the host's now."""
        return (self._session.you or {}).get("invite")

    @property
    def code(self) -> str | None:
        """The join code. None unless this seat is the host's now."""
        return (self._session.you or {}).get("code")

    @property
    def connected(self) -> bool:
        return self._session.in_sync

    @property
    def paused(self) -> bool:
        """Whether the link is down because the server has paused the room. The client keeps trying."""
        return self._connection.paused

    @property
    def viewers(self) -> int:
        return self._session.viewers

    @property
    def online(self) -> list[str]:
        """The seats that are connected."""
        return self._session.online

    @property
    def now(self) -> int:
        """The server's time, to compare with `starts_at`, `ends_at` and `deadline`."""
        return self._clock.now(monotonic())

    @property
    def elapsed_ms(self) -> int:
        """The game's clock at this moment."""
        return int(self.board.fields.get("elapsed_ms", self._clock.elapsed_ms(monotonic())))

    @property
    def lines(self) -> list[Json]:
        """The latest lines of chat, oldest first."""
        return self._audience.lines

    @property
    def poll(self) -> Json | None:
        """In a crowd's room, the last `poll` message."""
        return self._audience.poll

    @property
    def analysis(self) -> Json | None:
        """The last `analysis` message, for a spectator who asked for them."""
        return self._audience.analysis

    def say(self, text: str) -> bool:
        """False while the link is down. A refusal comes through `updates`, as an `error` with no id."""
        return self._offer({"type": "say", "text": text})

    def react(self, emoji: str) -> bool:
        """One of the `reactions` of `Client.server`. Like `say`, it gives False while the link is down."""
        return self._offer({"type": "react", "emoji": emoji})

    def vote(self, action: Mapping[str, Any]) -> bool:
        """Votes in the open poll. Like `say`, it gives False while the link is down."""
        return self._offer({"type": "vote", "poll": self.poll["poll"] if self.poll else 0, "action": action})

    async def move(self, action: Mapping[str, Any], *, seen: int | None = None) -> Json:
        """Returns the ack once the move is stored and in the view, or raises `Refused`. It waits out a lost link.

        With `seen`, the `view.seq` that it was chosen from, it is `stale_move` if another seat has moved since.
        """
        return await self.send(action, seen=seen)

    def send(self, action: Mapping[str, Any], *, seen: int | None = None) -> asyncio.Future[Json]:
        """Sends a move at once, behind any in flight. Cancelling the future does not take the move back."""
        if self._closed:
            raise self._closed
        if not self.view.room:
            raise RuntimeError("Open the room with `async with` first.")
        # A copy, so that a resend is the same move. What is not JSON fails here, in the caller.
        move = self._session.move(orjson.loads(orjson.dumps(action, default=dict)), seen)
        answer = self._answers[move["id"]] = asyncio.get_running_loop().create_future()
        self._connection.send(move)
        return answer

    async def pick(self, role: str | None) -> None:
        """Takes a role before the start, or gives it back."""
        await self.move({"kind": "room.pick", "role": role})

    async def again(self, on: bool = True) -> None:
        """Asks for another round. It starts once every connected person who plays has."""
        await self.move({"kind": "room.again", "on": on})

    async def leave(self) -> None:
        """Gives up this seat for good. The room is closed afterwards."""
        try:
            await self.move({"kind": "room.leave"})
        except Closed as closed:
            # If a lost link took the ack, the server says that the seat is gone by refusing its token.
            if closed.code != Close.FORBIDDEN:
                raise
        await self.__aexit__()

    def updates(self) -> AsyncIterator[Json]:
        """A snapshot, then each message, until the room is left. A reader far behind skips to a new snapshot."""
        return self._feed.read()

    async def until(self, condition: Callable[[], object]) -> None:
        """Returns as soon as the condition holds. It is tried now, and after each message."""
        async for _ in self.updates():
            if condition():
                return
        raise Closed(LEFT)

    def _offer(self, message: Json) -> bool:
        if self._closed:
            raise self._closed
        self._connection.send(orjson.loads(orjson.dumps(message, default=dict)))
        return self.connected

    async def _run(self) -> None:
        try:
            await self._connection.run()
        except Exception as error:
            self._close(error)

    def _on_message(self, message: Json, reaction: Reaction) -> None:
        self._clock.follow(message, self.view, monotonic())
        self._audience.follow(message)
        self._feed.publish(message)
        for answer in reaction.answers:
            future = self._answers.pop(answer["id"])
            if future.cancelled():
                continue
            if answer["type"] == "ack":
                future.set_result(answer)
            else:
                future.set_exception(Refused(answer["code"], answer["message"]))

    def _snapshot(self) -> Json:
        return {**self._session.snapshot(), "now": self.now, "elapsed_ms": self.elapsed_ms}

    def _close(self, error: Exception | None) -> None:
        if self._closed:
            return
        self._closed = error or Closed(LEFT)
        self._feed.end(error)
        for move_id in self._session.abandon():
            future = self._answers.pop(move_id)
            if not future.done():
                future.set_exception(self._closed)
                future.exception()  # Nobody has to await a move that was only sent.
