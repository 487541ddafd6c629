"""`kibitz remove`: an operator's way to take something down. Servers may be running."""

import argparse
import asyncio

from kibitz_cli.errors import CommandError
from kibitz_cli.settings_flags import add_store_flag
from kibitz_server import Settings
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids, is_id
from kibitz_server.services.assembly import open_services
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.opening import existing_store_at


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(metavar="WHAT", required=True)
    room = kinds.add_parser("room", help="a room, with its replays, results and leaderboard rows")
    row = kinds.add_parser("row", help="one round's rows on the leaderboards")
    for kind in (room, row):
        kind.add_argument("room", metavar="ROOM", help="the room's id, as in its link")
        add_store_flag(kind)
    room.set_defaults(round=None)
    row.add_argument("round", metavar="ROUND", type=int)


def run(arguments: argparse.Namespace) -> None:
    try:
        print(asyncio.run(_remove(arguments.store, arguments.room.strip().lower(), arguments.round)))
    except StoreError as error:
        raise CommandError(str(error)) from None


async def _remove(address: str, room: str, number: int | None) -> str:
    if not is_id(room):
        raise CommandError(f"A room's id is 24 digits and letters, as in its link, not {room!r}.")
    async with existing_store_at(address) as store:
        await store.check()
        # With no game, a room is deleted without being played.
        async with open_services(Context(Settings(), Catalogue([]), store, Clock(), Ids())) as services:
            if number is None:
                await services.rooms.remove(room)
                return f"Removed room {room}."
            if not await services.rooms.unrank(room, number):
                raise CommandError(f"Round {number} of that room is on no leaderboard.")
            return f"Removed round {number} of room {room} from the leaderboards."
