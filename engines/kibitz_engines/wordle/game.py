"""Wordle as a Kibitz game."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, ClassVar, Self, cast

from msgspec.structs import replace

from kibitz_engines import Cell, Game, IllegalMove, Prep, Refusal, Standing, Turn, View
from kibitz_engines.wordle.picking import Suggestions, Vocabulary
from kibitz_engines.wordle.rules import (
    GUESSES_BEFORE_PEEK,
    MAX_GUESSES,
    Mark,
    Row,
    best_marks,
    check_hard_mode,
    result_of,
    rows_of,
)
from kibitz_engines.wordle.spelling import WORD_LENGTH, parse_draft, parse_word
from kibitz_engines.wordle.wire import Guess, Peek, Type, WordleOptions
from kibitz_engines.wordle.words import Dictionary, bundled_dictionary, checked_answer

Move = Guess | Type | Peek


class WordleGame(Game[WordleOptions, Move]):
    name = "wordle"
    title = "Wordle"
    modes = ("solo", "coop", "race")
    secret_options = ("answer", "code", "seed")
    reports_cells = True
    vocabulary: ClassVar[Vocabulary] = Vocabulary()

    answer: str
    hard: bool = False
    known_words_only: bool = False
    guesses: list[str] = []
    keys: dict[str, Mark] = {}
    """This follows from the guesses. It is kept so that typing a letter scores nothing."""
    draft: str = ""
    started: bool = False
    assisted: bool = False
    shows_answer: bool = False

    @classmethod
    def with_words(
        cls,
        *,
        dictionary: Dictionary = bundled_dictionary,
        answers: Iterable[str] | None = None,
        suggestions: Suggestions | None = None,
    ) -> type[Self]:
        """The same game with other words. Stored rounds need none of them, so either class opens the other's."""
        listed = None if answers is None else sorted(set(map(parse_word, answers)))
        if listed == []:
            raise ValueError("`answers` has no words")
        return cast(type[Self], type(cls.__name__, (cls,), {"vocabulary": Vocabulary(dictionary, listed, suggestions)}))

    @classmethod
    async def prepare(cls, options: WordleOptions, prep: Prep) -> WordleOptions:
        chosen = options.chosen_answer()
        if chosen is None:
            # The word of a daily puzzle or a challenge stays secret for long, so no outside service suggests it.
            repeatable = options.seed is not None or (prep.shared and prep.mode != "race")
            answer = await cls.vocabulary.pick_answer(prep.randomness.stream("answer"), repeatable=repeatable)
        else:
            answer = await checked_answer(chosen, None if options.any_answer else cls.vocabulary.dictionary)
        return replace(options, answer=answer, code=None, seed=None)

    @classmethod
    def start(cls, options: WordleOptions, turn: Turn) -> Self:
        answer = options.chosen_answer()
        if answer is None:
            raise ValueError("start Wordle with the options that `prepare` returned, as it picks the answer")
        return cls(parse_word(answer), options.hard, options.known_words_only)

    def needs_look_up(self, action: Move) -> bool:
        return self.known_words_only and isinstance(action, Guess)

    async def look_up(self, action: Move, prep: Prep) -> bool | None:
        if not (self.needs_look_up(action) and isinstance(action, Guess)):
            return None
        try:
            word = parse_word(action.word)
        except Refusal:
            return None  # `apply` refuses it, in its turn.
        return word == self.answer or await self.vocabulary.dictionary(word)

    def apply(self, action: Move, turn: Turn) -> dict[str, str] | None:
        if isinstance(action, Peek):
            return self._peek(turn)
        if isinstance(action, Type):
            self._type(parse_draft(action.text), turn)
        else:
            self._guess(parse_word(action.word), turn)
        self.started = self.started or bool(self.draft or self.guesses)
        return None

    def on_round_end(self) -> None:
        self.shows_answer = True

    def view(self) -> View:
        fields = self._public_fields()
        fields.update(keys=self.keys, answer=self.answer if self.shows_answer else None)
        return View(fields, self._cells())

    def masked_view(self) -> View:
        cells = [{"row": cell["row"], "col": cell["col"], "status": cell["status"]} for cell in self._cells()]
        return View(self._public_fields(), cells)

    def standing(self, elapsed_ms: int) -> Standing:
        used = f"{len(self.guesses)}/{MAX_GUESSES}"
        result = result_of(self.answer, self.guesses)
        if result != "won":
            return Standing((1,), f"X/{MAX_GUESSES}" if result else f"unsolved, {used}")
        if self.assisted:
            return Standing((1,), f"{used}, assisted")
        return Standing((0, len(self.guesses), elapsed_ms), f"{used} in {elapsed_ms / 1000:.2f} s")

    @classmethod
    def category(cls, options: WordleOptions) -> str:
        return "hard" if options.hard else "normal"

    @classmethod
    def cell_count(cls, options: WordleOptions) -> int:
        return MAX_GUESSES * WORD_LENGTH

    def _type(self, draft: str, turn: Turn) -> None:
        row = len(self.guesses)
        for col, (old, new) in enumerate(zip_longest(self.draft, draft)):
            if old != new:
                turn.changed.append(_cell(row, col, new, "typing") if new else {"row": row, "col": col})
        self.draft = draft

    def _guess(self, word: str, turn: Turn) -> None:
        if self.known_words_only and not turn.found and word != self.answer:
            raise Refusal("unknown_word", "That word is not in the dictionary.")
        if self.hard:
            check_hard_mode(rows_of(self.answer, self.guesses), word)
        self.guesses.append(word)
        rows = rows_of(self.answer, self.guesses)
        turn.changed += _scored_cells(len(rows) - 1, rows[-1])
        self.keys, self.draft = best_marks(rows), ""
        self.shows_answer = turn.mode != "race" and result_of(self.answer, self.guesses) is not None

    def _peek(self, turn: Turn) -> dict[str, str]:
        if turn.mode == "race":
            raise IllegalMove("The answer cannot be shown in a race.")
        if len(self.guesses) < GUESSES_BEFORE_PEEK:
            raise IllegalMove(f"The answer can be shown after {GUESSES_BEFORE_PEEK} guesses.")
        self.assisted = True
        return {"answer": self.answer}

    def _public_fields(self) -> dict[str, Any]:
        status = result_of(self.answer, self.guesses) or ("playing" if self.started else "ready")
        return {"status": status, "guesses": len(self.guesses), "hard": self.hard, "assisted": self.assisted}

    def _cells(self) -> Iterator[Cell]:
        for row, scored in enumerate(rows_of(self.answer, self.guesses)):
            yield from _scored_cells(row, scored)
        for col, letter in enumerate(self.draft):
            yield _cell(len(self.guesses), col, letter, "typing")


def _scored_cells(row: int, scored: Row) -> list[Cell]:
    return [_cell(row, col, letter, scored.marks[col]) for col, letter in enumerate(scored.word)]


def _cell(row: int, col: int, letter: str, status: str) -> Cell:
    return {"row": row, "col": col, "char": letter, "status": status}
