"""Waits for a match, and shows how the wait is going."""

import sys
from argparse import Namespace
from time import monotonic

from rich.live import Live
from rich.text import Text

from kibitz_cli.errors import CommandError
from kibitz_cli.terminal.finding import options_for
from kibitz_cli.terminal.own_player import sign_in
from kibitz_cli.terminal.parts import clock
from kibitz_cli.terminal.text import harmless, make_console, plain
from kibitz_client import Client, Refused, Room
from kibitz_client.http import given
from kibitz_client.matching import Stage
from kibitz_protocol.views import Json

_STAGES: dict[Stage, str] = {
    "waiting": "Waiting for a stranger. {hint}Ctrl-C stops.",
    "matched": "Matched. Waiting for everyone to connect.",
    "no_show": "Someone did not come, so you are first in the queue again. {hint}Ctrl-C stops.",
    "offline": "The server does not answer. Trying again. Ctrl-C stops.",
}


class _Wait:
    """A line with a running clock in a terminal, and a line for each change in a pipe."""

    def __init__(self, hint: str) -> None:
        self.console, self._hint = make_console(stderr=True), hint
        self._began, self._words = monotonic(), ""

    def tell(self, stage: Stage) -> None:
        before, self._words = self._words, _STAGES[stage].format(hint=self._hint)
        if self._words != before and not self.console.is_interactive:
            self.console.print(self._words, soft_wrap=True)

    def __rich__(self) -> Text:
        return Text.assemble((clock(1000 * (monotonic() - self._began)), "bold"), " ", self._words)


async def meet_strangers(client: Client, arguments: Namespace) -> Room:
    """The room is open, and may still be counting down."""
    game = await _game(client, arguments.target.strip())
    me, seconds = await sign_in(client, arguments.name), arguments.bots_after
    terms = given(
        options=options_for(game, arguments),
        mode=arguments.mode or game.get("match"),
        seats=arguments.seats,
        bots_after_ms=None if seconds is None else seconds * 1000,
    )
    wait = _Wait("" if seconds is None else f"Bots step in after {seconds} s. ")
    rating = f", rated {own['rating']}" if (own := me["ratings"].get(game["name"])) else ""
    wait.console.print(plain(f"You are {me['name']}{rating}."))
    live = Live(wait, console=wait.console, transient=True, redirect_stdout=False)
    try:
        if wait.console.is_interactive:
            live.start()
        return await client._find_match(game["name"], terms, wait.tell)
    except Refused as refusal:
        if refusal.code == "unknown_ticket":
            raise CommandError("The wait has ended: you asked for a match somewhere else, or were away.") from None
        raise
    finally:
        live.stop()


def warn_of_forfeit(room: Room) -> None:
    shown = room.view.room
    if shown.get("matched") and shown["phase"] != "finished" and not room.board.finished:
        print("This match goes on. Staying away counts as last place.", file=sys.stderr)


async def _game(client: Client, name: str) -> Json:
    games = {game["name"].lower(): game for game in await client.games()}
    if name.lower() not in games:  # It is not quoted, as it may be a link with a token.
        raise CommandError(harmless(f"--stranger takes a game's name. The games are {', '.join(games)}."))
    return games[name.lower()]
