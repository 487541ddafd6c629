"""Words of five characters, for rounds with no language. A refusal never repeats the text, which may be an answer."""

import unicodedata

from kibitz_engines import Refusal

WORD_LENGTH = 5
# No text this long normalises to a word, and normalising thousands of accents is slow.
LONGEST_TEXT = 100


def parse_word(text: str) -> str:
    """Exactly five letters, trimmed, normalised (NFKC) and in lower case."""
    word = _normalised(text)
    if not word:
        raise Refusal("answer_required", f"Give a word of {WORD_LENGTH} letters.")
    if len(word) != WORD_LENGTH:
        raise Refusal("wrong_length", f"A word has exactly {WORD_LENGTH} letters.")
    return _only_letters(word)


def parse_draft(text: str) -> str:
    """The start of a word, which may be empty."""
    draft = _normalised(text)
    if len(draft) > WORD_LENGTH:
        raise Refusal("wrong_length", f"A row holds at most {WORD_LENGTH} letters.")
    return draft and _only_letters(draft)


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text.strip()[:LONGEST_TEXT]).lower()


def _only_letters(text: str) -> str:
    if not text.isalpha():
        raise Refusal("not_letters", "A word has only letters.")
    return text
