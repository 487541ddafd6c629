"""`kibitz remove`: an operator's way to take something down. Servers may be running."""

import argparse
import asyncio

from kibitz_cli.errors import CommandError
from kibitz_cli.settings_flags import add_store_flag
from kibitz_server.records import listings
from kibitz_server.rooms import commands
from kibitz_server.runtime.ids import is_id
from kibitz_server.stores.errors import RoomGone, StoreError
from kibitz_server.stores.opening import existing_store_at
from kibitz_server.stores.store import Store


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
        return await (_remove_room(store, room) if number is None else _remove_row(store, room, number))


async def _remove_room(store: Store, room: str) -> str:
    # The entry closes the room's sockets, and lets a server finish the job if this command is cut short.
    try:
        await store.append_and_wait(room, commands.encode(commands.Delete()), even_if_full=True)
    except RoomGone:
        if not await listings.remove_rows(store, room):
            raise
    await listings.erase_room(store, room)
    return f"Removed room {room}."


async def _remove_row(store: Store, room: str, number: int) -> str:
    if not await listings.remove_rows(store, room, only_key=listings.round_key(room, number)):
        raise CommandError(f"Round {number} of that room is on no leaderboard.")
    return f"Removed round {number} of room {room} from the leaderboards."
