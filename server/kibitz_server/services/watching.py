"""What anyone may read without a seat. A room is always taken from its public feed, as a spectator sees it."""

from kibitz_engines import Refusal
from kibitz_protocol.views import Json
from kibitz_server.context import Context
from kibitz_server.records import leaderboards, lobby, results
from kibitz_server.replicas.archive import Archive
from kibitz_server.rooms.renaming import renamed_pieces
from kibitz_server.services.registry import OpenRoom, Registry


class Watching:
    def __init__(self, context: Context, registry: Registry, archive: Archive) -> None:
        self._store, self._games, self._registry, self._archive = context.store, context.games, registry, archive
        self._pacer = context.pacer

    async def snapshot(self, room_id: str) -> bytes:
        return (await self._open(room_id)).feed.public.public_snapshot()

    async def replay(self, room_id: str, number: int | None, address: str | None) -> bytes:
        """Of the latest round, unless one is named."""
        room = (await self._open(room_id)).feed.public.room
        replay, _ = await self._archive.replay_of(room, room.round.number if number is None else number, address)
        if not room.seats.last_names:
            return replay
        pieces, pause = [], self._pacer.pause_for(address)
        for piece in renamed_pieces(replay, room.seats.last_names):
            pieces.append(piece)
            await pause()
        return b"".join(pieces)

    async def finished_replay(self, room_id: str, number: int | None, address: str | None) -> tuple[str, bytes]:
        """The room's game, and the replay of a round that spectators have seen to its end, with no mask."""
        room = (await self._open(room_id)).feed.public.room
        number = room.round.number if number is None else number
        if number == room.round.number and not room.has_finished(number):
            raise Refusal("not_allowed", "A round can be reviewed once it has finished.")
        replay, masked = await self._archive.replay_of(room, number, address)
        if masked:
            raise Refusal("not_allowed", "This round cannot be reviewed while others can still play its puzzle.")
        return room.profile.game, replay

    async def results(self, room_id: str) -> list[Json]:
        opened = await self._open(room_id)
        await opened.settler.archive_finished_rounds()
        rows = await results.of(self._store, room := opened.feed.public.room)
        return [row for row in rows if opened.feed.delayed is None or room.has_finished(row["round"])]

    async def lobby(self, game: str | None, cursor: str) -> Json:
        page = await lobby.page(self._store, game, cursor)
        return {**page, "rooms": [room for room in page["rooms"] if self._games.get(room["game"])]}

    async def leaderboard(self, game: str, category: str | None, day: str | None) -> Json:
        return await leaderboards.page(self._store, game, category, day)

    async def attempts(self, challenge: str) -> list[Json]:
        return await leaderboards.attempts(self._store, challenge)

    async def _open(self, room_id: str) -> OpenRoom:
        opened = await self._registry.open_fresh(room_id)
        if opened.extras.delay is not None:
            await opened.extras.delay.catch_up()
        return opened
