"""The host's actions, as methods."""

from collections.abc import Mapping
from typing import Any

from kibitz_client.http import given
from kibitz_protocol.views import Json


class HostActions:
    """Each is a move: it returns when it is applied, and raises `Refused` for anyone but the host."""

    async def move(self, action: Mapping[str, Any]) -> Json:
        raise NotImplementedError

    async def restart(self, options: Mapping[str, Any] | None = None) -> None:
        """Begins the next round, with these options or the old ones."""
        await self.move(given(kind="room.restart", options=options))

    async def start(self, *, countdown_ms: int | None = None, time_limit_ms: int | None = None) -> None:
        """Starts a race or versus round."""
        await self.move(given(kind="room.start", countdown_ms=countdown_ms, time_limit_ms=time_limit_ms))

    async def end(self) -> None:
        """Ends the round now."""
        await self.move({"kind": "room.end"})

    async def lock(self, on: bool = True) -> None:
        """Stops or allows new seats."""
        await self.move({"kind": "room.lock", "on": on})

    async def update(
        self,
        *,
        public: bool | None = None,
        chat: bool | None = None,
        slow_ms: int | None = None,
        delay_ms: int | None = None,
        analysis: bool | None = None,
        vote_ms: int | None = None,
    ) -> None:
        """Changes the settings that are given."""
        audience = given(chat=chat, slow_ms=slow_ms, delay_ms=delay_ms, analysis=analysis, vote_ms=vote_ms)
        await self.move(given(kind="room.update", public=public, **audience))

    async def unsay(self, line: str) -> None:
        """Removes the line with this id."""
        await self.move({"kind": "room.unsay", "line": line})

    async def mute(self, line: str, on: bool = True) -> None:
        """Stops or allows whoever said the line with this id."""
        await self.move({"kind": "room.mute", "line": line, "on": on})

    async def remove(self, seat: str) -> None:
        await self.move({"kind": "room.remove", "seat": seat})

    async def rename(self, seat: str, name: str) -> None:
        await self.move({"kind": "room.rename", "seat": seat, "name": name})

    async def relink(self, seat: str) -> str:
        """Replaces a seat's token, and returns the new one."""
        return str((await self.relink_with_code(seat))["token"])

    async def relink_with_code(self, seat: str) -> Json:
        """Replaces a seat's token. Returns `{seat, token, code}`, where `code` is short enough to read out."""
        while True:
            ack = await self.move({"kind": "room.relink", "seat": seat})
            # The token travels in the ack alone. If a lost link took that, make another.
            if not ack.get("duplicate"):
                return dict(ack["private"])

    async def take_part(self, on: bool = True) -> None:
        """Says whether the host plays in a race or versus room."""
        await self.move({"kind": "room.play", "on": on})

    async def hand_over(self, seat: str) -> None:
        """Makes another person the host."""
        await self.move({"kind": "room.hand_over", "seat": seat})

    async def add_bot(self, role: str | None = None) -> str | None:
        """Adds a seat that the server plays, and returns it. None if a lost link took the answer."""
        ack = await self.move(given(kind="room.add_bot", role=role))
        return None if ack.get("duplicate") else str(ack["private"]["seat"])
