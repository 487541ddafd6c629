"""A bot in a seat, playing slowly enough to watch."""

import asyncio
from random import Random

from kibitz_client import Refused, Room
from kibitz_client.bots.any_game import Bot
from kibitz_client.turns import can_move
from kibitz_protocol.views import Json

# About how long a person takes over each kind of move, in seconds. A menu has a log to read first.
PAUSES = {"type": 0.3, "guess": 0.8, "reveal": 0.6, "flag": 0.45, "chord": 0.5, "answer": 4.0}
USUAL_PAUSE = 1.6
NEW_WORD_PAUSE = 2.5
MOST_REFUSALS = 5
PASSING = ("rate_limited", "unavailable")
KNOWS_NO_WORD = (
    "The bot cannot play: this round takes only known words, and the bot's words are not among them. "
    "Give `kibitz bot` a list with --words FILE, or turn off known_words_only."
)


def _pause(action: Json) -> float:
    if action["kind"] == "type" and len(str(action.get("text"))) == 1:
        return NEW_WORD_PAUSE
    return PAUSES.get(action["kind"], USUAL_PAUSE)


async def play_round(room: Room, speed: float = 1, words: tuple[str, ...] = ()) -> None:
    """Returns when the round has finished, or the host has begun another. Raises `Refused` if it is stuck."""
    random, view, seat = Random(), room.view, room.seat or ""
    bot, number, refusals = Bot(random, words), view.room["round"], 0
    while view.room["phase"] != "finished" and view.room["round"] == number:
        if not (action := bot(view, seat) if can_move(view, seat) else None):
            await _next_change(room)
            continue
        await asyncio.sleep(_pause(action) * random.uniform(0.6, 1.4) / speed)
        if view.room["round"] != number:
            return
        try:
            await room.move(action)
            refusals = 0
        except Refused as refusal:
            # Someone else may have moved first. But on the same board, a strategy makes the same move for ever.
            refusals += refusal.code not in PASSING
            if refusals == MOST_REFUSALS:
                if refusal.code == "unknown_word":
                    raise Refused(refusal.code, KNOWS_NO_WORD) from None
                raise


async def _next_change(room: Room) -> None:
    seq = room.view.seq
    await room.until(lambda: room.view.seq != seq)
