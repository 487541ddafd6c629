"""What an operator sees and does through the console. It shows of a room only what a spectator could."""

import asyncio
from heapq import nlargest
from itertools import islice

from kibitz_engines import Refusal
from kibitz_protocol.messages import LONGEST_LINE
from kibitz_protocol.views import Json
from kibitz_server.access.names import clean_line
from kibitz_server.audience.frames import frame
from kibitz_server.context import Context
from kibitz_server.players import accounts, ratings
from kibitz_server.records import chat_log, halts, reports
from kibitz_server.records.bans import Ban
from kibitz_server.records.reports import Notice, Report
from kibitz_server.services.census import census
from kibitz_server.services.registry import OpenRoom, Registry

BEAT_SECONDS, REPORT_SECONDS = 1.0, 5.0
ROOMS_REPORTED, ROOMS_SHOWN, NAMES_SHOWN = 1_000, 100, 8
ROOMS_IN_A_TURN = 20
"""So that a notice to thousands of rooms delays no move."""


class Console:
    def __init__(self, context: Context, registry: Registry) -> None:
        self._context, self._store, self._bans, self._registry = context, context.store, context.bans, registry
        self._started_at = 0
        self._heard: str | None = None
        """The id of the last notice."""

    async def follow_others(self) -> None:
        """Takes up what was done at another process's console. A process with no admin token does this too."""
        await self._bans.refresh()
        notice = await reports.last_notice(self._store)
        is_new, self._heard = self._heard not in (None, notice.id), notice.id
        if is_new:
            await self._pass_on(frame({"type": "notice", "text": notice.text}))

    async def report(self) -> None:
        await reports.write(self._store, self._own_report())

    async def overview(self, search: str) -> Json:
        all_reports, rooms = [self._own_report(), *await reports.of_others(self._store)], dict[str, Json]()
        for row in (row for report in all_reports for row in report.rooms):
            counts = {name: row[name] + rooms.get(row["id"], {}).get(name, 0) for name in ("viewers", "online")}
            rooms[row["id"]] = {**row, **counts}
        wanted = search.strip().casefold()
        found = [
            row for row in rooms.values() if wanted in " ".join([row["id"], row["game"], *row["names"]]).casefold()
        ]
        return {
            "processes": [
                {
                    "process": each.process,
                    "started_at": each.started_at,
                    "sockets": each.sockets,
                    "rooms": each.open_rooms,
                }
                for each in all_reports
            ],
            "rooms": nlargest(ROOMS_SHOWN, found, key=_people_in),
            "halted": [{"room": row.key.partition(":")[0]} for row in await self._store.scan(halts.TABLE)],
            "bans": [
                {"player": player, "name": ban.name, "at": ban.at} for player, ban in self._bans.by_player.items()
            ],
        }

    async def versions(self) -> list[Json]:
        needs, served = await census(self._context), self._context.games
        return [
            {
                "game": game,
                "version": version,
                "served": version in served.versions_of(game),
                "unfinished_rounds": each.unfinished_rounds,
                "challenges": each.challenges,
            }
            for (game, version), each in sorted(needs.items())
        ]

    async def room(self, room_id: str) -> Json:
        room, now = await self._registry.open_or_unplayed(room_id, fresh=True), self._store.now()
        lines, delay_ms = await chat_log.read(self._store, room_id), room.profile.audience.delay_ms
        seats = [
            {"seat": seat_id, "name": seat.name, "player": seat.player} for seat_id, seat in room.seats.by_id.items()
        ]
        shown = [line.view() for line in lines if line.text and line.is_public(now, delay_ms)]
        return {"id": room_id, "game": room.profile.game, "mode": room.profile.mode, "seats": seats, "lines": shown}

    async def unlist(self, game: str, player: str) -> None:
        await self._account_of(player)
        await ratings.unlist(self._store, player, self._context.games.named(game).game.name)

    async def ban(self, player: str) -> None:
        account = await self._account_of(player)
        await self._bans.put(player, Ban(accounts.shown_name(player, account), self._store.now(), account.user_hash))

    async def lift_ban(self, player: str) -> None:
        await self._bans.refresh()
        if player in self._bans.by_player:
            await self._bans.put(player, None)

    async def announce(self, text: str) -> None:
        await self.follow_others()
        await reports.post_notice(self._store, Notice(self._context.ids.short_id(), clean_line(text, LONGEST_LINE)))
        await self.follow_others()

    async def _pass_on(self, notice: bytes) -> None:
        for count, opened in enumerate(self._registry.all_open(), 1):
            opened.feed.announce_to_all(notice)
            if count % ROOMS_IN_A_TURN == 0:
                await asyncio.sleep(0)

    async def _account_of(self, player: str) -> accounts.Account:
        if (account := await accounts.find(self._store, player)) is None:
            raise Refusal("not_found", "There is no such player.")
        return account

    def _own_report(self) -> Report:
        now, all_open = self._store.now(), self._registry.all_open()
        self._started_at = self._started_at or now
        people = [len(each.feed.players) + len(each.feed.public.spectators) for each in all_open]
        busiest = nlargest(ROOMS_REPORTED, range(len(all_open)), key=people.__getitem__)
        return Report(
            self._store.process,
            self._started_at,
            now,
            sum(people),
            len(all_open),
            [_row(all_open[each]) for each in busiest],
        )


def _row(opened: OpenRoom) -> Json:
    profile, seats = opened.room.profile, opened.room.seats.by_id.values()
    return {
        "id": profile.id,
        "game": profile.game,
        "mode": profile.mode,
        "public": profile.public,
        "names": [seat.name for seat in islice(seats, NAMES_SHOWN)],
        "viewers": len(opened.feed.public.spectators),
        "online": len(opened.feed.players),
    }


def _people_in(row: Json) -> int:
    return int(row["viewers"] + row["online"])
