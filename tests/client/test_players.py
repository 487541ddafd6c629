"""The Python client's players and matches."""

import asyncio
import traceback
from contextlib import AsyncExitStack

import pytest

from kibitz_client import Client, Refused, Unreachable
from support.players import person
from support.processes import free_port
from support.waiting import until
from support.wire import get, playing


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def connect(stack):
    return lambda url, **settings: stack.enter_async_context(Client(url, **settings))


async def refusal(call):
    with pytest.raises(Refused) as raised:
        await call
    return raised.value.code


async def seated(client, *terms, **more):
    async with client.match(*terms, **more) as room:
        return room.view.room


async def until_waiting(url, game, count):
    async def is_so():
        return (await get(url, "/api/waiting"))["waiting"][game] == count

    await until(is_so)


async def test_a_player_on_two_devices(one_server, connect):
    phone, laptop = await connect(one_server.url), await connect(one_server.url)
    player = await phone.new_player("Ann")
    daily = await phone.create("wordle", daily=True)
    assert await laptop.new_player(link=(await phone.link_device())["code"]) == player
    assert (await laptop.rename_me("Annie"))["name"] == (await phone.player(player))["name"] == "Annie"
    assert [each["room"] for each in (await laptop.my_rooms())["rooms"]] == [daily.room]
    assert (await laptop.create("wordle", daily=True, resume=True)).room == daily.room
    assert (await laptop.join(daily.room)).seat == daily.seat

    await laptop.sign_out_others()
    assert await refusal(phone.me()) == await refusal(seated(phone, "wordle")) == "unknown_player"
    assert (await (await connect(one_server.url, player_key=f"{laptop.player_key}\n")).me())["player"] == player
    await laptop.forget_me()
    assert laptop.player_key is None
    assert await refusal(laptop.player(player)) == "not_found"


async def test_a_key_is_in_no_repr_and_no_error(connect):
    key = "very" + "secret"
    with pytest.raises(ValueError, match="not a player's key") as bad:
        Client(player_key=f"{key}\nmore")
    client = await connect(f"http://127.0.0.1:{free_port()}", player_key=key)
    with pytest.raises(Unreachable) as unreachable:
        await seated(client, "wordle", mode="race")
    shown = [repr(client), repr(vars(client)), *map(traceback.format_exception, (bad.value, unreachable.value))]
    assert key not in str(shown)


async def test_one_call_each_gives_two_strangers_a_rated_round(seated_pair, connect):
    async def play(client, wins):
        async with client.match("plain") as room:
            if wins:
                await room.move({"kind": "finish", "winners": [room.seat]})
            await room.until(lambda: "rating_changes" in room.view.room)
        assert not room.connected
        return room.view.room["rating_changes"][room.seat]["rating"]

    ann, bo = [await connect(server.url) for server in seated_pair]
    assert await asyncio.gather(play(ann, True), play(bo, False)) == [1605, 1395]
    assert (await ann.me())["player"] in [row["player"] for row in await bo.ladder("plain")]


async def test_what_cannot_be_matched_is_refused_in_the_servers_words(seated_pair, connect):
    client = await connect(seated_pair[0].url)
    assert await refusal(seated(client, "chess")) == "unknown_game"
    assert await refusal(seated(client, "wordle", {"answer": "apple"})) == "bad_options"
    with pytest.raises(Refused, match="hosted has no matches"):
        await seated(client, "hosted")


async def test_cancelling_takes_the_ticket_back(seated_pair, connect):
    url = seated_pair[0].url
    client = await connect(url)
    search = asyncio.create_task(seated(client, "roguelike"))
    await until_waiting(url, "roguelike", 1)
    search.cancel()
    await asyncio.wait([search])
    assert search.cancelled() and (await (await connect(seated_pair[1].url)).waiting())["roguelike"] == 0


async def test_it_waits_again_when_the_rival_walks_out_before_the_start(seated_pair, connect):
    url = seated_pair[0].url
    patient, fickle, late = await connect(url), await connect(url), await person(url)
    await late.ticket("menu", "versus", seats=3)
    staying, going = (asyncio.create_task(seated(each, "menu", seats=3)) for each in (patient, fickle))
    async with patient.watch(await late.matched()) as first:
        await first.until(lambda: sum("due_at" in seat for seat in first.view.room["seats"].values()) == 1)
        await until(lambda: len(first.online) == 2)
        going.cancel()
        await first.until(lambda: first.view.room.get("ended_by") == "no_show")
    assert len(first.view.room["absent"]) == 1
    newcomer = asyncio.create_task(seated(await connect(url), "menu", seats=3))
    async with playing(url, await late.seat_in(await late.matched())):
        assert (await staying)["id"] == (await newcomer)["id"] != first.id


async def test_it_waits_through_a_kill(serve, connect):
    server = serve("--game=support.seated_games:Plain")
    ann, bo = await connect(server.url), await connect(server.url)
    first = asyncio.create_task(seated(ann, "plain"))
    await until_waiting(server.url, "plain", 1)
    await asyncio.to_thread(server.restart)
    assert (await seated(bo, "plain"))["id"] == (await first)["id"]
