"""Finishes what a room's entries set off, then moves its due mark. Any process can, at any time, twice."""

from typing import TYPE_CHECKING

from kibitz_server.audience.presence import presence_lasts_ms
from kibitz_server.records import listings, lobby
from kibitz_server.replicas.archive import archive
from kibitz_server.rooms.commands import Delete
from kibitz_server.rooms.room import Room
from kibitz_server.settings import DAY_MS, Settings
from kibitz_server.stores.errors import RoomGone, StoreFull

if TYPE_CHECKING:
    from kibitz_server.replicas.replica import LiveRoom


async def settle(live: "LiveRoom") -> None:
    try:
        await _settle(live)
    except RoomGone:
        # It was deleted meanwhile, perhaps before the rows that were just written.
        if live.in_lobby:
            await lobby.enter(live.context.store, live.room)
        await listings.erase_room(live.context.store, live.id)


async def _settle(live: "LiveRoom") -> None:
    context, journal, store = live.context, live.journal, live.context.store
    await live.fire_overdue()
    room, position = live.room, live.room.position
    if (finished_seq := room.state.finished_seq) > journal.archived_seq:
        try:
            journal.archived_seq = await archive(context, live.id, finished_seq)
            if journal.archived_seq < finished_seq:
                return  # The mark stays, so this is tried again.
        except StoreFull:
            if not room.state.deleted:
                raise
    if room.state.deleted:
        await listings.erase_room(store, live.id)
        return

    viewers, online = live.presence.viewers, len(live.presence.online)
    due = [room.next_deadline(), _expiry(room, context.settings)]
    if due[-1] is not None and due[-1] <= store.now():
        await live.append(Delete(only_after=position.seq))
        return
    if room.profile.public:
        if not live.in_lobby:
            await lobby.enter(store, room)
            live.in_lobby = True
        await lobby.update(store, room, viewers, online)
        if viewers or online:
            # If their process dies, someone must come and count again.
            due.append(store.now() + presence_lasts_ms(context.settings))
    await store.settle(live.id, position, min((time for time in due if time is not None), default=None))


def _expiry(room: Room, settings: Settings) -> int | None:
    if not settings.keep_days:
        return None
    if room.state.moved_at is None:
        return room.state.created_at + int(settings.keep_unplayed_days * DAY_MS)
    return room.state.moved_at + int(settings.keep_days * DAY_MS)
