"""Wordle's options and actions, as clients send them."""

from typing import Annotated

from msgspec import Meta, Struct

from kibitz_engines import Action, BadOptions, Options
from kibitz_engines.wordle.codec import decode_answer
from kibitz_engines.wordle.languages import LANGUAGES


class Deal(Struct, omit_defaults=True):
    """What `prepare` worked out for a round with a language or a list. The server sets it."""

    language: str
    letters: tuple[str, ...]
    keys: tuple[str, ...]
    right_to_left: bool = False
    keyboard: list[str] = []
    same_letters: dict[str, str] = {}
    word_number: int | None = None
    word_count: int | None = None
    also_known: list[int] = []
    """Checksums of the list's words, which may be long. Each racer's board is stored with a copy."""


class WordleOptions(Options):
    answer: str | None = None
    code: str | None = None
    any_answer: bool = False
    known_words_only: bool = False
    hard: bool = False
    seed: str | None = None
    words: list[str] | str | None = None
    language: Annotated[str, Meta(examples=list(LANGUAGES))] | None = None
    deal: Deal | None = None

    def chosen_answer(self) -> str | None:
        if sum(option is not None for option in (self.answer, self.code, self.seed)) > 1:
            raise BadOptions("Give at most one of `answer`, `code` and `seed`.")
        if self.words is not None and self.deal is None and (self.answer, self.code) != (None, None):
            raise BadOptions("With `words` the list gives the answer, so leave out `answer` and `code`.")
        return self.answer if self.code is None else decode_answer(self.code)


class Guess(Action):
    word: str


class Type(Action):
    text: str


class Peek(Action):
    pass
