"""Wordle as a Kibitz game."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, ClassVar, Self, cast

from msgspec import Struct, convert, to_builtins

from kibitz_engines import (
    Analysis,
    Bot,
    Cell,
    Crowd,
    Game,
    IllegalMove,
    Judgement,
    Prep,
    Refusal,
    Seating,
    Sight,
    Standing,
    Turn,
    View,
)
from kibitz_engines.wordle import dealing
from kibitz_engines.wordle.analysis import analyse, judge
from kibitz_engines.wordle.languages import UNDETERMINED, checked_tag
from kibitz_engines.wordle.letters import LENGTHS, NO_LANGUAGE, Word, spelling_of
from kibitz_engines.wordle.partners import Partners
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
from kibitz_engines.wordle.strategy import choose
from kibitz_engines.wordle.wire import Deal, Guess, Peek, Type, WordleOptions
from kibitz_engines.wordle.words import Dictionary, bundled_answers, bundled_dictionary, parser_for

Move = Guess | Type | Peek


class Found(Struct, array_like=True):
    """A guess or a draft as `look_up` split it. It is stored, so every process scores the same letters."""

    letters: tuple[str, ...]
    keys: tuple[str, ...]
    known: bool = False


class WordleGame(Game[WordleOptions, Move]):
    name = "wordle"
    title = "Wordle"
    modes = ("solo", "coop", "race")
    secret_options = ("answer", "code", "seed", "words")
    reports_cells = True
    draft_kinds = ("type",)
    seating = Seating(bot_seconds=6)
    analysis = Analysis()
    # Its text is safe for a projector, as `check_vote` takes only answers.
    crowd = Crowd(free_text=True, refuses_options=("answer", "code", "any_answer", "words", "language"))
    vocabulary: ClassVar[Vocabulary] = Vocabulary()

    answer: str
    hard: bool = False
    known_words_only: bool = False
    guesses: list[str] = []
    keys: dict[str, Mark] = {}
    """This follows from the guesses. It is kept so that typing a letter scores nothing."""
    draft: str | tuple[str, ...] = ""
    """What was last typed, by any seat."""
    started: bool = False
    assisted: bool = False
    shows_answer: bool = False
    deal: Deal | None = None
    """Set in a round with a language or a list. In any other, a word is five characters."""
    split: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {}
    """With a deal: the letters and keys of the answer and of each guess."""
    partners: Partners | None = None

    @classmethod
    def with_words(
        cls,
        *,
        dictionary: Dictionary = bundled_dictionary,
        answers: Iterable[str] | None = None,
        suggestions: Suggestions | None = None,
        language: str | None = None,
    ) -> type[Self]:
        """The same game with other words. Stored rounds need none of them, so either class opens the other's."""
        language = None if language is None else checked_tag(language)
        listed = None if answers is None else sorted(set(map(parser_for(language), answers)))
        if listed == []:
            raise ValueError("`answers` has no words")
        vocabulary = Vocabulary(dictionary, listed, suggestions, language)
        return cast(type[Self], type(cls.__name__, (cls,), {"vocabulary": vocabulary}))

    @classmethod
    async def prepare(cls, options: WordleOptions, prep: Prep) -> WordleOptions:
        return await dealing.prepared(options, prep, cls.vocabulary)

    @classmethod
    async def preview_options(cls, options: WordleOptions, prep: Prep) -> dict[str, Any]:
        if options.words is None:
            return {}
        found = await dealing.hosts_list(options, prep)
        return {"words": found.words, "skipped": found.skipped, "notes": found.notes()}

    @classmethod
    def _needs_format_2(cls, prepared: WordleOptions) -> bool:
        return prepared.deal is not None

    @classmethod
    def start(cls, options: WordleOptions, turn: Turn) -> Self:
        answer, deal = options.chosen_answer(), options.deal
        if answer is None or (deal is None and options.language is not None):
            raise ValueError("start Wordle with the options that `prepare` returned, as it picks the answer")
        game = cls(parse_word(answer) if deal is None else answer, options.hard, options.known_words_only)
        if deal is not None:
            game.deal, game.split = deal, {answer: (deal.letters, deal.keys)}
        return game

    def needs_look_up(self, action: Move) -> bool:
        if self.deal is not None:
            return not isinstance(action, Peek)
        return self.known_words_only and isinstance(action, Guess)

    async def look_up(self, action: Move, prep: Prep) -> Found | bool | None:
        if isinstance(action, Peek) or not self.needs_look_up(action):
            return None
        if self.deal is None:
            try:
                word = self._read(action)
            except Refusal:
                return None  # `apply` refuses it, in its turn.
            return await self._is_known(word)
        word = self._read(action)
        known = self.known_words_only and isinstance(action, Guess) and await self._is_known(word)
        return Found(tuple(word.letters), tuple(word.keys), known)

    def apply(self, action: Move, turn: Turn) -> dict[str, str] | None:
        if isinstance(action, Peek):
            return self._peek(turn)
        if self.deal is None or turn.found is None:
            word, known = self._read(action), bool(turn.found)
        else:
            found = convert(to_builtins(turn.found), Found)
            word, known = Word(found.letters, found.keys), found.known
        if isinstance(action, Type):
            self._type(word, turn)
        else:
            self._guess(word, known, turn)
        self.started = self.started or bool(self.draft or self.guesses)
        return None

    def on_round_end(self) -> None:
        self.shows_answer = True

    @classmethod
    async def bot_move(cls, bot: Bot) -> dict[str, Any]:
        return choose(bot.board, tuple(cls.vocabulary.answers or ()), casual=bot.random)

    @classmethod
    def check_vote(cls, action: Move, board: Sight) -> Move:
        if not isinstance(action, Guess):
            raise Refusal("not_allowed", "A crowd votes on whole guesses.")
        word = parser_for(cls.vocabulary.language)(action.word)
        if word not in (cls.vocabulary.answers or bundled_answers()):
            raise Refusal("not_allowed", "A crowd can guess only common words.")
        return Guess(word)

    @classmethod
    async def analyse(cls, board: Sight) -> View:
        return analyse(board, tuple(cls.vocabulary.answers or ()))

    @classmethod
    async def judge_move(cls, before: Sight, after: Sight) -> Judgement | None:
        return judge(before, after, tuple(cls.vocabulary.answers or ()))

    def view(self) -> View:
        fields = self._public_fields()
        fields.update(keys=self.keys, answer=self.answer if self.shows_answer else None)
        if self.deal is not None:
            fields.update(keyboard=self.deal.keyboard or None, same_letters=self.deal.same_letters or None)
            fields.update(known_words_only=self.known_words_only)
        if self.partners is not None:
            fields.update(self.partners.fields())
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
    def category(cls, options: WordleOptions) -> str | None:
        if options.words is not None:
            return None
        return "hard" if options.hard else "normal"

    @classmethod
    def cell_count(cls, options: WordleOptions) -> int:
        has_five = options.words is None and options.language is None and cls.vocabulary.language is None
        return MAX_GUESSES * (WORD_LENGTH if has_five else LENGTHS[-1])

    def _read(self, action: Guess | Type) -> Word:
        if self.deal is None:
            text = parse_draft(action.text) if isinstance(action, Type) else parse_word(action.word)
            return Word(text, text)
        spelling = spelling_of(self.deal.language)
        if isinstance(action, Type):
            return spelling.draft(action.text, len(self.deal.letters))
        return spelling.guess(action.word, self._word(self.answer))

    async def _is_known(self, word: Word) -> bool:
        is_listed = self.deal is not None and dealing.checksum_of("".join(word.keys)) in self.deal.also_known
        return is_listed or word.text == self.answer or await self.vocabulary.dictionary(word.text)

    def _type(self, word: Word, turn: Turn) -> None:
        row = len(self.guesses)
        for col, (old, new) in enumerate(zip_longest(self.draft, word.letters)):
            if old != new:
                turn.changed.append(_cell(row, col, new, "typing") if new else {"row": row, "col": col})
        self.draft = word.text if self.deal is None else tuple(word.letters)
        if turn.mode == "coop":
            self._partners().typed(word.text, turn)

    def _guess(self, word: Word, known: bool, turn: Turn) -> None:
        if self.known_words_only and not known and word.text != self.answer:
            raise Refusal("unknown_word", "That word is not in the dictionary.")
        if self.hard:
            spelling = NO_LANGUAGE if self.deal is None else spelling_of(self.deal.language)
            check_hard_mode(self._rows(), word.keys, spelling.capital)
        row = len(self.guesses)
        self.guesses.append(word.text)
        if self.deal is not None:
            self.split.setdefault(word.text, (tuple(word.letters), tuple(word.keys)))
        rows = self._rows()
        turn.changed += _scored_cells(row, self._word(word.text).letters, rows[-1].marks)
        self.keys, self.draft = best_marks(rows), ""
        self.shows_answer = turn.mode != "race" and result_of(self.answer, self.guesses) is not None
        if turn.mode == "coop":
            self._partners().guessed(row, turn)

    def _peek(self, turn: Turn) -> dict[str, str]:
        if turn.mode == "race":
            raise IllegalMove("The answer cannot be shown in a race.")
        if len(self.guesses) < GUESSES_BEFORE_PEEK:
            raise IllegalMove(f"The answer can be shown after {GUESSES_BEFORE_PEEK} guesses.")
        self.assisted = True
        return {"answer": self.answer}

    def _public_fields(self) -> dict[str, Any]:
        status = result_of(self.answer, self.guesses) or ("playing" if self.started else "ready")
        fields = {"status": status, "guesses": len(self.guesses), "hard": self.hard, "assisted": self.assisted}
        return fields if self.deal is None else fields | _layout(self.deal)

    def _partners(self) -> Partners:
        self.partners = self.partners or Partners()
        return self.partners

    def _word(self, text: str) -> Word:
        return Word(*self.split.get(text, (text, text)))

    def _rows(self) -> list[Row]:
        return rows_of(self._word(self.answer).keys, (self._word(guess).keys for guess in self.guesses))

    def _cells(self) -> Iterator[Cell]:
        for row, (guess, scored) in enumerate(zip(self.guesses, self._rows(), strict=True)):
            yield from _scored_cells(row, self._word(guess).letters, scored.marks)
        for col, letter in enumerate(self.draft):
            yield _cell(len(self.guesses), col, letter, "typing")


def _layout(deal: Deal) -> dict[str, Any]:
    return {
        "cols": len(deal.letters),
        "language": None if deal.language == UNDETERMINED else deal.language,
        "direction": "rtl" if deal.right_to_left else "ltr",
        "word_number": deal.word_number,
        "word_count": deal.word_count,
    }


def _scored_cells(row: int, letters: Sequence[str], marks: Sequence[Mark]) -> list[Cell]:
    return [_cell(row, col, letter, marks[col]) for col, letter in enumerate(letters)]


def _cell(row: int, col: int, letter: str, status: str) -> Cell:
    return {"row": row, "col": col, "char": letter, "status": status}
