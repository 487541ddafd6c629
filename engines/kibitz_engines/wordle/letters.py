"""Splits words into letters as a reader of their language does. A refusal never repeats the text, which may be secret.

These rules change with Unicode's version, so a round stores their results and does not run them again.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from kibitz_engines import Refusal
from kibitz_engines.wordle.languages import UNDETERMINED, language_of
from kibitz_engines.wordle.spelling import LONGEST_TEXT, parse_word

LENGTHS = range(2, 11)

_CLUSTER = regex.compile(r"\X")
_ONLY_LETTERS = regex.compile(r"(?:\p{L}\p{M}*)*")
# Marks of direction, soft hyphens and the like come along with copied text. U+0640 only stretches an Arabic word.
_NO_PART_OF_A_WORD = regex.compile(r"[\p{Default_Ignorable_Code_Point}\u0640]")
# Latin, Greek, Cyrillic and Hebrew letters with no separate marks. Each is a cluster, which saves a large list seconds.
_PLAIN = re.compile(r"[^\W\d_\xb2-\xbe\u0600-\U0010ffff]+")
_STRESS = "\N{COMBINING ACUTE ACCENT}"


class Word(NamedTuple):
    letters: Sequence[str]
    """As they are shown, in lower case."""
    keys: Sequence[str]
    """As they are compared. In Spanish, the key of á is a."""

    @property
    def text(self) -> str:
        return "".join(self.letters)


class Spelling:
    """The rules of one language."""

    def __init__(self, tag: str) -> None:
        self.tag, self.language = tag, language_of(tag)
        self._spelled_out = [(letter, two) for letter, two in self.language.same.items() if len(two) > 1]
        self._key = lru_cache(maxsize=1024)(self._key_of)

    def word(self, text: str, lengths: range = LENGTHS) -> Word:
        return self._with_keys(self._letters_of_word(text, lengths))

    def written(self, text: str, lengths: range = LENGTHS) -> str:
        """The word in lower case and in its normal form. This is `word(text).text`, but quicker."""
        return "".join(self._letters_of_word(text, lengths))

    def draft(self, text: str, cols: int) -> Word:
        """The start of a word, which may be empty."""
        letters = self._letters(text)
        if len(letters) > cols:
            raise Refusal("wrong_length", f"A row holds at most {cols} letters.")
        return self._with_keys(letters)

    def guess(self, text: str, answer: Word) -> Word:
        """A guess that counts as the answer is returned as the answer, with its accents."""
        # Capitals can have more letters than their word, as STOSSE has for stoße.
        if _normalised(text) in (answer.text, self._upper(answer.text)):
            return answer
        cols = len(answer.letters)
        word = self.word(text, range(cols, cols + 1))
        return answer if word.keys == tuple(answer.keys) else word

    def folded(self, text: str) -> str:
        """The same text for any two spellings that count as one word."""
        text = self._lower(text)
        return "".join(map(self._key, text if _PLAIN.fullmatch(text) else _CLUSTER.findall(text)))

    def capital(self, text: str) -> str:
        """As tiles show it, with one capital for each letter."""
        return self._upper(text.replace("ß", "ẞ"))

    def _letters_of_word(self, text: str, lengths: range) -> Sequence[str]:
        letters = self._letters(text)
        if len(letters) in lengths:
            return letters
        count = f"exactly {lengths[0]}" if len(lengths) == 1 else f"{lengths[0]} to {lengths[-1]}"
        if not letters:
            raise Refusal("answer_required", f"Give a word of {count} letters.")
        raise Refusal("wrong_length", f"A word has {count} letters.")

    def _letters(self, text: str) -> Sequence[str]:
        # Normalising can lengthen a text, and a word that was accepted must be accepted again as it is stored.
        if len(text.strip()) > LONGEST_TEXT or len(text := self._lower(text)) > LONGEST_TEXT:
            raise Refusal("wrong_length", "That is too long for a word.")
        if _PLAIN.fullmatch(text):
            return text
        if not _ONLY_LETTERS.fullmatch(text):
            raise Refusal("not_letters", "A word has only letters.")
        return _CLUSTER.findall(text)

    def _with_keys(self, letters: Sequence[str]) -> Word:
        return Word(tuple(letters), tuple(map(self._key, letters)))

    def _key_of(self, letter: str) -> str:
        keyboard = self.language.keyboard
        if keyboard:
            letter = letter[0] if letter[0] in keyboard else unicodedata.normalize("NFD", letter)[0]
        # Both forms of sigma have one capital, so they are one letter in any language.
        return "σ" if letter == "ς" else self.language.same.get(letter, letter)

    def _lower(self, text: str) -> str:
        text = _normalised(text)
        if self.language.dotless_i:
            text = text.replace("I", "ı").replace("İ", "i")
        text = unicodedata.normalize("NFC", text.lower())
        for letter, two in self._spelled_out:
            text = text.replace(letter, two)
        return text

    def _upper(self, text: str) -> str:
        text = (text.replace("i", "İ") if self.language.dotless_i else text).upper()
        if self.language.bare_capitals:
            text = unicodedata.normalize("NFD", text).replace(_STRESS, "")
        return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=64)
def spelling_of(tag: str) -> Spelling:
    return Spelling(tag)


NO_LANGUAGE = spelling_of(UNDETERMINED)


def five_characters(text: str) -> Word:
    """A word of a round with no language and no list, where each character is a letter of its own."""
    word = parse_word(text)
    return Word(word, word)


def _normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.strip()[:LONGEST_TEXT])
    return text if _PLAIN.fullmatch(text) else _NO_PART_OF_A_WORD.sub("", text).strip()
