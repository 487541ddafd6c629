import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from kibitz_cli.client_flags import add_seat_flags, audience_of
from kibitz_cli.errors import CommandError
from kibitz_cli.terminal.finding import locate, take_seat
from kibitz_cli.terminal.links import public_url
from kibitz_cli.terminal.running import run_client
from kibitz_cli.terminal.showing import show
from kibitz_cli.terminal.strangers import meet_strangers, warn_of_forfeit
from kibitz_cli.terminal.text import harmless
from kibitz_client import Client, Closed, Room
from kibitz_client.address import page_link
from kibitz_protocol import Close


def configure(parser: ArgumentParser) -> None:
    add_seat_flags(parser)
    parser.add_argument("--daily", action="store_true", help="play today's puzzle")
    parser.add_argument("--stranger", action="store_true", help="wait for someone to play, for a rating")
    parser.add_argument(
        "--bots-after", type=_whole_number, metavar="SECONDS", help="with --stranger: then bots fill the empty seats"
    )
    parser.add_argument("--seats", type=_whole_number, metavar="N", help="with --stranger: how many play (default: 2)")


def run(arguments: Namespace) -> None:
    if arguments.stranger and (arguments.daily or arguments.public or audience_of(arguments)):
        raise CommandError(
            "--daily, --public, --chat and their like are for a room of your own, and do not go with --stranger."
        )
    if not arguments.stranger and (arguments.bots_after, arguments.seats) != (None, None):
        raise CommandError("--bots-after and --seats go with --stranger.")
    run_client(_play(arguments))


async def _play(arguments: Namespace) -> None:
    link = locate(arguments.target, arguments.url)
    async with Client(link.url) as client:
        if arguments.stranger:
            room = await meet_strangers(client, arguments)
        else:
            seat = await take_seat(client, link, arguments, bot=False, daily=arguments.daily)
            room = await client.play(seat).__aenter__()
        try:
            await _show_until_stopped(client, room)
        finally:
            await room.__aexit__()


async def _show_until_stopped(client: Client, room: Room) -> None:
    seat_remains = True
    try:
        if await show(client, room, await public_url(client)):
            seat_remains = False
            print("You have left the room.")
    except Closed as closed:
        seat_remains = closed.code == Close.SEAT_TAKEN
        raise
    finally:
        if seat_remains and not (room.board.finished and room.view.room["mode"] == "solo"):
            warn_of_forfeit(room)
            back = page_link(client.url, room.id, seat=room.seat, token=room._session.token)
            print(f'To take your seat again: kibitz play "{harmless(back)}"', file=sys.stderr)


def _whole_number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6 and int(text) <= 86_400):
        raise ArgumentTypeError("it must be a whole number, up to 86400")
    return int(text)
