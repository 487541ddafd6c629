"""How many answers still fit a board, and which guesses tell most. It reads no list that a host has given."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kibitz_engines import Judgement, SightLike, View
from kibitz_engines.wordle.languages import UNDETERMINED, without_region
from kibitz_engines.wordle.rules import MAX_GUESSES, Row, score
from kibitz_engines.wordle.spelling import WORD_LENGTH
from kibitz_engines.wordle.strategy import Keys, fitting, language_of_round, playable_words, ranked, row_of
from kibitz_engines.wordle.words import bundled_answers, bundled_words

BEST_SHOWN = 5
POSITIONS_REMEMBERED = 256
WEAK_SHARE = 0.5
"""A guess is a mistake if it splits the answers into less than this share of the best guess's groups."""


class _Position(NamedTuple):
    possible: Sequence[Keys]
    best: dict[Keys, str]
    """Best first, each with its spelling."""


def analyse(board: SightLike, answers: tuple[str, ...]) -> View:
    """`answers` are the server's own, if it has any."""
    fields = {"status": board.fields["status"]}
    if (position := _position_of(board, answers)) is None:
        return View(fields)
    return View({**fields, "answers_left": len(position.possible), "best_guesses": list(position.best.values())})


def judge(before: SightLike, after: SightLike, answers: tuple[str, ...]) -> Judgement | None:
    row = before.fields.get("guesses")
    if row is None or after.fields["guesses"] != row + 1 or (position := _position_of(before, answers)) is None:
        return None
    possible, cols = position.possible, after.fields.get("cols", WORD_LENGTH)
    played = row_of(after, row, cols, language_of_round(after))
    word = "".join(after.cells[row, col]["char"] for col in range(cols)).upper()
    if after.fields["status"] == "won":
        if len(possible) == 1:
            return Judgement("safe", f"{word} was the only answer left.", row)
        return Judgement("guess", f"{word} won, with {len(possible):,} answers to choose from.", row)
    if not (left := len(fitting(possible, (played,)))):
        return Judgement("guess", f"{word} showed that the answer is not a common word.", row)

    def groups(guess: Keys) -> int:
        return len({score(answer, guess) for answer in possible})

    best, spelling = next(iter(position.best.items()))
    text = f"{word} left {left:,} of {len(possible):,} {'answers' if len(possible) > 1 else 'answer'}."
    is_last, can_win = row == MAX_GUESSES - 1, tuple(played.word) in map(tuple, possible)
    had_to_win = is_last or len(possible) == 1
    if (had_to_win and not can_win) or (not had_to_win and groups(played.word) < WEAK_SHARE * groups(best)):
        return Judgement("mistake", f"{text} {spelling.upper()} was better.", row)
    if not is_last and groups(played.word) == len(possible):
        return Judgement("safe", f"{text} It was sure to settle the word.", row)
    return Judgement("guess", text, row)


def _position_of(board: SightLike, answers: tuple[str, ...]) -> _Position | None:
    """None where the answer comes from a host's list, or from a language for which there is no list."""
    fields, language = board.fields, language_of_round(board)
    cols = fields.get("cols", WORD_LENGTH)
    is_english = language is None or (cols == WORD_LENGTH and without_region(language) in ("en", UNDETERMINED))
    if "word_count" in fields or not (answers or is_english):
        return None
    rows = tuple(row_of(board, row, cols, language) for row in range(fields["guesses"]))
    position = _position(answers, language, cols, rows, fields.get("hard", False))
    return position if position.possible else None


@lru_cache(maxsize=POSITIONS_REMEMBERED)
def _position(
    answers: tuple[str, ...], language: str | None, cols: int, rows: tuple[Row, ...], hard: bool
) -> _Position:
    spellings = playable_words(answers, language, cols)
    words: Sequence[Keys] = list(spellings) if answers else bundled_answers()
    possible = fitting(words, rows)
    if not possible and not answers:  # A chosen answer can be any word.
        possible = fitting(sorted(bundled_words()), rows)
    best = ranked(possible, words, rows, hard)[:BEST_SHOWN]
    return _Position(possible, {keys: spellings.get(keys, "".join(keys)) for keys in best})
