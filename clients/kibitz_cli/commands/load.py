import json
import os
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from kibitz_cli.client_flags import add_option_flag, default_url
from kibitz_cli.errors import CommandError
from kibitz_cli.load.live import LiveDisplay
from kibitz_cli.load.page import page
from kibitz_cli.load.summary import summary
from kibitz_cli.terminal.text import harmless, make_console
from kibitz_client.address import DEFAULT_URL
from kibitz_client.load.errors import LoadError
from kibitz_client.load.reading import GROUP_KEYS, RUN_KEYS, read_scenario
from kibitz_client.load.running import run_load
from kibitz_client.load.scenario import Group, Scenario

FAILED = 3

FLAGS = {
    "what to play": {
        "game": ("NAME", "the game, or several with commas, which share the rooms"),
        "mode": ("MODE", "solo, coop, versus or race (default: the first that suits --players)"),
        "rooms": ("N", "rooms in all"),
        "players": ("N", "players in each room"),
        "spectators": ("N", "spectators in each room"),
        "rate": ("N", "moves a second from each player"),
        "churn": ("N", "times a minute that each client drops its socket and comes back"),
        "script": ("FILE[:FUNCTION]", "your own function from view to move (default: the game's bot)"),
        "tick_ms": ("MS", "the rooms' tick"),
        "join_at": ("S", "spectators join this far into play, and not during the ramp"),
        "join_over": ("S", "how long that takes them"),
    },
    "the audience": {
        "voters": ("N", "spectators in each room who play it as a crowd, and vote in every poll"),
        "vote_ms": ("MS", "the length of a poll"),
        "talkers": ("N", "spectators in each room who talk and react"),
        "talk_rate": ("N", "lines a second from each talker, with two reactions to a line"),
        "line": ("TEXT", "what they say"),
    },
    "the run": {
        "ramp": ("S", "time in which the clients connect, before play"),
        "duration": ("S", "time of play"),
        "timeout": ("S", "a client with no answer for this long tries the next address"),
        "settle": ("S", "how long each check after play waits for the server"),
        "processes": ("N", "worker processes"),
        "seed": ("N", "fixes the schedule and the churn"),
    },
    f"thresholds, which make the exit status {FAILED}": {
        "max_p99": ("MS", "from a move's planned time to its ack"),
        "max_viewer_p99": ("MS", "from a move's planned time to a spectator"),
        "max_connect_p99": ("MS", "from a connection's planned time to its snapshot"),
        "max_match_p99": ("MS", "from asking for a ticket to its match"),
        "max_poll_p99": ("MS", "from a poll's end to its winner at a spectator"),
        "max_gap": ("MS", "the longest gap in any room's play"),
        "max_errors": ("N", "refusals, closes and failed connections together"),
    },
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", nargs="?", type=Path, help="a TOML file with the flags' names as keys; flags win")
    parser.add_argument(
        "--url", action="extend", type=lambda text: text.split(","), default=SUPPRESS,
        help=f"a server, repeatable (default: $KIBITZ_URL, or {DEFAULT_URL})",
    )  # fmt: skip
    add_option_flag(parser)
    parser.add_argument("--header", action="append", type=_header, metavar="NAME:VALUE", help="sent by every client")
    parser.add_argument(
        "--keep-rooms", action="store_true", default=SUPPRESS, help="do not delete the rooms and players afterwards"
    )
    parser.add_argument(
        "--matches", action="store_true", default=SUPPRESS,
        help="people ask for a match, play it and ask again, in about --rooms matches at once",
    )  # fmt: skip
    parser.add_argument(
        "--analysis", action="store_true", default=SUPPRESS, help="the spectators ask for live analysis"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the full report here")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a report with plots here")
    for title, flags in FLAGS.items():
        section = parser.add_argument_group(title)
        for key, (metavar, meaning) in flags.items():
            default = getattr(Group() if key in GROUP_KEYS else Scenario(), key)
            meaning += "" if default is None else f" (default: {default})"
            action = "append" if key == "game" else "store"
            section.add_argument(
                f"--{key.replace('_', '-')}", action=action, metavar=metavar, default=SUPPRESS, help=meaning
            )


def run(arguments: Namespace) -> int:
    flags = {key: value for key, value in vars(arguments).items() if key in (*RUN_KEYS, *GROUP_KEYS)}
    if "game" in flags:
        flags["game"] = ",".join(flags["game"])
    if arguments.header:
        flags["headers"] = dict(arguments.header)
    for path in filter(None, (arguments.json, arguments.html)):
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise CommandError(f"cannot write {path}")
    try:
        scenario = read_scenario(arguments.scenario, flags, default_url())
        display = LiveDisplay(scenario, make_console(stderr=True))
        with display.live:
            report = run_load(scenario, dict(arguments.option), display)
    except LoadError as error:
        raise CommandError(harmless(error)) from None
    console = make_console()
    for part in summary(report):
        console.print(part)
    try:
        if arguments.json:
            arguments.json.write_text(json.dumps(report, indent=1) + "\n", "utf-8")
        if arguments.html:
            arguments.html.write_text(page(report), "utf-8")
    except OSError as error:
        raise CommandError(f"cannot write the report: {error}") from None
    return 0 if report["passed"] else FAILED


def _header(text: str) -> tuple[str, str]:
    name, colon, value = text.partition(":")
    if not colon:
        raise ArgumentTypeError("it must be NAME:VALUE")
    return name.strip(), value.strip()
