"""Stores a command for a room that has no replica: it is new, or cannot be opened here."""

from kibitz_server.rooms import commands
from kibitz_server.rooms.commands import Command
from kibitz_server.stores.store import Store


async def append_unopened(store: Store, room_id: str, command: Command, **options: bool) -> None:
    text, room_format = commands.encode(command)
    await store.append_and_wait(room_id, text, room_format=room_format, **options)
