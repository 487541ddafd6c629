"""Words for the refusals whose own message is for programmers."""

from kibitz_client import Refused

PAUSED = "The server has paused this game, because it was taking too long. No move is lost."

_BY_CODE = {
    "stale_move": "Someone else moved first, so your move was not played. Take another look.",
    "stale_round": "A new round began, so your move was not played.",
    "stale_poll": "That poll has just closed, so your vote did not count.",
    "rate_limited": "That was too much at once. Wait a moment, and try again.",
}
_BY_MENTION = {
    "game is paused": PAUSED,
    "player_key": "You have no player here yet. Start this command again to get one.",
    "only between rounds": "That can change only between rounds.",
    "room.restart": "This round has already started. /again begins the next.",
    "`seat` is not": "No seat has that number or name. /seats lists them.",
    "`seat` is the host": "That is your own seat.",
    "last person cannot leave": "You are the last person here, so the seat stays yours. /quit closes this screen.",
    "someone else the host first": "This game needs a host. Make someone else the host first, with /host SEAT.",
    "`name`": "Give a short name that others can read.",
}


def in_plain_words(refusal: Refused) -> str:
    mentioned = (words for mention, words in _BY_MENTION.items() if mention in refusal.message)
    if "(slow_ms)" in refusal.message:
        return refusal.message.replace(" (slow_ms)", "")
    if "(max_name_length)" in refusal.message:
        return refusal.message.replace("`name`", "A name").replace(" (max_name_length)", "")
    return _BY_CODE.get(refusal.code) or next(mentioned, refusal.message)
