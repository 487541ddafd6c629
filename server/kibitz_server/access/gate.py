"""Decides who may do what, where the host site has a say."""

import asyncio
import logging
from dataclasses import replace
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from kibitz_engines import Refusal
from kibitz_server.hooks import Access, Authorize, Doing, User
from kibitz_server.settings import Settings

log = logging.getLogger("kibitz")

HOOK_SECONDS = 10
NEEDS_A_ROOM = (
    "The authorize hook raised %s for `play` with no room, which is a player's own page or ticket. "
    "Whenever it does, it is asked about `watch` instead. This is logged once."
)


class _NamesNobody(Exception):
    """The hook needs a room for `play`, and gave no user for `watch`."""


class Gate:
    def __init__(self, settings: Settings, authorize: Authorize | None) -> None:
        self._authorize = authorize
        self._origins = [origin.rstrip("/").lower() for origin in settings.allowed_origins]
        self._public_host = urlsplit(settings.public_url).netloc.lower()
        self._has_warned = False
        self.has_accounts = authorize is not None
        # A site with accounts may have cookies, which a page on any other site could ride on.
        self.cors_origins = self._origins if self._origins or self.has_accounts else ["*"]

    async def admit(
        self, connection: HTTPConnection, action: Doing, *, room: str | None = None, game: str | None = None
    ) -> User | None:
        """Raises a `Refusal`, or returns the user if the site names one."""
        self._check_origin(connection)
        if self._authorize is None:
            return None
        try:
            async with asyncio.timeout(HOOK_SECONDS):
                answer = await self._ask(
                    self._authorize, Access(action=action, room=room, game=game, connection=connection)
                )
        except Exception as error:
            if not isinstance(error, _NamesNobody):
                log.exception("The authorize hook failed")
            raise Refusal("unavailable", "The site could not check who you are.") from None
        if isinstance(answer, User):
            return User(str(answer.id), answer.name)
        if answer is not True:
            raise Refusal("not_allowed", f"The site does not let you {action} here. You may need to log in.")
        return None

    async def _ask(self, authorize: Authorize, access: Access) -> User | bool | None:
        """Kibitz 0.1 never asked about `play` with no room, so a hook may fail at that. It did ask about `watch`."""
        try:
            return await authorize(access)
        except Exception as error:
            if access.action != "play" or access.room is not None:
                raise
            if not self._has_warned:
                self._has_warned = True
                log.warning(NEEDS_A_ROOM, type(error).__name__)
        if not isinstance(answer := await authorize(replace(access, action="watch")), User):
            raise _NamesNobody  # `True` would not do: the hook may allow anyone to watch.
        return answer

    def _check_origin(self, connection: HTTPConnection) -> None:
        origin = connection.headers.get("origin", "").lower()
        if not origin or "*" in self.cors_origins or origin in self._origins:
            return
        host = origin.partition("://")[2]
        if not host or host not in (connection.headers.get("host", "").lower(), self._public_host):
            raise Refusal("not_allowed", "Pages of that site may not use this server (allowed_origins).")
