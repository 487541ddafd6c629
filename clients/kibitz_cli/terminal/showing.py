"""Keeps a room on the screen: redrawn in place in a terminal, and frame after frame into a pipe."""

import asyncio
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from rich.text import Text

from kibitz_cli.terminal import keys
from kibitz_cli.terminal.audience import is_voter
from kibitz_cli.terminal.games import view_for
from kibitz_cli.terminal.prompt import Prompt, Quit
from kibitz_cli.terminal.refusals import PAUSED, in_plain_words
from kibitz_cli.terminal.screen import Screen
from kibitz_cli.terminal.text import make_console, plain
from kibitz_client import Client, Closed, KibitzError, Refused, Room
from kibitz_protocol import Close

CLOCK_S = 0.2
FRAME_S = 0.03
NEW_ROUND = Text("A new round has begun.")


async def show(client: Client, room: Room, base: str = "") -> bool:
    """Returns when the user stops, with whether they gave up their seat. Links begin with `base`."""
    console, name = make_console(), room.view.room["game"]
    unknown = {"name": name, "title": name, "actions": {}}
    game = view_for(next((game for game in await client.games() if game["name"] == name), unknown))
    keyboard = console.is_terminal and not console.is_dumb_terminal and sys.stdin.isatty()
    screen = Screen(console, room, game, base, keyboard=keyboard)
    try:
        if keyboard:
            await _show_in_place(screen)
        elif room.seat:
            await _first_to_end(_play_by_lines(screen), _print_pauses(screen))
        else:
            await _print_each_change(screen)
    except Closed as closed:
        # The socket of a seat that leaves may close before its answer is taken up.
        if not (screen.is_leaving and closed.code == Close.FORBIDDEN):
            raise
    return screen.is_leaving


async def _show_in_place(screen: Screen) -> None:
    """The last frame stays in the terminal."""
    console, changed = screen.console, asyncio.Event()
    try:
        with keys.key_by_key(), console.screen():
            await _first_to_end(_follow(screen, changed), _read_keys(screen, changed), _redraw(screen, changed))
    finally:
        screen.keyboard, screen.message = False, Text()
        if not screen.is_leaving:
            console.print(screen.frame(console.height - 3))


async def _first_to_end(*work: Coroutine[Any, Any, None]) -> None:
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _follow(screen: Screen, changed: asyncio.Event) -> None:
    room, round_shown = screen.room, screen.room.view.room["round"]
    async for message in room.updates():
        if message["type"] == "notice":
            screen.notice = message["text"]
        elif message["type"] == "error" and "id" not in message:
            screen.message = plain(in_plain_words(Refused(message["code"], message["message"])), "yellow")
        elif message["type"] == "diff" and room.seat is None and not is_voter(room):
            screen.game.follow(message.get("boards", {}).get("main") or {})
        if round_shown != room.view.room["round"]:
            round_shown = room.view.room["round"]
            screen.line, screen.message, screen.in_question = "", Text(), None
            if room.seat and not screen.is_host:
                screen.message = NEW_ROUND
        elif screen.message is NEW_ROUND and room.view.room["phase"] == "finished":
            screen.message = Text()
        changed.set()


async def _read_keys(screen: Screen, changed: asyncio.Event) -> None:
    prompt = Prompt(screen)
    with suppress(Quit):
        async for key in keys.keys():
            await prompt.press(key)
            changed.set()


async def _redraw(screen: Screen, changed: asyncio.Event) -> None:
    console, drawn = screen.console, None
    while True:
        changed.clear()
        frame = screen.frame(console.height)
        if (console.size, frame.lines) != drawn:
            drawn = console.size, frame.lines
            console.update_screen(frame)
        await asyncio.sleep(FRAME_S)
        with suppress(TimeoutError):
            await asyncio.wait_for(changed.wait(), CLOCK_S)


async def _print_each_change(screen: Screen) -> None:
    view, printed = screen.room.view, None
    async for message in screen.room.updates():
        screen.notice = message["text"] if message["type"] == "notice" else screen.notice
        said = screen.notice, [line["id"] for line in screen.room.lines[-1:]], screen.room.analysis
        # One entry can bring a move's diff and then the round's end.
        if printed != (state := (view.seq, view.room["round"], view.room["phase"], screen.room.paused, said)):
            printed = state
            screen.console.print(screen.frame(), "")


async def _print_pauses(screen: Screen) -> None:
    """A player's frames follow their moves, and a paused room answers none. This never returns."""
    with suppress(KibitzError):  # The player's next move meets the same error, and reports it.
        async for message in screen.room.updates():
            if message["type"] == "disconnected" and screen.room.paused:
                screen.console.print(Text(PAUSED, "yellow"))
    await asyncio.Event().wait()


async def _play_by_lines(screen: Screen) -> None:
    prompt, room = Prompt(screen), screen.room
    screen.console.print(screen.frame(), "")
    with suppress(Quit):
        async for line in keys.lines():
            if not line.strip():
                continue
            if not line.lstrip().startswith("/"):
                await room.until(lambda: room.view.room["phase"] not in ("waiting", "countdown"))
            await prompt.submit(line)
            screen.console.print(screen.frame(), "")
