"""Wordle: `WordleGame` for a server, and `Wordle` to play without one."""

from kibitz_engines.wordle.codec import decode_answer, encode_answer
from kibitz_engines.wordle.game import WordleGame
from kibitz_engines.wordle.library import Wordle
from kibitz_engines.wordle.rules import GUESSES_BEFORE_PEEK, MAX_GUESSES, Mark, Row, score
from kibitz_engines.wordle.spelling import WORD_LENGTH, parse_word
from kibitz_engines.wordle.wire import Guess, Peek, Type, WordleOptions
from kibitz_engines.wordle.words import Dictionary, bundled_answers, bundled_words, dictionary_of

__all__ = [
    "GUESSES_BEFORE_PEEK",
    "MAX_GUESSES",
    "WORD_LENGTH",
    "Dictionary",
    "Guess",
    "Mark",
    "Peek",
    "Row",
    "Type",
    "Wordle",
    "WordleGame",
    "WordleOptions",
    "bundled_answers",
    "bundled_words",
    "decode_answer",
    "dictionary_of",
    "encode_answer",
    "parse_word",
    "score",
]
