"""Settling a room while the store loses writes, or another process gets there first."""

import asyncio
import json
from contextlib import contextmanager

from kibitz_protocol.requests import NewRoom
from kibitz_server.records import listings, lobby
from kibitz_server.rooms.commands import Delete
from kibitz_server.stores.whole_rooms import read_room, write_room
from support.in_process import play, services_on, sit
from support.waiting import until
from support.wire import guess

APPLE = {"answer": "apple"}
WIN, GIVE_UP = guess("apple"), {"kind": "room.end"}


async def go_back_to(store, earlier):
    """The store loses a room's later writes. Its tables stay, as they would on another node of a cluster."""
    await store.erase(earlier.id)
    await write_room(store, earlier)


@contextmanager
def slow_to_write(monkeypatch, store, table):
    """Holds back a process's rows for one table until the block ends. Gives a way to wait for the first."""
    put, is_held, may_go = store.put, asyncio.Event(), asyncio.Event()

    async def held_put(name, *row, **options):
        if name == table:
            is_held.set()
            await may_go.wait()
        return await put(name, *row, **options)

    monkeypatch.setattr(store, "put", held_put)
    yield lambda: until(is_held.is_set)
    may_go.set()


async def finish(services, made, action):
    opened, mover = await sit(services, made)
    await play(services, opened, mover, action)
    return opened


async def statuses(services, made):
    return [row["status"] for row in await services.watching.results(made["room"])]


async def test_an_ending_that_the_store_lost_does_not_replace_the_results_of_the_one_that_it_kept(redis, monkeypatch):
    async with services_on(redis.url) as (context, slow), services_on(redis.url) as (_, other):
        store, made = context.store, await slow.rooms.create(NewRoom("wordle", APPLE))
        earlier = await read_room(store, made["room"])
        with slow_to_write(monkeypatch, store, listings.results_table(made["room"])) as row_is_held:
            behind = await finish(slow, made, GIVE_UP)
            await row_is_held()
            await go_back_to(store, earlier)
            await (await finish(other, made, WIN)).settler.settle()
        await behind.settler.settle()
        assert await statuses(other, made) == ["won"]


async def test_the_ending_that_the_store_kept_replaces_the_results_of_one_that_it_lost(tmp_path):
    async with services_on(tmp_path / "kibitz.db") as (context, services):
        made = await services.rooms.create(NewRoom("wordle", APPLE))
        earlier = await read_room(context.store, made["room"])
        await (await finish(services, made, GIVE_UP)).settler.settle()
        assert await statuses(services, made) not in ([], ["won"])
        await go_back_to(context.store, earlier)
    async with services_on(tmp_path / "kibitz.db") as (_, services):
        await finish(services, made, WIN)
        assert await statuses(services, made) == ["won"]


async def test_a_round_that_plays_on_past_an_ending_that_the_store_lost_keeps_its_whole_replay(tmp_path, monkeypatch):
    async with services_on(tmp_path / "kibitz.db") as (context, services):
        opened, mover = await sit(services, made := await services.rooms.create(NewRoom("wordle", APPLE)))
        store, earlier = context.store, await read_room(context.store, made["room"])
        with slow_to_write(monkeypatch, store, listings.results_table(made["room"])) as row_is_held:
            await play(services, opened, mover, WIN)
            await row_is_held()
            await go_back_to(store, earlier)
            await opened.replica.catch_up()
            await play(services, opened, mover, guess("crane"))
        await opened.settler.settle()
        await play(services, opened, mover, WIN)
        await opened.settler.settle()
        replay = json.loads(await services.watching.replay(made["room"], 1, None))
        assert replay["start"]["boards"]["main"]["cells"] == []


async def test_a_room_that_stays_open_is_archived_again_when_the_store_has_lost_only_its_archive(store):
    async with services_on(store) as (context, services):
        opened, mover = await sit(services, made := await services.rooms.create(NewRoom("wordle", APPLE)))
        unarchived = await read_room(context.store, made["room"])
        await play(services, opened, mover, WIN)
        await opened.settler.settle()
        archived = await read_room(context.store, made["room"])
        unarchived.entries.append(archived.entries[-1])
        await go_back_to(context.store, unarchived)
        # As each count of a public room's viewers does. The first finds the loss, and the second makes up for it.
        for _ in range(2):
            await opened.settler.settle()
        assert (await read_room(context.store, made["room"])).replays == archived.replays != []


async def test_a_lobby_row_goes_if_its_room_was_deleted_and_erased_while_it_was_on_its_way(tmp_path, monkeypatch):
    async with services_on(tmp_path / "kibitz.db") as (context, services):
        store, made = context.store, await services.rooms.create(NewRoom("wordle", public=True))
        opened = await services.registry.open(made["room"])
        with slow_to_write(monkeypatch, store, "lobby") as row_is_held:
            settling = asyncio.create_task(opened.settler.settle())
            await row_is_held()
            await opened.replica.ask(Delete())
            await listings.erase_room(store, made["room"])  # As the process that deleted it would.
        await settling
        assert (await lobby.page(store, None, ""))["rooms"] == []
