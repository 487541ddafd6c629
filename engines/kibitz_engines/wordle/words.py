"""Word lists, and the dictionary that says what counts as a word."""

from collections.abc import Awaitable, Callable, Iterable
from functools import cache
from importlib.resources import files

from kibitz_engines import Refusal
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


def dictionary_of(words: Iterable[str], otherwise: Dictionary | None = None) -> Dictionary:
    """A dictionary of these words, which asks `otherwise` about the rest."""
    known = frozenset(map(parse_word, words))

    async def dictionary(word: str) -> bool:
        return word in known or (otherwise is not None and await otherwise(word))

    return dictionary


async def checked_answer(text: str, dictionary: Dictionary | None) -> str:
    answer = parse_word(text)
    if dictionary is not None and not await dictionary(answer):
        raise Refusal("unknown_word", "That answer is not in the dictionary. Set `any_answer` to use it anyway.")
    return answer
