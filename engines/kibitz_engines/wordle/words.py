"""Word lists, and the dictionary that says what counts as a word."""

from collections.abc import Awaitable, Callable, Iterable
from functools import cache, partial
from importlib.resources import files

from kibitz_engines import Refusal
from kibitz_engines.wordle.languages import checked_tag
from kibitz_engines.wordle.letters import LENGTHS, spelling_of
from kibitz_engines.wordle.spelling import parse_word

Dictionary = Callable[[str], Awaitable[bool]]
"""Says whether a word exists. When it cannot tell, it raises `Refusal("unavailable", ...)`."""


def _bundled(name: str) -> list[str]:
    return files("kibitz_engines.wordle").joinpath("data", name).read_text(encoding="utf-8").split()


@cache
def bundled_words() -> frozenset[str]:
    """Every word that the default dictionary knows."""
    return frozenset(_bundled("words.txt"))


@cache
def bundled_answers() -> tuple[str, ...]:
    """The common words, from which a random answer comes."""
    return tuple(_bundled("answers.txt"))


async def bundled_dictionary(word: str) -> bool:
    return word in bundled_words()


def dictionary_of(
    words: Iterable[str], otherwise: Dictionary | None = None, *, language: str | None = None
) -> Dictionary:
    """A dictionary of these words, which asks `otherwise` about the rest."""
    fold = None if language is None else spelling_of(checked_tag(language)).folded
    known = frozenset(map(fold or parse_word, words))

    async def dictionary(word: str) -> bool:
        return (fold(word) if fold else word) in known or (otherwise is not None and await otherwise(word))

    return dictionary


def parser_for(language: str | None, lengths: range = LENGTHS) -> Callable[[str], str]:
    """Gives a typed word in its stored form, or raises a `Refusal`. With no language a word is five characters."""
    return parse_word if language is None else partial(spelling_of(language).written, lengths=lengths)


async def checked_answer(text: str, dictionary: Dictionary | None, language: str | None = None) -> str:
    answer = parser_for(language)(text)
    if dictionary is not None and not await dictionary(answer):
        raise Refusal("unknown_word", "That answer is not in the dictionary. Set `any_answer` to use it anyway.")
    return answer
