"""Wordle's options and actions, as clients send them."""

from kibitz_engines import Action, BadOptions, Options
from kibitz_engines.wordle.codec import decode_answer


class WordleOptions(Options):
    answer: str | None = None
    code: str | None = None
    any_answer: bool = False
    known_words_only: bool = False
    hard: bool = False
    seed: str | None = None

    def chosen_answer(self) -> str | None:
        if sum(option is not None for option in (self.answer, self.code, self.seed)) > 1:
            raise BadOptions("Give at most one of `answer`, `code` and `seed`.")
        return self.answer if self.code is None else decode_answer(self.code)


class Guess(Action):
    word: str


class Type(Action):
    text: str


class Peek(Action):
    pass
