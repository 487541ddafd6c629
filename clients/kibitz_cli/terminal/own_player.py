"""Makes a client the player whose key this user keeps."""

import sys
from contextlib import suppress

from kibitz_cli.key_file import KeyFile
from kibitz_cli.terminal import keys
from kibitz_cli.terminal.text import harmless
from kibitz_client import Client, Refused
from kibitz_protocol.views import Json


def note(text: str) -> None:
    print(harmless(text), file=sys.stderr)


async def ask_yes(question: str) -> bool:
    print(f"{harmless(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return (await anext(keys.lines(1), "")).strip().lower() in ("y", "yes")


async def recall(client: Client) -> Json | None:
    """What the server says of this user's player. None if there is none, and the client then has no key."""
    file = KeyFile(client.url)
    key = client.player_key = file.read()
    try:
        return await client.me()  # Even with no key, as a site's login may say who this is.
    except Refused as refusal:
        client.player_key = None
        if refusal.code != "unknown_player":
            raise
    if key:
        note("This server no longer knows your player. It was deleted, or signed out from another device.")
        with suppress(OSError):
            file.remove()
    return None


async def become(client: Client, name: str | None = None, link: str | None = None) -> None:
    """A new player, or the one who made a link."""
    await client.new_player(name, link=link)
    file = KeyFile(client.url)
    try:
        if client.player_key:
            file.write(client.player_key)
    except OSError:
        note(f"Cannot write to {file.path.parent}, so you are this player only until this command ends.")


async def sign_in(client: Client, name: str | None) -> Json:
    """For what needs a player. A `name` is theirs from now on."""
    if (me := await recall(client)) is None:
        await become(client, name)
        return await client.me()
    return await client.rename_me(name) if name and name != me["name"] else me


async def sign_in_if_possible(client: Client) -> bool:
    """For play that needs no player, and so goes on with an old server or with nowhere to keep a key."""
    try:
        if await recall(client) is None:
            if not KeyFile(client.url).can_write():
                return False
            await become(client)
    except Refused:
        return False
    return True
