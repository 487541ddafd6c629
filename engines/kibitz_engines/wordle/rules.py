"""Scores, hard mode and the result, which all follow from the answer and the list of guesses."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from kibitz_engines import Refusal
from kibitz_engines.wordle.letters import NO_LANGUAGE

MAX_GUESSES = 6
GUESSES_BEFORE_PEEK = 4

Mark = Literal["correct", "partial", "incorrect"]
Result = Literal["won", "lost"]

_WORST_TO_BEST: tuple[Mark, ...] = ("incorrect", "partial", "correct")


class Row(NamedTuple):
    """A guess and its score. Where a letter can be several characters, the guess is a tuple of its letters."""

    word: Sequence[str]
    marks: tuple[Mark, ...]


def score(answer: Sequence[str], guess: Sequence[str]) -> tuple[Mark, ...]:
    """Letters in their place use up the answer's letters first, and then the others do, from the left."""
    pairs = list(zip(answer, guess, strict=True))
    unused = [wanted for wanted, letter in pairs if wanted != letter]
    marks: list[Mark] = []
    for wanted, letter in pairs:
        if letter == wanted:
            marks.append("correct")
        elif letter in unused:
            unused.remove(letter)
            marks.append("partial")
        else:
            marks.append("incorrect")
    return tuple(marks)


def rows_of(answer: Sequence[str], guesses: Iterable[Sequence[str]]) -> list[Row]:
    return [Row(word, score(answer, word)) for word in guesses]


def result_of(answer: str, guesses: Sequence[str]) -> Result | None:
    if answer in guesses:
        return "won"
    return "lost" if len(guesses) >= MAX_GUESSES else None


def best_marks(rows: Iterable[Row]) -> dict[str, Mark]:
    """Each guessed letter's best mark, for a keyboard."""
    best: dict[str, Mark] = {}
    for word, marks in rows:
        for letter, mark in zip(word, marks, strict=True):
            best[letter] = max(mark, best.get(letter, mark), key=_WORST_TO_BEST.index)
    return best


def check_hard_mode(
    rows: Iterable[Row], guess: Sequence[str], capital: Callable[[str], str] = NO_LANGUAGE.capital
) -> None:
    """Refuses a guess that ignores a hint. The refusal tells only what these rows already show."""
    for word, marks in rows:
        for place, mark in enumerate(marks):
            if mark == "correct" and guess[place] != word[place]:
                raise Refusal("hard_mode", f"Letter {place + 1} must be {capital(word[place])}.")
        proved = Counter(letter for letter, mark in zip(word, marks, strict=True) if mark != "incorrect")
        for letter, count in proved.items():
            if guess.count(letter) < count:
                times = f" {count} times" if count > 1 else ""
                raise Refusal("hard_mode", f"The guess must use {capital(letter)}{times}.")
