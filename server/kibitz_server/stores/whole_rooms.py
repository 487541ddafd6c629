"""Reads all that a store has of a room, and writes it to another. Servers may be using both."""

from collections.abc import Callable

from msgspec import Struct

from kibitz_server.stores.backend import Entry
from kibitz_server.stores.errors import Damaged, StoreUnavailable
from kibitz_server.stores.store import Outline, Store

ENTRIES_AT_ONCE = 1_000
"""Other rooms wait while one op runs, so a long journal goes in parts."""
TRIES = 20


class WholeRoom(Struct):
    id: str
    outline: Outline
    entries: list[Entry]
    replays: list[tuple[int, str]]
    format: int = 1


async def read_room(store: Store, room: str, on_damaged_replay: Callable[[int], None] = lambda _: None) -> WholeRoom:
    """The room as it was at one moment of this call. A damaged replay is left out, and other damage is raised."""
    for _ in range(TRIES):
        outline, head, entries, rounds, room_format = await store.outline(room, ENTRIES_AT_ONCE)
        if not entries or (entries[0].seq > 1 and not outline.oldest_state):
            raise Damaged  # Redis has evicted a part of it.
        while entries[-1].seq < head.seq:
            last = entries[-1]
            _, more = await store.read(room, last.seq, min(ENTRIES_AT_ONCE, head.seq - last.seq))
            if not more or more[0].previous_id != last.id:
                break  # A round was archived, and the journal trimmed.
            entries += more
        if entries[-1].id == head.id:
            _check_text(outline.oldest_state, outline.latest_state, *(entry.command for entry in entries))
            replays = [(number, await _replay(store, room, number, on_damaged_replay)) for number in rounds]
            kept = [(number, text) for number, text in replays if text is not None]
            return WholeRoom(room, outline, entries, kept, room_format)
    raise StoreUnavailable(f"Room {room} was archived each time that it was read. Try again.")


async def _replay(store: Store, room: str, number: int, on_damaged: Callable[[int], None]) -> str | None:
    try:
        _check_text((text := await store.replay(room, number)) or "")
    except Damaged:
        on_damaged(number)
        return None
    return text


def _check_text(*texts: str) -> None:
    """SQLite does not notice that the last page of a long text is zeroed. JSON never has that character."""
    if any("\0" in text for text in texts):
        raise Damaged


async def write_room(store: Store, whole: WholeRoom) -> None:
    """The room appears all at once, at the end. One that the store already has is left as it is."""
    for first in range(0, len(whole.entries), ENTRIES_AT_ONCE):
        await store.stage(whole.id, whole.entries[first : first + ENTRIES_AT_ONCE], [], afresh=not first)
    for replay in whole.replays:
        await store.stage(whole.id, [], [replay])
    await store.unveil(whole.id, whole.outline, whole.entries[-1], whole.format)
