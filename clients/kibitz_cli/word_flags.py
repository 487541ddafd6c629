"""The flags that give Wordle other words."""

import argparse
import os
import re

from kibitz_cli.errors import CommandError
from kibitz_cli.settings_flags import OFF, ON, variable_of
from kibitz_cli.word_files import read_words
from kibitz_engines import Refusal
from kibitz_engines.game import AnyGame
from kibitz_engines.wordle import WORD_LENGTH, WordleGame, bundled_words, dictionary_of
from kibitz_engines.wordle.languages import UNDETERMINED, checked_tag, without_region
from kibitz_engines.wordle.letters import LENGTHS
from kibitz_engines.wordle.words import parser_for


def add_word_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Wordle's words")
    parser.set_defaults(words_told=False)
    for flag, metavar, summary in (
        ("words", "FILE", "the dictionary, one word a line; also the answers, unless --answers is given"),
        ("answers", "FILE", "the random answers, one word a line"),
        ("language", "TAG", "the language of those files, as a BCP 47 tag such as es"),
        ("word-lengths", "N-M", f"the lengths to take from them, such as 4-7 (default: {WORD_LENGTH})"),
        ("online-dictionary", "URL", "ask the Free Dictionary API about words that the list lacks"),
        ("online-words", "URL", "draw random answers from the Random Word API"),
    ):
        variable = variable_of(flag)
        action = group.add_argument(
            f"--{flag}", metavar=metavar, default=os.environ.get(variable, ""), help=f"{summary} [{variable}]"
        )
        if metavar == "URL":
            action.nargs, action.const = "?", ON[0]


def apply_word_flags(arguments: argparse.Namespace, games: list[type[AnyGame]]) -> list[type[AnyGame]]:
    """The same games, with Wordle set up as the flags ask."""
    language, lengths = _language(arguments), _lengths(arguments.word_lengths)
    parse = parser_for(language, lengths)
    paths = arguments.words, arguments.answers
    words, answers = (read_words(path, parse, quiet=arguments.words_told) for path in paths)
    arguments.words_told = True  # Each worker gets these arguments, and reads the files again.
    online = suggestions = None
    if {arguments.online_dictionary.lower(), arguments.online_words.lower()} - {"", *OFF}:
        # Only now, as an HTTP client takes a third of a server's start to import.
        from kibitz_cli.online_words import services_from

        online, suggestions = services_from(arguments)
    if not (words or answers or online or suggestions or language):
        return games
    dictionary = dictionary_of([*(words or bundled_words()), *answers], otherwise=online, language=language)
    return [
        game.with_words(
            dictionary=dictionary, answers=answers or words or None, suggestions=suggestions, language=language
        )
        if issubclass(game, WordleGame)
        else game
        for game in games
    ]


def _language(arguments: argparse.Namespace) -> str | None:
    """None keeps to words of five characters."""
    has_file = arguments.words or arguments.answers
    if arguments.word_lengths and not has_file:
        raise CommandError("--word-lengths needs --words or --answers, as the bundled words have five letters")
    if not arguments.language:
        return UNDETERMINED if arguments.word_lengths else None
    try:
        tag = checked_tag(arguments.language)
    except Refusal as refusal:
        raise CommandError(f"--language {arguments.language!r}: {refusal.message}") from None
    if not has_file and without_region(tag) != "en":
        raise CommandError(f"--language {tag} needs --words or --answers, as the bundled words are English")
    return tag


def _lengths(text: str) -> range:
    if given := re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", text.strip() or str(WORD_LENGTH)):
        lengths = range(int(given[1]), int(given[2] or given[1]) + 1)
        if lengths and lengths[0] in LENGTHS and lengths[-1] in LENGTHS:
            return lengths
    raise CommandError(f"--word-lengths takes a length or a range within {LENGTHS[0]}-{LENGTHS[-1]}, not {text!r}")
