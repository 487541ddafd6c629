"""A bot that knows only spelling. It hints with a word's first letters, and guesses the word most like a hint."""

from difflib import SequenceMatcher
from typing import Any

from hint_hunt.cards import SHADES
from kibitz_engines import Bot


def choose(bot: Bot) -> dict[str, Any] | None:
    if not bot.menu:
        return None
    team, job = str(bot.role).split()
    if job == "hinter":
        own = [cell["text"] for cell in bot.hand.cells.values() if cell["color"] == SHADES[team]]
        return {"kind": "hint", "word": f"{bot.random.choice(own)[:2]}…", "count": 1}
    hint = next((line["word"].casefold() for line in reversed(bot.board.log) if line["event"] == "hint"), "")

    def likeness(item: dict[str, Any]) -> tuple[bool, float]:
        return item["label"].startswith(hint[:2]), SequenceMatcher(None, hint, item["label"]).ratio()

    return max((item for item in bot.menu if item["action"]["kind"] == "guess"), key=likeness)["action"]
