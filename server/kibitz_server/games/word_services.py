"""Two outside word services. A word that is asked about may be a secret, so none reaches a log or an error."""

import asyncio
import logging
from collections import OrderedDict
from contextvars import ContextVar
from typing import Any
from urllib.parse import quote

import httpx
import orjson

from kibitz_engines import Refusal

FREE_DICTIONARY_URL = "https://api.dictionaryapi.dev/api/v2/entries/en"
RANDOM_WORD_URL = "https://random-word-api.herokuapp.com/word"
TIMEOUT_SECONDS = 3.0
LARGEST_ANSWER = 1 << 20

log = logging.getLogger(__name__)
_asking: ContextVar[bool] = ContextVar("asking_a_word_service", default=False)


def _is_not_ours(record: logging.LogRecord) -> bool:
    return not _asking.get()


class _Outage(Exception):
    """Says why, and holds no URL."""


class _Service:
    def __init__(self, url: str, timeout: float) -> None:
        self._url = httpx.URL(url)
        self._timeout = timeout
        # Loading certificates blocks for many milliseconds, so it happens once.
        self._tls = httpx.create_ssl_context()
        # httpx logs the URL of each request. This hides those that are made here, and no others.
        logging.getLogger("httpx").addFilter(_is_not_ours)

    async def _get(self, url: httpx.URL) -> tuple[int, Any]:
        """The status, and the body if it is JSON. The timeout covers the whole exchange."""
        asking, body = _asking.set(True), bytearray()
        try:
            async with (
                asyncio.timeout(self._timeout),
                httpx.AsyncClient(verify=self._tls, timeout=None, follow_redirects=True) as client,
                client.stream("GET", url) as response,
            ):
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > LARGEST_ANSWER:
                        raise _Outage("its answer is too large")
        except (httpx.HTTPError, TimeoutError) as error:
            raise _Outage(type(error).__name__) from None
        finally:
            _asking.reset(asking)
        try:
            return response.status_code, orjson.loads(body)
        except orjson.JSONDecodeError:
            return response.status_code, None


class FreeDictionary(_Service):
    """A dictionary that asks the Free Dictionary API, and remembers its latest answers."""

    def __init__(
        self, url: str = FREE_DICTIONARY_URL, *, timeout: float = TIMEOUT_SECONDS, cache_size: int = 10_000
    ) -> None:
        super().__init__(url, timeout)
        self._cache_size = cache_size
        self._cache: OrderedDict[str, bool] = OrderedDict()

    async def __call__(self, word: str) -> bool:
        if word not in self._cache:
            try:
                self._cache[word] = await self._ask(word)
            except _Outage as outage:
                log.warning("The online dictionary failed: %s", outage)
                raise Refusal("unavailable", "The online dictionary cannot be reached. Try again soon.") from None
        self._cache.move_to_end(word)
        known = self._cache[word]
        if len(self._cache) > self._cache_size:
            self._cache.popitem(last=False)
        return known

    async def _ask(self, word: str) -> bool:
        match await self._get(self._url.copy_with(path=f"{self._url.path.rstrip('/')}/{quote(word, safe='')}")):
            case 200, list():
                return True
            case 404, dict():
                return False
            case answer:
                # A proxy's page is an outage too, whatever its status.
                raise _Outage(f"an unexpected answer with status {answer[0]}")


class RandomWords(_Service):
    """Suggests words from the Random Word API, or none when it fails."""

    # About a quarter of its words are common, so this many nearly always hold one.
    BATCH = 30

    def __init__(self, url: str = RANDOM_WORD_URL, *, length: int, timeout: float = TIMEOUT_SECONDS) -> None:
        super().__init__(url, timeout)
        self._url = self._url.copy_merge_params({"length": length, "number": self.BATCH})

    async def __call__(self) -> list[str]:
        try:
            status, words = await self._get(self._url)
            if status != 200 or not isinstance(words, list):
                raise _Outage(f"an unexpected answer with status {status}")
        except _Outage as outage:
            log.warning("The online word source failed: %s", outage)
            return []
        return [word for word in words if isinstance(word, str)]
