"""Plays Wordle: it guesses the word that splits the possible answers into the most groups."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from heapq import nlargest
from itertools import chain, cycle
from string import ascii_lowercase
from typing import Any

from kibitz_engines import Refusal, SightLike, Stream
from kibitz_engines.wordle.languages import UNDETERMINED, without_region
from kibitz_engines.wordle.letters import Word, five_characters, spelling_of
from kibitz_engines.wordle.rules import MAX_GUESSES, Row, score
from kibitz_engines.wordle.spelling import WORD_LENGTH
from kibitz_engines.wordle.words import bundled_answers, bundled_words

OPENERS = ("slate", "crane", "audio", "house", "train", "light")
# Scoring every word against every answer takes seconds, so only the most promising guesses are tried.
SHORTLIST = 25
ANSWERS_SAMPLED = 200
GAMES_REMEMBERED = 1_024
"""Positions, of which the early ones cost most and come up most."""

Keys = Sequence[str]


def choose(view: SightLike, words: tuple[str, ...] = (), casual: Stream | None = None) -> dict[str, Any]:
    """Guesses from `words`, or else from the bundled ones where they suit the round.

    With `casual` randomness it takes any bundled answer that fits, as a person would.
    """
    fields = view.fields
    language, cols, hard = language_of_round(view), fields.get("cols", WORD_LENGTH), fields.get("hard", False)
    rows = tuple(row_of(view, row, cols, language) for row in range(fields["guesses"]))
    if words:
        playable = playable_words(words, language, cols)
        best = _best(fitting(list(playable), rows), list(playable), rows, hard)
        word = best and playable[best]
    elif language is None or (cols == WORD_LENGTH and without_region(language) in ("en", UNDETERMINED)):
        if casual is not None and (answers := _fitting_answers(rows) if rows else OPENERS):
            word = casual.choice(answers)
        else:
            word = _bundled_word(rows, hard) if rows else OPENERS[0]
    else:
        word = None
    if not word:
        # The answer is in no list. A dictionary and hard mode both still accept the last guess.
        may_be_refused = fields.get("known_words_only", language is None)
        word = rows[-1].word if rows and may_be_refused else _made_up(view, rows, cols)
    return {"kind": "guess", "word": "".join(word)}


def language_of_round(view: SightLike) -> str | None:
    """None for a round of five characters."""
    return view.fields.get("language", UNDETERMINED) if "cols" in view.fields else None


def split(text: str, language: str | None) -> Word:
    return five_characters(text) if language is None else spelling_of(language).word(text)


def row_of(view: SightLike, row: int, cols: int, language: str | None) -> Row:
    cells = [view.cells[row, col] for col in range(cols)]
    keys = (cell["char"] if language is None else spelling_of(language).folded(cell["char"]) for cell in cells)
    return Row(tuple(keys), tuple(cell["status"] for cell in cells))


@lru_cache(maxsize=16)
def playable_words(words: tuple[str, ...], language: str | None, cols: int) -> dict[Keys, str]:
    playable: dict[Keys, str] = {}
    for text in words:
        with suppress(Refusal):
            if len((word := split(text, language)).keys) == cols:
                playable[word.keys] = word.text
    return playable


@lru_cache(maxsize=GAMES_REMEMBERED)
def _bundled_word(rows: tuple[Row, ...], hard: bool) -> Keys | None:
    possible = _fitting_answers(rows) or fitting(sorted(bundled_words()), rows)
    return _best(possible, bundled_answers(), rows, hard)


def _fitting_answers(rows: tuple[Row, ...]) -> Sequence[Keys]:
    return _answers_by_marks(rows[:-1], rows[-1].word).get(rows[-1].marks, ()) if rows else bundled_answers()


@lru_cache(maxsize=GAMES_REMEMBERED)
def _answers_by_marks(earlier: tuple[Row, ...], guess: Keys) -> dict[Keys, list[Keys]]:
    groups: dict[Keys, list[Keys]] = {}
    for answer in _fitting_answers(earlier):
        groups.setdefault(score(answer, guess), []).append(answer)
    return groups


def _best(possible: Sequence[Keys], others: Sequence[Keys], rows: tuple[Row, ...], hard: bool) -> Keys | None:
    return next(iter(ranked(possible, others, rows, hard)), None)


def ranked(possible: Sequence[Keys], others: Sequence[Keys], rows: tuple[Row, ...], hard: bool) -> list[Keys]:
    """The most promising guesses, best first."""
    letters = Counter(letter for word in possible for letter in set(word))
    # A letter tells most when half of the possible answers have it.
    worth = Counter({letter: min(count, len(possible) - count) for letter, count in letters.items()})

    def promise(word: Keys) -> int:
        return sum(map(worth.__getitem__, set(word)))

    guesses = nlargest(SHORTLIST, possible, key=promise)
    if not hard and len(possible) > 2 and len(rows) < MAX_GUESSES - 1:
        guesses += nlargest(SHORTLIST, others, key=promise)
    sample = possible[:: len(possible) // ANSWERS_SAMPLED + 1]
    # A word that may be the answer is worth one group more, as it can win at once.
    return sorted(
        dict.fromkeys(guesses),
        key=lambda guess: -len({score(answer, guess) for answer in sample}) - (guess in possible),
    )


def fitting(words: Sequence[Keys], rows: tuple[Row, ...]) -> Sequence[Keys]:
    for guess, marks in rows:
        words = [word for word in words if score(word, guess) == marks]
    return words


def _made_up(view: SightLike, rows: tuple[Row, ...], cols: int) -> Keys:
    """No word, but letters that use every hint, with untried ones in the places that are left."""
    placed = {col: word[col] for word, marks in rows for col in range(cols) if marks[col] == "correct"}
    proved = Counter[str]()
    for word, marks in rows:
        proved |= Counter(letter for letter, mark in zip(word, marks, strict=True) if mark != "incorrect")
    for letter in (proved - Counter(placed.values())).elements():
        free = [col for col in range(cols) if col not in placed]
        placed[min(free, key=lambda col: any(word[col] == letter for word, _ in rows))] = letter
    alphabet = "".join(view.fields.get("keyboard", ascii_lowercase))
    tried = {*view.fields.get("keys", ()), *view.fields.get("same_letters", ())}
    fillers = chain((letter for letter in alphabet if letter not in tried), cycle(list(proved) or list(alphabet)))
    return [placed.get(col) or next(fillers) for col in range(cols)]
