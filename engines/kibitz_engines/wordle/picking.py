"""Where a server's answers come from."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from kibitz_engines import Stream
from kibitz_engines.wordle.languages import UNDETERMINED, without_region
from kibitz_engines.wordle.words import Dictionary, bundled_answers, bundled_dictionary

Suggestions = Callable[[], Awaitable[Iterable[str]]]
"""Offers random words from outside, or none when it fails."""


@dataclass(frozen=True)
class Vocabulary:
    dictionary: Dictionary = bundled_dictionary
    answers: Sequence[str] | None = None
    suggestions: Suggestions | None = None
    language: str | None = None
    """The tag of the words' language. With none, they are words of five characters."""

    def may_be_in(self, language: str) -> bool:
        """False if the answers are known to be in another language."""
        own = self.language or (UNDETERMINED if self.answers else "en")
        return UNDETERMINED in (own, language) or without_region(own) == without_region(language)

    async def pick_answer(self, random: Stream, *, repeatable: bool) -> str:
        """A `repeatable` answer depends on the randomness and the list alone."""
        answers = self.answers or bundled_answers()
        if self.suggestions is not None and not repeatable:
            # Most words from outside are too rare to be fair, so the list vets them.
            fair = set(answers).intersection(word.lower() for word in await self.suggestions())
            answers = sorted(fair) or answers
        return random.choice(answers)
