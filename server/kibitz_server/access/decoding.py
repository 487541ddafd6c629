"""Turns what clients send into typed values, or into a refusal that names the fault."""

import unicodedata
from typing import TypeVar

import msgspec

from kibitz_engines import Refusal

T = TypeVar("T")

UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
LONGEST_REASON = 200
# These would reorder the text around a name.
BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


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


def clean_name(name: str | None, longest: int) -> str:
    """A name on one line, or an empty string for none."""
    cleaned = _on_one_line(name or "")
    if len(cleaned) > longest:
        raise Refusal("too_large", f"`name` may have at most {longest} characters (max_name_length).")
    if any(map(_is_control, cleaned)):
        raise Refusal("bad_message", "`name` must not hold control characters.")
    return cleaned


def tidy_name(name: str, longest: int) -> str:
    """For a name that the host site gave, which its user cannot be asked to change."""
    return "".join(char for char in _on_one_line(name) if not _is_control(char))[:longest]


def _on_one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs") or unicodedata.bidirectional(char) in BIDI_CONTROLS
