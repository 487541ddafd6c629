"""Wordle with no server."""

from typing import Self

from kibitz_engines import Refusal
from kibitz_engines.wordle.languages import checked_tag
from kibitz_engines.wordle.letters import NO_LANGUAGE, Word, five_characters, spelling_of
from kibitz_engines.wordle.rules import Mark, Result, Row, best_marks, check_hard_mode, result_of, rows_of
from kibitz_engines.wordle.words import Dictionary, bundled_dictionary, checked_answer


class Wordle:
    """One game. The constructor takes any word as the answer, and `create` asks a dictionary first.

    A word has five letters, or from 2 to 10 with a `language`.
    """

    def __init__(self, answer: str, *, hard: bool = False, language: str | None = None) -> None:
        self._spelling = None if language is None else spelling_of(checked_tag(language))
        self._answer = self._spelling.word(answer) if self._spelling else five_characters(answer)
        self._hard = hard
        self._guesses: list[Word] = []

    @classmethod
    async def create(
        cls,
        answer: str,
        dictionary: Dictionary = bundled_dictionary,
        *,
        hard: bool = False,
        any_answer: bool = False,
        language: str | None = None,
    ) -> Self:
        if language is None:
            return cls(await checked_answer(answer, None if any_answer else dictionary), hard=hard)
        answer = await checked_answer(answer, None if any_answer else dictionary, checked_tag(language))
        return cls(answer, hard=hard, language=language)

    def guess(self, word: str) -> tuple[Mark, ...]:
        """Scores a guess, or raises a `Refusal` and uses no turn."""
        if self.over:
            raise Refusal("game_over", "The game is over.")
        guess = self._spelling.guess(word, self._answer) if self._spelling else five_characters(word)
        if self._hard:
            check_hard_mode(self.rows, guess.keys, (self._spelling or NO_LANGUAGE).capital)
        self._guesses.append(guess)
        return self.rows[-1].marks

    @property
    def rows(self) -> list[Row]:
        """A copy of the guesses and their scores. With a language, each is a tuple of its letters as they count."""
        return rows_of(self._answer.keys, (guess.keys for guess in self._guesses))

    @property
    def keys(self) -> dict[str, Mark]:
        return best_marks(self.rows)

    @property
    def result(self) -> Result | None:
        return result_of(self._answer.text, [guess.text for guess in self._guesses])

    @property
    def over(self) -> bool:
        return self.result is not None

    @property
    def answer(self) -> str | None:
        """None until the game is over."""
        return self._answer.text if self.over else None
