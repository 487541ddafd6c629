"""Turns what clients send into typed values, or into a refusal that names the fault."""

from typing import TypeVar

import msgspec

from kibitz_engines import Refusal

T = TypeVar("T")

UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
LONGEST_REASON = 200


def decode(
    decoder: "msgspec.json.Decoder[T]", data: bytes | str | msgspec.Raw, what: str, code: str = "bad_message"
) -> T:
    try:
        return decoder.decode(data)
    except UNREADABLE as error:
        raise refusal_of(error, what, code) from None


def refusal_of(error: Exception, what: str, code: str = "bad_message") -> Refusal:
    """For the two decoders that every move passes, which are called directly and catch `UNREADABLE` themselves."""
    reason = "It is nested too deeply" if isinstance(error, RecursionError) else str(error).replace("`$.", "`")
    if len(reason) > LONGEST_REASON:
        reason = f"{reason[: LONGEST_REASON // 2]}…{reason[-LONGEST_REASON // 2 :]}"
    return Refusal(code, f"Bad {what}. {reason}.")
