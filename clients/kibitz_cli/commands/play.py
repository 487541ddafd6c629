import sys
from argparse import ArgumentParser, Namespace

from kibitz_cli.client_flags import add_seat_flags
from kibitz_cli.terminal.finding import locate, take_seat
from kibitz_cli.terminal.links import public_url
from kibitz_cli.terminal.running import run_client
from kibitz_cli.terminal.showing import show
from kibitz_cli.terminal.text import harmless
from kibitz_client import Client, Closed
from kibitz_client.address import page_link
from kibitz_protocol import Close


def configure(parser: ArgumentParser) -> None:
    add_seat_flags(parser)
    parser.add_argument("--daily", action="store_true", help="play today's puzzle")


def run(arguments: Namespace) -> None:
    run_client(_play(arguments))


async def _play(arguments: Namespace) -> None:
    link = locate(arguments.target, arguments.url)
    async with Client(link.url) as client:
        seat = await take_seat(client, link, arguments, bot=False, daily=arguments.daily)
        async with client.play(seat) as room:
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
                    back = page_link(client.url, seat.room, seat=room.seat, token=seat.token)
                    print(f'To take your seat again: kibitz play "{harmless(back)}"', file=sys.stderr)
