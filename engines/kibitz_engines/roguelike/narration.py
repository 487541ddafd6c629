"""Turns what happened into a line of the log."""

from typing import Any

from kibitz_engines import Turn
from kibitz_engines.roguelike.lines import LINES, TITLES
from kibitz_engines.roguelike.tables import LAST_STAGE, Subject


def tell(turn: Turn, event: str, shade: str = "", **details: Any) -> None:
    """Logs an event. A `shade` picks other words for it, and is not sent."""
    # With a stream of its own, rewording the narration never changes a run.
    line = turn.random("narration").choice(LINES[f"{event}/{shade}" if shade else event])
    counts = {name: _Count(value) for name, value in details.items() if type(value) is int}
    turn.log(event, line.format_map(details | counts), **details)


def book_title(subject: Subject, stage: int) -> str:
    return "The Final Exam" if stage == LAST_STAGE else TITLES[subject][(stage - 1) // 3]


class _Count(int):
    """Formats `{pages:page}` as `1 page` or `4,000 pages`."""

    def __format__(self, noun: str) -> str:
        number = f"{int(self):,}"
        return f"{number} {noun}{'' if self == 1 else 's'}" if noun else number
