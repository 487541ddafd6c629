"""Turns what a player types into moves, and the server's answers into messages."""

import asyncio
from typing import NoReturn

from rich.console import Group
from rich.text import Text

from kibitz_cli.readiness import can_start, has_move
from kibitz_cli.terminal import keys
from kibitz_cli.terminal.audience import is_voter, takes_part
from kibitz_cli.terminal.games.view import Mistake
from kibitz_cli.terminal.match_notes import awaits_ratings
from kibitz_cli.terminal.questions import question_before
from kibitz_cli.terminal.refusals import in_plain_words
from kibitz_cli.terminal.roster import roster
from kibitz_cli.terminal.screen import Screen
from kibitz_cli.terminal.slash import commands, moderation, slash_action
from kibitz_cli.terminal.text import plain
from kibitz_client import Refused
from kibitz_protocol.messages import LONGEST_LINE as LONGEST_SAID
from kibitz_protocol.views import Json

LONGEST_LINE = 500
LINK_DOWN = "The link is down, so that was not sent."
HOW_TO_ANSWER = " Y for yes, any other key for no."


class Quit(Exception):
    pass


class Prompt:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    async def press(self, key: str) -> None:
        screen, scene = self._screen, self._screen.scene()
        if not takes_part(screen.room):
            if key in ("q", "Q"):
                raise Quit
            return
        if screen.in_question:
            await self._answer(screen.in_question, agreed=key in ("y", "Y"))
        elif scene.seat and not screen.line and (used := screen.game.press(key, scene)):
            screen.message = Text()
            if isinstance(used, dict):
                self._vote(used) if is_voter(screen.room) else self._send(used)
        elif key == keys.ENTER:
            await self.submit(screen.line)
        elif key in (keys.BACKSPACE, keys.ESCAPE):
            self._edit(screen.line[:-1] if key == keys.BACKSPACE else "")
        elif len(key) == 1 and len(screen.line) < LONGEST_LINE:
            # A slash begins a command even in the middle of a word.
            self._edit(key if key == "/" and self._is_draft(screen.line) else (screen.line + key).lstrip())

    async def submit(self, line: str) -> None:
        """Returns once the move is answered, so that the next line is read against the new board."""
        screen, line = self._screen, line.strip()
        is_draft, screen.line, screen.message = self._is_draft(line), "", Text()
        screen.news = Text()
        if line.lower() == "/wait" and not screen.keyboard:
            await self._wait()
            return
        try:
            action = self._action(line) if line else None
        except Mistake as mistake:
            screen.message, screen.line = plain(mistake, "yellow"), line if is_draft else ""
            return
        if not action:
            return
        if is_voter(screen.room):
            self._vote(action)
            return
        # A pipe has nobody to ask.
        if screen.keyboard and line.startswith("/") and (question := question_before(action, screen.room)):
            screen.in_question, screen.message = action, Text.assemble(question, HOW_TO_ANSWER, style="bold yellow")
        elif not await self._move(action, self._seen(line)) and is_draft:
            screen.line = line

    async def _answer(self, action: Json, *, agreed: bool) -> None:
        self._screen.in_question, self._screen.message = None, Text()
        if agreed:
            await self._move(action)

    async def _move(self, action: Json, seen: int | None = None) -> bool:
        try:
            if action["kind"] == "room.leave":
                await self._leave()
            ack = await self._screen.room.move(action, seen=seen)
            if action["kind"] != "room.add_bot":  # Its answer is the new seat, which the screen shows.
                self._show(ack)
        except Refused as refusal:
            self._screen.message = plain(in_plain_words(refusal), "yellow")
            return False
        return True

    async def _leave(self) -> NoReturn:
        self._screen.is_leaving = True
        try:
            await self._screen.room.leave()
        except Refused:
            self._screen.is_leaving = False
            raise
        raise Quit

    async def _wait(self) -> None:
        """Until there is a move to make or a round to start, or the round is over and no other is expected."""
        room, view, seat = self._screen.room, self._screen.room.view, self._screen.room.seat or ""
        missed = view.room["round"] if view.room["seats"].get(seat, {}).get("waiting") else None

        def is_over() -> bool:
            expects_more = view.room["round"] == missed or view.room["seats"].get(seat, {}).get("again")
            return view.room["phase"] == "finished" and not expects_more and not awaits_ratings(view)

        await room.until(lambda: has_move(view, seat) or can_start(view, seat, self._screen.game.game) or is_over())

    def _action(self, line: str) -> Json | None:
        screen, scene = self._screen, self._screen.scene()
        if line.lower() in ("/quit", "/exit", "/q"):
            raise Quit
        if line.lower() in ("/help", "?"):
            listed = Text(commands(scene.view, screen.room.seat), "cyan")
            rules = Text("\n").join(plain(line) for line in screen.game.how_to_play(scene).split("\n"))
            screen.message = Text.assemble(listed, ("\nHow to play: ", "bold"), rules) if rules else listed
            return None
        command, _, rest = line.partition(" ")
        is_only_chat = screen.room.seat is None and not is_voter(screen.room)
        if command.lower() == "/say" or (is_only_chat and not line.startswith("/")):
            self._say(rest if line.startswith("/") else line)
            return None
        if line.lower() == "/seats":
            screen.message = Group(*roster(scene.view, screen.room.seat), *screen.links())
            return None
        if line.startswith("/"):
            if screen.room.seat is None:
                raise Mistake("That is not a command. /help lists them.")
            if command.lower() in ("/unsay", "/mute", "/unmute"):
                return moderation(command.lower(), screen.chat.id_of(rest.strip()))
            return slash_action(line, scene.view, screen.room.seat)
        if not scene.seat:
            raise Mistake("You have no move to make now. /help lists the commands.")
        return screen.game.parse(line, scene)

    def _say(self, text: str) -> None:
        if not self._screen.room.view.room.get("chat"):
            raise Mistake("Chat is off in this room.")
        if not text.strip() or len(text) > LONGEST_SAID:
            raise Mistake(f"Say something of up to {LONGEST_SAID} characters.")
        if not self._screen.room.say(text):
            raise Mistake(LINK_DOWN)

    def _vote(self, action: Json) -> None:
        was_sent = self._screen.room.vote(action)
        self._screen.message = Text("You have voted.", "green") if was_sent else Text(LINK_DOWN, "yellow")

    def _seen(self, line: str) -> int | None:
        """Where two players' moves can spend one turn twice, a typed move is for the board on the screen only."""
        screen = self._screen
        shares_turns = screen.game.spends_turns and screen.room.view.room["mode"] == "coop"
        guarded = shares_turns and screen.keyboard and not line.startswith("/")
        return screen.room.view.seq if guarded else None

    def _is_draft(self, line: str) -> bool:
        screen = self._screen
        return bool(screen.game.has_draft and screen.room.seat and screen.scene().seat) and not line.startswith("/")

    def _edit(self, line: str) -> None:
        screen = self._screen
        if self._is_draft(line) and not screen.game.fits_draft(line, screen.scene()):
            return
        before, after = (text if self._is_draft(text) else "" for text in (screen.line, line))
        screen.line, screen.message = line, Text()
        if after != before:
            self._send(screen.game.draft(after))

    def _send(self, action: Json) -> None:
        """Does not wait, so that a slow link never holds up the keyboard."""
        self._screen.room.send(action).add_done_callback(self._on_answer)

    def _on_answer(self, answer: asyncio.Future[Json]) -> None:
        if isinstance(refusal := answer.exception(), Refused):
            self._screen.message = plain(in_plain_words(refusal), "yellow")

    def _show(self, ack: Json) -> None:
        told = ", ".join(f"{key}: {value}" for key, value in ack.get("private", {}).items())
        self._screen.message = plain(told and f"For you alone, {told}", "magenta")
