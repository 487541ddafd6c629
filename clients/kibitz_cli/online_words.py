"""The outside word services that the flags of `kibitz serve` ask for."""

import argparse

import httpx

from kibitz_cli.errors import CommandError
from kibitz_cli.settings_flags import OFF, ON
from kibitz_client.address import fit_to_quote
from kibitz_engines.wordle import WORD_LENGTH
from kibitz_server.games.word_services import FREE_DICTIONARY_URL, RANDOM_WORD_URL, FreeDictionary, RandomWords


def services_from(arguments: argparse.Namespace) -> tuple[FreeDictionary | None, RandomWords | None]:
    dictionary_url = _service_url("--online-dictionary", arguments.online_dictionary, FREE_DICTIONARY_URL)
    words_url = _service_url("--online-words", arguments.online_words, RANDOM_WORD_URL)
    return (
        FreeDictionary(dictionary_url) if dictionary_url else None,
        RandomWords(words_url, length=WORD_LENGTH) if words_url else None,
    )


def _service_url(flag: str, value: str, default: str) -> str | None:
    if value.lower() in ("", *OFF):
        return None
    if value.lower() in ON:
        return default
    try:
        url = httpx.URL(value)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise CommandError(f"{flag} takes a URL that starts with http:// or https://, not {fit_to_quote(value)!r}")
    return value
