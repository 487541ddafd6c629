"""Every close code, and the HTTP status of every error code."""

from enum import IntEnum


class Close(IntEnum):
    TOO_LARGE = 1009
    RESTARTING = 1012
    TRY_LATER = 1013
    BAD_HELLO = 4400
    FORBIDDEN = 4403
    NO_ROOM = 4404
    SEAT_TAKEN = 4409
    RATE_LIMITED = 4429
    HALTED = 4503


_FINAL = {Close.TOO_LARGE, Close.BAD_HELLO, Close.FORBIDDEN, Close.NO_ROOM, Close.SEAT_TAKEN}

_HTTP_STATUS = {
    "not_allowed": 403,
    "unknown_player": 403,
    "not_found": 404,
    "unknown_room": 404,
    "unknown_round": 404,
    "unknown_code": 404,
    "unknown_challenge": 404,
    "unknown_ticket": 404,
    "room_full": 409,
    "already_matched": 409,
    "too_large": 413,
    "rate_limited": 429,
    "unavailable": 503,
    "internal": 503,
}


def reconnects(close_code: int) -> bool:
    """Whether a client should try again. It should after any code that it does not know."""
    return close_code not in _FINAL


def http_status(error_code: str) -> int:
    return _HTTP_STATUS.get(error_code, 400)
