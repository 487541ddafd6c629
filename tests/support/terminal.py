"""The terminal's screen and prompt on a real room, with no process or terminal around them."""

import io
from contextlib import asynccontextmanager

from rich.cells import cell_len
from rich.console import Console

from kibitz_cli.terminal import keys
from kibitz_cli.terminal.games import view_for
from kibitz_cli.terminal.prompt import Prompt
from kibitz_cli.terminal.screen import Screen
from kibitz_testing.table import open_table
from support.waiting import until


class Terminal:
    def __init__(self, room, game, width, colours=None, base=""):
        console = Console(file=io.StringIO(), width=width, color_system=colours, no_color=False)
        self.room, self.screen = room, Screen(console, room, view_for(game), base, keyboard=True)
        self.prompt = Prompt(self.screen)

    def shown(self, height=24):
        lines = ["".join(part.text for part in line) for line in self.screen.frame(height).lines]
        assert len(lines) <= height and max(map(cell_len, lines)) <= self.screen.console.width
        assert all(line.replace("\u200e", "").isprintable() for line in lines)
        return "\n".join(lines)

    async def sees(self, *texts):
        await until(lambda: all(text in self.shown() for text in texts))
        return self.shown()

    async def enter(self, text):
        for key in (*text, keys.ENTER):
            await self.prompt.press(key)
        return self.shown()

    async def confirm(self, command):
        assert "Y for yes" in " ".join((await self.enter(command)).split())
        await self.prompt.press("y")
        return self.shown()


@asynccontextmanager
async def terminals(game, options=None, *, width=80, colours=None, **table):
    """One for each seat, and then the spectator's."""
    async with open_table(game, options, **table) as opened:
        (described,) = await opened.client.games()
        yield [Terminal(room, described, width, colours) for room in (*opened.players, opened.spectator)]
