"""A bot in a seat, playing slowly enough to watch."""

import asyncio
from random import Random

from kibitz_client import Refused, Room
from kibitz_client.bots.any_game import Bot
from kibitz_client.turns import can_move, menu
from kibitz_protocol.views import Json

# About how long a person takes over each kind of move, in seconds. A menu has a log to read first.
PAUSES = {"type": 0.3, "guess": 0.8, "reveal": 0.6, "flag": 0.45, "chord": 0.5, "answer": 4.0}
USUAL_PAUSE = 1.6
NEW_WORD_PAUSE = 2.5
# A host's move is taken to be "Next", so everyone gets time to read.
HOST_PAUSE = 5.0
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
        if not (action := bot(view, seat) if _should_move(room) else None):
            await _next_change(room)
            continue
        was_offered = _is_offered(action, room)
        pause = HOST_PAUSE if _sets_pace(room) else _pause(action)
        await asyncio.sleep(pause * random.uniform(0.6, 1.4) / speed)
        if view.room["round"] != number:
            return
        if not _should_move(room) or (was_offered and not _is_offered(action, room)):
            continue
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


def _sets_pace(room: Room) -> bool:
    return bool(room.view.room.get("hosted")) and room.seat == room.view.room["host"]


def _should_move(room: Room) -> bool:
    """A host who does not play lets the game's own clock run out, and so never cuts a question short."""
    return can_move(room.view, room.seat or "") and not (_sets_pace(room) and "deadline" in room.board.fields)


def _is_offered(action: Json, room: Room) -> bool:
    return any(item["action"] == action for item in menu(room.view, room.seat or ""))


async def _next_change(room: Room) -> None:
    def state() -> tuple[object, ...]:
        # One entry can bring a move's diff, and then the round's end or a new host.
        return room.view.seq, *(room.view.room[key] for key in ("round", "phase", "host"))

    before = state()
    await room.until(lambda: state() != before)
