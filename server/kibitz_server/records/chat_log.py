"""A room's latest lines. They are one row, so one compare-and-set adds a batch, trims, and keeps the room's rate."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kibitz_protocol.views import Json
from kibitz_server.records import listings
from kibitz_server.records.listings import audience_table
from kibitz_server.stores.store import Store
from kibitz_server.stores.tables import Table

KEY = "chat"
LINES_PER_SECOND, BURST = 20, 120
"""For a whole room."""
KEPT = 200
"""This many of seats' lines are kept, and as many of others', so that neither drowns out the other. A client keeps as
many, and the host must be able to remove each. It is well over a burst, so a process that reads late misses none."""
HOSTS_SHARE = 5
"""How many lines the host can still add to a burst that others have used up."""


class Line(Struct, omit_defaults=True):
    id: str
    name: str
    text: str
    """Empty once it is removed. The line stays, so that its speaker can still be muted."""
    at: int
    among: Literal["players", "audience"]
    round: int
    seat: str | None = None
    player: str | None = None
    host: bool = False

    @property
    def speaker(self) -> list[str]:
        return speaker_ids(self.player, self.seat)

    def is_public(self, now: int, delay_ms: int) -> bool:
        """A seat's line waits for the room's delay."""
        return self.seat is None or not delay_ms or self.at + delay_ms <= now

    def view(self) -> Json:
        shown = {name: getattr(self, name) for name in ("id", "name", "text", "at", "among")}
        return shown | {name: value for name in ("seat", "player", "host") if (value := getattr(self, name))}


class _Log(Struct):
    lines: list[Line] = []
    full_at: int = 0
    """When a whole burst is allowed again."""


def speaker_ids(player: str | None, seat: str | None) -> list[str]:
    """The first tells one person from another. A mute covers all of them."""
    return [*([player] if player else []), *([f"seat:{seat}"] if seat else [])]


async def read(store: Store, room: str) -> list[Line]:
    return (await _table(store, room).get(KEY) or _Log()).lines


async def add(store: Store, room: str, new: Sequence[Line], slow_ms: int) -> list[Line]:
    """Gives all lines. It leaves out any new one that is over the room's rate, or too soon after its speaker's last."""

    def with_new(log: _Log | None) -> _Log:
        log, now = log or _Log(), store.now()
        known, said_at = {line.id for line in log.lines}, {line.speaker[0]: line.at for line in log.lines}
        for line in new:
            full_at = max(log.full_at, now) + 1000 // LINES_PER_SECOND
            is_too_soon = slow_ms and not line.host and line.at - said_at.get(line.speaker[0], 0) < slow_ms
            is_over_rate = full_at - now > 1000 * (BURST + HOSTS_SHARE * line.host) // LINES_PER_SECOND
            if line.id not in known and not is_too_soon and not is_over_rate:
                log.lines.append(line)
                log.full_at, said_at[line.speaker[0]] = full_at, line.at
        kinds = ([line.id for line in log.lines if (line.seat is None) == kind][-KEPT:] for kind in (True, False))
        kept = {line_id for kind in kinds for line_id in kind}
        return replace(log, lines=[line for line in log.lines if line.id in kept])

    return (await _table(store, room).update(KEY, with_new) or _Log()).lines


async def remove(store: Store, room: str, line_id: str) -> None:
    await _change_each(store, room, lambda line: replace(line, text="") if line.id == line_id else line)


async def remove_all_of(store: Store, room: str, player: str) -> None:
    await _change_each(store, room, lambda line: replace(line, name="", text="") if line.player == player else line)


def rooms_table(player: str) -> str:
    """The rooms in which a player has spoken, so that their lines can be found when they are deleted."""
    return f"spoke-in:{player}"


async def note_speaker(store: Store, room: str, player: str) -> None:
    await listings.note(store, room, rooms_table(player), room)
    await store.put(rooms_table(player), room, "{}")


async def _change_each(store: Store, room: str, change: Callable[[Line], Line]) -> None:
    await _table(store, room).update(KEY, lambda log: log and replace(log, lines=[*map(change, log.lines)]))


def _table(store: Store, room: str) -> Table[_Log]:
    return Table(store, audience_table(room), _Log, lambda _: "0" * 27)
