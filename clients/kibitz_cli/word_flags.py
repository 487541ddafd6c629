"""The flags that give Wordle other words."""

import argparse
import os
from pathlib import Path

import httpx

from kibitz_cli.errors import CommandError
from kibitz_cli.settings_flags import variable_of
from kibitz_engines import Refusal
from kibitz_engines.game import AnyGame
from kibitz_engines.wordle import WORD_LENGTH, WordleGame, bundled_words, dictionary_of, parse_word
from kibitz_server.games.word_services import FREE_DICTIONARY_URL, RANDOM_WORD_URL, FreeDictionary, RandomWords

_ON, _OFF = ("1", "true", "yes", "on"), ("", "0", "false", "no", "off")


def add_word_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("Wordle's words")
    for flag, metavar, summary in (
        ("words", "FILE", "the dictionary, one word a line; also the answers, unless --answers is given"),
        ("answers", "FILE", "the random answers, one word a line"),
        ("online-dictionary", "URL", "ask the Free Dictionary API about words that the list lacks"),
        ("online-words", "URL", "draw random answers from the Random Word API"),
    ):
        variable = variable_of(flag)
        action = group.add_argument(
            f"--{flag}", metavar=metavar, default=os.environ.get(variable, ""), help=f"{summary} [{variable}]"
        )
        if metavar == "URL":
            action.nargs, action.const = "?", _ON[0]


def apply_word_flags(arguments: argparse.Namespace, games: list[type[AnyGame]]) -> list[type[AnyGame]]:
    """The same games, with Wordle set up as the flags ask."""
    words, answers = _read_words(arguments.words), _read_words(arguments.answers)
    dictionary_url = _service_url("--online-dictionary", arguments.online_dictionary, FREE_DICTIONARY_URL)
    words_url = _service_url("--online-words", arguments.online_words, RANDOM_WORD_URL)
    if not (words or answers or dictionary_url or words_url):
        return games
    online = FreeDictionary(dictionary_url) if dictionary_url else None
    dictionary = dictionary_of([*(words or bundled_words()), *answers], otherwise=online)
    suggestions = RandomWords(words_url, length=WORD_LENGTH) if words_url else None
    return [
        game.with_words(dictionary=dictionary, answers=answers or words or None, suggestions=suggestions)
        if issubclass(game, WordleGame)
        else game
        for game in games
    ]


def _read_words(path: str) -> list[str]:
    if not path:
        return []
    try:
        # A byte that is not UTF-8 becomes U+FFFD, so that its line can be named.
        lines = Path(path).expanduser().read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}") from None
    words = [_parse_line(f"{path}, line {number}", line) for number, line in enumerate(lines, 1) if line.strip()]
    if not words:
        raise CommandError(f"{path} has no words")
    return words


def _parse_line(place: str, line: str) -> str:
    if "\ufffd" in line:
        raise CommandError(f"{place}: this is not UTF-8 text. Save the file as UTF-8.")
    try:
        return parse_word(line)
    except Refusal as refusal:
        raise CommandError(f"{place}: cannot use {line.strip()[:40]!r}. {refusal.message}") from None


def _service_url(flag: str, value: str, default: str) -> str | None:
    if value.lower() in _OFF:
        return None
    if value.lower() in _ON:
        return default
    try:
        url = httpx.URL(value)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise CommandError(f"{flag} takes a URL that starts with http:// or https://, not {value!r}")
    return value
