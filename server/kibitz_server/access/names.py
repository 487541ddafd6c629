"""Names that a host can see and tell apart, and lines that stay on their line."""

import unicodedata
from collections.abc import Iterable
from itertools import count

import regex

from kibitz_engines import Refusal

# These would reorder the text around a name.
BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
# Some of these belong inside a name, as joiners do in emoji and in Persian. U+2800 is the empty Braille cell.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800]")
_VISIBLE = regex.compile(r"[^\p{M}\s]")


def clean_name(name: str | None, longest: int) -> str:
    """A name on one line, or an empty string for one with nothing to see."""
    cleaned = _on_one_line(name or "")
    if len(cleaned) > longest:
        raise Refusal("too_large", f"`name` may have at most {longest} characters (max_name_length).")
    if any(map(_is_control, cleaned)):
        raise Refusal("bad_message", "`name` must not hold control characters.")
    return _if_visible(cleaned)


def tidy_name(name: str, longest: int) -> str:
    """For a name that the host site gave, which its user cannot be asked to change."""
    return _if_visible("".join(char for char in _on_one_line(name) if not _is_control(char))[:longest])


def clean_line(text: str, longest: int) -> str:
    """A line of chat. Controls are dropped and not refused, as pasted text often has some."""
    # Normalising is slow for thousands of accents, and can only shorten a text by about this much.
    cleaned = text if len(text) > 4 * longest else "".join(char for char in _on_one_line(text) if not _is_control(char))
    if len(cleaned) > longest:
        raise Refusal("too_large", f"A line may have at most {longest} characters.")
    if not _if_visible(cleaned):
        raise Refusal("bad_message", "`text` is empty.")
    return cleaned.strip()


def distinct_name(name: str, taken: Iterable[str], longest: int) -> str:
    """The name itself, or with the lowest number that makes it look like none that is taken."""
    looks = set(map(_look_of, taken))
    if not name or _look_of(name) not in looks:
        return name
    numbered = (f"{name[: max(0, longest - len(str(n)) - 1)].rstrip()} {n}".lstrip() for n in count(2))
    return next(each for each in numbered if _look_of(each) not in looks)


def _look_of(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).casefold().split())


def _if_visible(name: str) -> str:
    return name if _VISIBLE.search(_look_of(name)) else ""


def _on_one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs") or unicodedata.bidirectional(char) in BIDI_CONTROLS
