import sys
from argparse import ArgumentParser, Namespace

from rich.table import Table

from kibitz_cli.client_flags import add_url_flag
from kibitz_cli.terminal.finding import locate, look_up_code
from kibitz_cli.terminal.own_player import sign_in_if_possible
from kibitz_cli.terminal.running import run_client
from kibitz_cli.terminal.showing import show
from kibitz_cli.terminal.text import make_console, plain
from kibitz_client import Client, Link, Refused


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "room", metavar="ROOM", nargs="?", default="", help="an id, link or join code; none lists rooms"
    )
    parser.add_argument("--analysis", action="store_true", help="show the live analysis, if the room has it")
    add_url_flag(parser)


def run(arguments: Namespace) -> None:
    run_client(_watch(arguments.room.strip(), arguments.url, analysis=arguments.analysis))


async def _watch(target: str, url: str, *, analysis: bool) -> None:
    link = locate(target, url)
    async with Client(link.url) as client:
        if not target:
            await _list_rooms(client)
            return
        room_id = await _find_room(client, link, target)
        if sys.stdin.isatty():
            shown = (await client.view(room_id)).room
            if shown.get("chat") or shown["mode"] == "crowd":
                await sign_in_if_possible(client)
        async with client.watch(room_id, analysis=analysis) as room:
            await show(client, room)


async def _find_room(client: Client, link: Link, target: str) -> str:
    if link.room:
        return link.room
    if not link.code:
        try:
            return str((await client.view(target)).room["id"])
        except Refused as refusal:
            if refusal.code not in ("unknown_room", "not_found"):
                raise
    unknown = f"There is no room or join code {link.code or target!r}. `kibitz watch` lists the public rooms."
    return str((await look_up_code(client, link.code or target, unknown))["room"])


async def _list_rooms(client: Client) -> None:
    console, rooms = make_console(), [room for room in (await client.lobby())["rooms"] if room["online"]]
    table = Table("", "game", "mode", "status", "watching", "players", box=None, header_style="dim", pad_edge=False)
    table.columns[0].header, table.columns[0].no_wrap = "room", True
    for room in rooms:
        cells = (room["id"], room["game"], room["mode"], room["status"], room["viewers"], ", ".join(room["names"]))
        table.add_row(*map(plain, cells))
    console.print(table if rooms else "Nobody is playing in public. `kibitz bot wordle --public` starts a game.")
