"""Draws a room's chat, and a crowd's tally."""

from collections.abc import Iterator
from math import ceil

from rich.table import Table
from rich.text import Text

from kibitz_cli.terminal.games.view import Mistake
from kibitz_cli.terminal.parts import bar
from kibitz_cli.terminal.text import plain
from kibitz_client import Room
from kibitz_protocol.views import Json

CANDIDATES_SHOWN = 3
AXES = {"row": "row", "col": "column"}


def is_voter(room: Room) -> bool:
    return room.seat is None and room.view.room["mode"] == "crowd"


def takes_part(room: Room) -> bool:
    """Whether someone at a keyboard has anything to type."""
    return room.seat is not None or is_voter(room) or bool(room.view.room.get("chat"))


class ChatLines:
    """Each line keeps a number, by which the host names it."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._numbers: dict[str, int] = {}
        self._last_number = 0

    def id_of(self, number: str) -> str:
        self._number_new_lines()
        if found := [line_id for line_id, each in self._numbers.items() if str(each) == number]:
            return found[0]
        raise Mistake("No line has that number.")

    def latest(self, most: int) -> Table:
        """Who spoke is in a column that no name and no wrapped text can reach."""
        self._number_new_lines()
        is_host, table = self._room.seat == self._room.view.room["host"], Table.grid(padding=(0, 1))
        table.add_column(style="dim", justify="right", no_wrap=True)
        table.add_column(overflow="fold")
        for line in self._room.lines[-most:]:
            number = f"{self._numbers[line['id']]} " if is_host else ""
            who = "host" if line.get("host") else "plays" if line["among"] == "players" else ""
            table.add_row(f"{number}{who:>5} │", Text.assemble(plain(line["name"], "bold"), ": ", plain(line["text"])))
        return table

    def _number_new_lines(self) -> None:
        for line in self._room.lines:
            if line["id"] not in self._numbers:
                self._numbers[line["id"]] = self._last_number = self._last_number + 1
        # A line that was removed keeps its number for a while, so that its speaker can be muted.
        self._numbers = {line_id: each for line_id, each in self._numbers.items() if each > self._last_number - 1_000}


def tally(room: Room) -> Iterator[Text]:
    if (last := room.view.room.get("last_poll")) and last["action"]:
        yield plain(
            f"The crowd played {_in_words(last['action'], room)}, with {last['votes']} of {last['voters']} votes.",
            "dim",
        )
    if (poll := room.poll) is None:
        return
    if "next_round_at" in poll:
        yield Text(f"The next round begins in {_seconds_until(poll['next_round_at'], room)} s.", "bold")
    elif poll["ends_at"] is None:
        yield Text("The first vote starts the clock.", "bold")
    else:
        yield Text(f"{poll['voters']} voting, {_seconds_until(poll['ends_at'], room)} s left", "bold")
    for each in poll["top"][:CANDIDATES_SHOWN]:
        yield Text.assemble(
            bar(each["votes"], poll["voters"], "cyan", 10), f" {each['votes']} ", plain(_in_words(each["action"], room))
        )


def _seconds_until(time: int, room: Room) -> int:
    return max(0, ceil((time - room.now) / 1000))


def _in_words(action: Json, room: Room) -> str:
    """Its label on the menu, or else its parts. Rows and columns count from 1, as they do when typed."""
    labels = (item["label"] for item in room.board.fields.get("actions", ()) if item["action"] == action)
    return str(next(labels, " ".join(filter(None, (_part_in_words(*part) for part in action.items())))))


def _part_in_words(name: str, value: object) -> str:
    if isinstance(value, bool):
        return ("" if value else "off") if name == "on" else f"{name} {'on' if value else 'off'}"
    if name in AXES and isinstance(value, int):
        return f"{AXES[name]} {value + 1}"
    return "" if value is None else str(value)
