"""Wordle with no server."""

from typing import Self

from kibitz_engines import Refusal
from kibitz_engines.wordle.rules import Mark, Result, Row, best_marks, check_hard_mode, result_of, rows_of
from kibitz_engines.wordle.spelling import parse_word
from kibitz_engines.wordle.words import Dictionary, bundled_dictionary, checked_answer


class Wordle:
    """One game. The constructor takes any five letters as the answer, and `create` asks a dictionary first."""

    def __init__(self, answer: str, *, hard: bool = False) -> None:
        self._answer = parse_word(answer)
        self._hard = hard
        self._guesses: list[str] = []

    @classmethod
    async def create(
        cls, answer: str, dictionary: Dictionary = bundled_dictionary, *, hard: bool = False, any_answer: bool = False
    ) -> Self:
        return cls(await checked_answer(answer, None if any_answer else dictionary), hard=hard)

    def guess(self, word: str) -> tuple[Mark, ...]:
        """Scores a guess, or raises a `Refusal` and uses no turn."""
        if self.over:
            raise Refusal("game_over", "The game is over.")
        word = parse_word(word)
        if self._hard:
            check_hard_mode(self.rows, word)
        self._guesses.append(word)
        return self.rows[-1].marks

    @property
    def rows(self) -> list[Row]:
        """A copy of the guesses and their scores."""
        return rows_of(self._answer, self._guesses)

    @property
    def keys(self) -> dict[str, Mark]:
        return best_marks(self.rows)

    @property
    def result(self) -> Result | None:
        return result_of(self._answer, self._guesses)

    @property
    def over(self) -> bool:
        return self.result is not None

    @property
    def answer(self) -> str | None:
        """None until the game is over."""
        return self._answer if self.over else None
