"""Reads a list of words as people keep one.

Each line gives one word: its first column, less any numbering. A list that is all on one line gives every word there.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import orjson
import regex

from kibitz_engines import BadOptions, Refusal
from kibitz_engines.wordle.spelling import LONGEST_TEXT

EXAMPLES = 3
LONGEST_EXAMPLE = 40

_HOW_TO_SAVE = "Save the file as UTF-8: choose Save As, and then the encoding UTF-8 or the type CSV UTF-8."
_COMMAS = ",،、，"
_SEPARATORS = f"{_COMMAS};؛；\t"
_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_SEPARATOR_OR_LABEL_END = re.compile(f"[{_SEPARATORS}:]")
_COLUMN_END = re.compile(rf"[{_SEPARATORS}/|=:(\[]|\s[\W\d]")
# A comment, the fence of a Markdown block, or a spreadsheet's note of its separator. `#1` is numbering.
_REMARK = re.compile(r"#(?!\d)|//|```|sep=")
# Such as `12.`, `b)`, `iv.`, a bullet or a quote. A digit that touches the letters, as in `1st`, is part of the word.
_BEFORE_THE_WORD = regex.compile(r"(?:\(?(?:\p{L}|[ivxIVX]+)[.)]\s)?[^\p{L}\p{M}]*+(?<!\d)")
_AFTER_THE_WORD = regex.compile(r"(?r)[\s\p{P}\p{Cf}]*")


@dataclass
class WordList:
    words: list[str] = field(default_factory=list)
    """In their order, and each once."""
    skipped: int = 0
    examples: list[str] = field(default_factory=list)
    """The first few entries that were skipped, each with its place and the cause."""
    repeats: int = 0
    with_more_columns: int = 0

    def notes(self) -> list[str]:
        """Sentences that tell of all that was left out."""
        counts = {
            "Lines of which only the first column was read": self.with_more_columns,
            "Repeats left out": self.repeats,
            "Skipped, as they cannot be played": self.skipped,
        }
        return [*(f"{what}: {count:,}." for what, count in counts.items() if count), *self.examples]


def read_list(source: str | Sequence[str], parse: Callable[[str], str]) -> WordList:
    """Takes a list's text, or its items. `parse` gives an entry's word, or raises a `Refusal` to have it skipped."""
    found = WordList()
    for _ in reading_steps(source, parse, found):
        pass
    return found


def reading_steps(
    source: str | Sequence[str],
    parse: Callable[[str], str],
    found: WordList,
    *,
    most_words: int | None = None,
    most_entries: int | None = None,
) -> Iterator[None]:
    """Reads a list into `found`, and stops between entries so that the caller can let other work run."""
    words = dict[str, None]()
    unit, entries = _entries(source, None if most_entries is None else most_entries + 1)
    yield
    for count, (number, entry) in enumerate(entries):
        yield
        if count == most_entries:
            raise BadOptions(f"A list may have {most_entries:,} entries, and this one goes on at {unit} {number}.")
        if "\ufffd" in entry or "\0" in entry:
            raise BadOptions(f"{unit.title()} {number} is not UTF-8 text. {_HOW_TO_SAVE}")
        try:
            column, has_more = _first_column(entry)
            word = parse(column)
        except Refusal as refusal:
            found.skipped += 1
            if len(found.examples) < EXAMPLES:
                found.examples.append(f"{unit.title()} {number}, {entry[:LONGEST_EXAMPLE]!r}: {refusal.message}")
            continue
        found.repeats += word in words
        found.with_more_columns += has_more
        words[word] = None
        if most_words is not None and len(words) > most_words:
            raise BadOptions(f"A list may have {most_words} words, and this one has more from {unit} {number} on.")
    if not words:
        problem = "The list has no words that can be played." if found.skipped else "The list has no words."
        raise BadOptions(" ".join([problem, *found.examples]))
    found.words = list(words)


def _entries(source: str | Sequence[str], most_lines: int | None) -> tuple[str, Iterable[tuple[int, str]]]:
    """What the list's places are called, and each entry with the number of its place."""
    if isinstance(source, str):
        text = source.removeprefix("\ufeff")
        if (items := _json_array(text)) is None:
            return "line", _across_or_down(_numbered(text.splitlines(), most_lines))
        source = items
    return "item", _numbered(source, most_lines)


def _json_array(text: str) -> list[str] | None:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    if not isinstance(value, list | dict):
        return None
    if isinstance(value, dict) or not all(isinstance(item, str) for item in value):
        raise BadOptions('A list in JSON must be an array of words, such as ["house", "tree"].')
    return value


def _numbered(lines: Iterable[str], most: int | None) -> list[tuple[int, str]]:
    # A spreadsheet pads its rows with separators, and an empty row is nothing else.
    trimmed = (line.strip().strip(f"{_SEPARATORS} ") for line in lines)
    return list(islice(((number, line) for number, line in enumerate(trimmed, 1) if line), most))


def _across_or_down(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    content = [(number, line) for number, line in lines if not _REMARK.match(line)]
    across = _line_with_the_whole_list(content)
    for number, line in lines:
        if number == across:
            yield from ((number, entry) for entry in _words_across(line, alone=len(content) == 1))
        else:
            yield number, line


def _line_with_the_whole_list(lines: list[tuple[int, str]]) -> int | None:
    """The only line, or the only one with separators if it has more entries than there are lines, as under a title.

    Any other separators make columns, as in a long list where one word has three translations.
    """
    if len(lines) == 1:
        return lines[0][0]
    match list(islice(((number, line) for number, line in lines if _SEPARATOR.search(line)), 2)):
        case [(number, line)] if len(_SEPARATOR.split(line)) > len(lines):
            return number
    return None


def _words_across(line: str, *, alone: bool) -> list[str]:
    separators = _SEPARATOR.findall(line)
    if len(separators) == 1 and not (alone and separators[0] in _COMMAS):
        return [line]  # A word and its translation, as in `house;Haus`.
    parts = _SEPARATOR_OR_LABEL_END.split(line) if separators else line.split()
    return [part.strip() for part in parts if any(map(str.isalpha, part))] or [line]


def _first_column(entry: str) -> tuple[str, bool]:
    """The column, and whether there are letters after it."""
    if unicodedata.normalize("NFKC", entry[:LONGEST_TEXT]).isalpha():
        return entry, False
    if _REMARK.match(entry):
        raise Refusal("not_letters", "This is a comment.")
    column, *rest = _COLUMN_END.split(entry, maxsplit=1)
    if not column.isalpha():
        before = _BEFORE_THE_WORD.match(entry)
        column, *rest = _COLUMN_END.split(entry[before.end() if before else 0 :], maxsplit=1)
        after = _AFTER_THE_WORD.match(column)
        column = column[: after.start() if after else None] or entry
    return column, any(map(str.isalpha, "".join(rest)))
