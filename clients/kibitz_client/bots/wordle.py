"""Plays Wordle: it guesses the word that splits the possible answers into the most groups."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest
from typing import Any

from kibitz_engines.wordle import MAX_GUESSES, WORD_LENGTH, Row, bundled_answers, bundled_words, score
from kibitz_protocol import BoardView

OPENER = "slate"
# Scoring every word against every answer takes seconds, so only the most promising guesses are tried.
SHORTLIST = 25
ANSWERS_SAMPLED = 200


def choose(view: BoardView) -> dict[str, Any]:
    lines = [[view.cells[row, col] for col in range(WORD_LENGTH)] for row in range(view.fields["guesses"])]
    rows = tuple(Row("".join(cell["char"] for cell in line), tuple(cell["status"] for cell in line)) for line in lines)
    return {"kind": "guess", "word": _next_word(rows, view.fields.get("hard", False)) if rows else OPENER}


@lru_cache(maxsize=1024)
def _next_word(rows: tuple[Row, ...], hard: bool) -> str:
    possible = _fitting(bundled_answers(), rows) or _fitting(sorted(bundled_words()), rows)
    if not possible:
        # The answer is in no list. The last guess is one that hard mode still accepts.
        return rows[-1].word
    letters = Counter(letter for word in possible for letter in set(word))
    # A letter tells most when half of the possible answers have it.
    worth = Counter({letter: min(count, len(possible) - count) for letter, count in letters.items()})

    def promise(word: str) -> int:
        return sum(map(worth.__getitem__, set(word)))

    guesses = nlargest(SHORTLIST, possible, key=promise)
    if not hard and len(possible) > 2 and len(rows) < MAX_GUESSES - 1:
        guesses += nlargest(SHORTLIST, bundled_answers(), key=promise)
    sample = possible[:: len(possible) // ANSWERS_SAMPLED + 1]
    # A word that may be the answer is worth one group more, as it can win at once.
    return max(guesses, key=lambda guess: len({score(answer, guess) for answer in sample}) + (guess in possible))


def _fitting(words: Sequence[str], rows: tuple[Row, ...]) -> Sequence[str]:
    for guess, marks in rows:
        words = [word for word in words if score(word, guess) == marks]
    return words
