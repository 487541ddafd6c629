import logging

import pytest

from kibitz_engines import Refusal
from kibitz_server.games.word_services import LARGEST_ANSWER, FreeDictionary, RandomWords
from support.word_service import WordService

KNOWN, UNKNOWN = (200, [{"word": "apple"}]), (404, {"title": "No Definitions Found"})
OUTAGES = {
    "rate limit in JSON": (429, {"title": "Too many requests"}),
    "rate limit in text": (429, b"error code: 1015"),
    "forbidden": (403, ["apple"]),
    "server error": (500, b""),
    "a proxy's missing page": (404, b"<html>Not found</html>"),
    "a login page": (200, b"<html>Sign in</html>"),
    "an endless answer": (200, ["a" * LARGEST_ANSWER]),
    "dropped": "drop",
    "silent": "hang",
}


@pytest.fixture
async def service():
    async with WordService().running() as service:
        yield service


def patience(answer):
    return 0.05 if answer == "hang" else 60


@pytest.mark.parametrize(("answer", "known"), [(KNOWN, True), (UNKNOWN, False)])
async def test_the_dictionary_asks_once_about_a_word(service, answer, known):
    service.answer = answer
    dictionary = FreeDictionary(f"{service.url}/entries/en/", timeout=60)
    assert [await dictionary("éclat"), await dictionary("éclat")] == [known, known]
    assert service.asked == ["/entries/en/%C3%A9clat"]


async def test_the_dictionary_forgets_the_word_that_was_longest_unused(service):
    dictionary = FreeDictionary(service.url, timeout=60, cache_size=2)
    for word in ["apple", "berry", "apple", "cocoa", "apple", "berry"]:
        await dictionary(word)
    assert service.asked == ["/apple", "/berry", "/cocoa", "/berry"]


@pytest.mark.parametrize("answer", OUTAGES.values(), ids=OUTAGES)
async def test_an_outage_is_unavailable_and_never_shows_the_word(service, answer, caplog):
    caplog.set_level(logging.DEBUG)
    service.answer = answer
    with pytest.raises(Refusal) as raised:
        await FreeDictionary(service.url, timeout=patience(answer))("zebra")
    assert raised.value.code == "unavailable"
    assert "dictionary failed" in caplog.text
    assert "zebra" not in caplog.text + raised.value.message


async def test_an_outage_is_not_remembered(service):
    dictionary, service.answer = FreeDictionary(service.url, timeout=60), "drop"
    with pytest.raises(Refusal):
        await dictionary("apple")
    service.answer = KNOWN
    assert await dictionary("apple")


@pytest.mark.parametrize(("body", "words"), [(["apple", 7, "xylyl"], ["apple", "xylyl"]), ([], [])])
async def test_random_words_come_in_a_batch(service, body, words):
    service.answer = 200, body
    assert await RandomWords(f"{service.url}/word?lang=en", length=5, timeout=60)() == words
    assert service.asked == ["/word?lang=en&length=5&number=30"]


@pytest.mark.parametrize("answer", OUTAGES.values(), ids=OUTAGES)
async def test_an_outage_gives_no_random_words(service, answer):
    service.answer = answer
    assert await RandomWords(service.url, length=5, timeout=patience(answer))() == []
