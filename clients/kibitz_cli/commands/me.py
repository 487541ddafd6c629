"""`kibitz me`: the player that this terminal is on a server."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from rich.console import Console
from rich.table import Table

from kibitz_cli.client_flags import add_url_flag
from kibitz_cli.errors import CommandError
from kibitz_cli.key_file import KeyFile
from kibitz_cli.progress_bars import counted
from kibitz_cli.terminal.finding import locate
from kibitz_cli.terminal.own_player import ask_yes, become, recall, sign_in
from kibitz_cli.terminal.running import run_client
from kibitz_cli.terminal.text import harmless, make_console, plain
from kibitz_client import Client
from kibitz_client.address import without_login
from kibitz_protocol.views import Json

NO_PLAYER = "You have no player on this server. `kibitz play` makes one, and `kibitz me --link CODE` brings one here."


def configure(parser: ArgumentParser) -> None:
    add_url_flag(parser)
    doing = parser.add_mutually_exclusive_group()
    doing.add_argument("--name", help="change your name")
    doing.add_argument(
        "--link", nargs="*", metavar="CODE", help="make a code for another device, or enter one that it made"
    )
    doing.add_argument("--sign-out-others", action="store_true", help="sign out every other device")
    doing.add_argument("--delete", action="store_true", help="delete all that the server keeps about you")
    parser.add_argument("--yes", action="store_true", help="do not ask first")


def run(arguments: Namespace) -> None:
    run_client(_run(arguments))


async def _run(arguments: Namespace) -> None:
    console = make_console()
    async with Client(locate("", arguments.url).url) as client:
        if arguments.name or arguments.link:
            await _take_name_or_link(client, arguments)
        if (me := await recall(client)) is None:
            raise CommandError(NO_PLAYER)
        if arguments.link == []:
            code = (await client.link_device())["code"]
            console.print(plain(f"Your code is {code}. It works once, for five minutes, and whoever enters it is you."))
            console.print("Enter it on the other device: on your page in a browser, or with `kibitz me --link CODE`.")
        elif arguments.sign_out_others:
            await client.sign_out_others()
            console.print("Every other device is signed out.")
        elif arguments.delete:
            await _confirm(f"This deletes {me['name']} for good, with their ratings and streaks.", arguments)
            await client.forget_me()
            with suppress(OSError):
                KeyFile(client.url).remove()
            console.print("Your player is deleted.")
        else:
            _describe(console, me, without_login(client.url))
            _list_unfinished(console, await client.my_rooms())


async def _take_name_or_link(client: Client, arguments: Namespace) -> None:
    file, me = KeyFile(client.url), await recall(client)
    if (arguments.link or me is None) and not file.can_write():
        raise CommandError(harmless(f"Cannot write to {file.path.parent}. Name another folder in KIBITZ_CONFIG_DIR."))
    if arguments.name:
        await sign_in(client, arguments.name)
        return
    if me is not None:
        await _confirm(
            f"This terminal stops being {me['name']}, who is lost unless another device has them.", arguments
        )
    await become(client, link=" ".join(arguments.link))


async def _confirm(warning: str, arguments: Namespace) -> None:
    if arguments.yes:
        return
    if not sys.stdin.isatty():
        raise CommandError(harmless(f"{warning} Add --yes to go on."))
    if not await ask_yes(f"{warning} Go on?"):
        raise CommandError("Nothing was changed.")


def _describe(console: Console, me: Json, url: str) -> None:
    console.print(plain(me["name"], "bold"), plain(f"{url}/#/player/{me['player']}", "dim"), soft_wrap=True)
    for game, own in me["ratings"].items():
        console.print(plain(f"{game}: rated {own['rating']} after {counted(own['rounds'], 'round')}"))
    for game, own in me["dailies"].items():
        console.print(plain(f"{game}, daily: won {own['won']} of {own['played']}, streak {own['streak']}"))


def _list_unfinished(console: Console, page: Json) -> None:
    rooms = [room for room in page["rooms"] if room["seat"] and room["phase"] != "finished"]
    if not rooms:
        console.print("You have no unfinished games.")
        return
    table = Table("room", "game", "kind", "so far", "with", box=None, header_style="dim", pad_edge=False)
    table.columns[0].no_wrap = True
    for room in rooms:
        kind = next((kind for kind in ("matched", "daily", "challenge") if kind in room), room["mode"])
        so_far = room["progress"] or {"ready": "not started", "playing": "in play"}.get(room["status"], room["status"])
        cells = (room["room"], room["game"], kind, so_far, ", ".join(room["others"]))
        table.add_row(*map(plain, cells))
    console.print("", table, "", "`kibitz play ROOM` carries on.", sep="\n")
    if page["cursor"] and len(rooms) == len(page["rooms"]):
        console.print(f"These are the latest {len(rooms)}.")
