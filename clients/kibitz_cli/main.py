"""Picks the subcommand. Each is a module of `commands` with `configure(parser)` and `run(arguments)`."""

import argparse
import sys
from importlib import import_module
from importlib.metadata import version

from kibitz_cli.errors import CommandError

COMMANDS = {
    "serve": ("serve", "run the server"),
    "new": ("new", "start a game of your own, in a new folder"),
    "play": ("play", "play a game in this terminal"),
    "watch": ("watch", "watch a room in this terminal"),
    "me": ("me", "show your player, your ratings and your unfinished games"),
    "bot": ("bot", "let a bot play, in a room that you can watch"),
    "load": ("load", "load-test a server with scripted clients"),
    "export": ("export_store", "write everything in a store to a file"),
    "import": ("import_store", "read an exported file into a store"),
    "versions": ("versions", "show which versions of each game a store still needs"),
    "remove": ("remove", "remove a room, a leaderboard row or a player from a store"),
}
INTERRUPTED = 130


def main() -> int:
    try:
        arguments = _parser().parse_args()
        for value in vars(arguments).values():
            if isinstance(value, CommandError):  # A bad variable, which no flag has replaced.
                raise value
        return int(arguments.run(arguments) or 0)
    except CommandError as error:
        print(f"kibitz: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kibitz", description="Games that people play and watch live.")
    parser.add_argument("--version", action="version", version=f"kibitz {version('kibitz')}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module, summary) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary.capitalize() + ".")
        # Import only the chosen one: a terminal needs no Redis, and a server no terminal.
        if sys.argv[1:2] == [name]:
            command = import_module(f"kibitz_cli.commands.{module}")
            command.configure(subparser)
            subparser.set_defaults(run=command.run)
    return parser
