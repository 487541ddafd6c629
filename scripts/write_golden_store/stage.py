"""What scenes are played with, and the notes from which a test finds its way about the store."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from kibitz_client import Client, Room, Seat
from kibitz_protocol.views import Json


@dataclass
class Notes:
    players: dict[str, Json] = field(default_factory=dict)
    rooms: dict[str, Json] = field(default_factory=dict)
    """Each has its `room`, its `code` and the `tokens` of its seats, by name. Some have `void_tokens` or `changes`."""
    other: Json = field(default_factory=dict)


class Stage:
    def __init__(self, url: str, notes: Notes, stack: AsyncExitStack) -> None:
        self.url, self.notes, self._stack = url, notes, stack
        self._invites: dict[str, str | None] = {}

    async def client(self, name: str = "") -> Client:
        """Of the player with this name, who is made if need be. Without a name, it has no player."""
        key = self.notes.players.get(name, {}).get("key")
        client = await self._stack.enter_async_context(Client(self.url, player_key=key))
        if name and not key:
            self.notes.players[name] = {"player": await client.new_player(name), "key": client.player_key}
        return client

    async def create(
        self, label: str, who: str, game: str, options: Mapping[str, Any] | None = None, **room: Any
    ) -> Room:
        """Only someone who has a player by now sits with a key."""
        seat = await (await self._client_of(who)).create(game, options, name=who, **room)
        self._invites[label] = seat.invite
        self.note(label, seat.room, code=seat.code)
        return await self._sit(label, who, seat)

    async def join(self, label: str, who: str, *, bot: bool = False) -> Room:
        room, invite = self.notes.rooms[label]["room"], self._invites.get(label)
        return await self._sit(label, who, await (await self._client_of(who)).join(room, invite, name=who, bot=bot))

    async def come_back(self, label: str, who: str) -> Room:
        noted = self.notes.rooms[label]
        return await self._sit(label, who, Seat(noted["room"], "", noted["tokens"][who]))

    async def watch(self, label: str, who: str = "") -> Room:
        return await self._stack.enter_async_context((await self.client(who)).watch(self.notes.rooms[label]["room"]))

    def note(self, label: str, room: str, **more: Any) -> None:
        self.notes.rooms[label] = {"room": room, "code": None, "tokens": {}, **more}

    def has_lost_seat(self, label: str, who: str) -> None:
        noted = self.notes.rooms[label]
        noted.setdefault("void_tokens", []).append(noted["tokens"].pop(who))

    def changes_when_opened(self, label: str) -> None:
        """What it shows turns on when that is, so it is played on and not compared."""
        self.notes.rooms[label]["changes"] = True

    async def _client_of(self, who: str) -> Client:
        return await self.client(who if who in self.notes.players else "")

    async def _sit(self, label: str, who: str, seat: Seat) -> Room:
        self.notes.rooms[label]["tokens"][who] = seat.token
        return await self._stack.enter_async_context((await self.client()).play(seat))


@asynccontextmanager
async def stage_at(url: str, notes: Notes) -> AsyncIterator[Stage]:
    """Everyone disconnects at the end."""
    async with AsyncExitStack() as stack:
        yield Stage(url, notes, stack)


async def all_in(phase: str, number: int, *rooms: Room) -> None:
    for room in rooms:
        await _in(phase, number, room)


async def _in(phase: str, number: int, room: Room) -> None:
    await room.until(lambda: (room.view.room["phase"], room.view.room["round"]) == (phase, number))


async def line_of(room: Room, text: str) -> str:
    """Says it, and gives its id."""
    room.say(text)
    await room.until(lambda: any(line["text"] == text for line in room.lines))
    return str(next(line["id"] for line in room.lines if line["text"] == text))


def guess(word: str) -> Json:
    return {"kind": "guess", "word": word}


def say(word: str) -> Json:
    return {"kind": "say", "word": word}


def at(kind: str, row: int, col: int) -> Json:
    return {"kind": kind, "row": row, "col": col}


WIN = {"kind": "win"}
SMALL_FIELD = {"rows": 3, "cols": 4, "mine_positions": [{"row": 0, "col": 1}, {"row": 1, "col": 1}]}
