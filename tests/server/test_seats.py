"""Names, points and the way back to a seat."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from kibitz_client import Client, Refused
from kibitz_server.access.names import clean_name, distinct_name
from kibitz_server.records import seat_codes
from kibitz_server.rooms.renaming import renamed_pieces
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.opening import store_at
from support.waiting import until


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u2800", "\u115f \ufe0f", "\u0301", "\u00ad\U000e0020"])
def test_a_name_with_nothing_to_see_is_no_name(name):
    assert clean_name(name, 32) == ""


@pytest.mark.parametrize("name", ["👩‍💻", "می‌نا", "민지", "⠓⠊", "."])
def test_a_visible_name_is_kept_whole(name):
    assert clean_name(name, 32) == name


@pytest.mark.parametrize(
    ("name", "given"),
    [("Sam", "Sam 3"), ("sAM", "sAM 3"), ("S\u200bam", "S\u200bam 3"), ("Samuel", "Samuel"), ("Annabell", "Annabe 2")],
)
def test_a_name_that_looks_like_a_taken_one_gets_a_number_within_the_limit(name, given):
    assert distinct_name(name, ["Sam", "Sam 2", "Annabell"], 8) == given


async def test_namesakes_who_join_at_once_or_by_a_rename_are_told_apart(one_server):
    async with Client(one_server.url) as client:
        host = await client.create("wordle", mode="race", name="Bo")
        await asyncio.gather(*(client.join(host.room, host.invite, name="Sam") for _ in range(4)))
        async with client.play(host) as room:
            for _ in range(2):
                await room.rename("1", "Sam")
            names = sorted(seat["name"] for seat in room.view.room["seats"].values())
        assert names == ["Sam", "Sam 2", "Sam 3", "Sam 4", "Sam 5"]


async def test_a_racer_earns_a_point_for_moving_and_one_for_each_racer_beaten(server):
    async with Client(server.url) as client, AsyncExitStack() as stack:
        host = await client.create("wordle", {"answer": "apple"}, mode="race")
        seats = [host, *[await client.join(host.room, host.invite) for _ in range(7)]]
        solver, trier = [await stack.enter_async_context(client.play(seat)) for seat in seats[:2]]
        await solver.start(countdown_ms=0)
        await trier.move({"kind": "guess", "word": "crane"})
        await solver.move({"kind": "guess", "word": "apple"})
        await solver.end()
        shown = solver.view.room["results"]
        await solver.restart()
        await solver.start(countdown_ms=0)
        await solver.end()
        rows = await client.results(host.room)
    assert [row["points"] for row in rows] == [8, 1, *[0] * 14]
    assert [{"round": 1, **row} for row in shown] == rows[:8]


async def test_a_name_that_was_changed_is_nowhere_even_after_its_seat_is_removed(server):
    async with Client(server.url) as client:
        host = await client.create("wordle", mode="race", public=True)
        rude = await client.join(host.room, host.invite, name="Rude")
        async with client.play(host) as room:
            for number in (1, 2):
                await room.start(countdown_ms=0)
                await room.end()
                await (room.restart() if number == 1 else client.results(host.room))
            await room.rename(rude.seat, "Ruth")
            await room.remove(rude.seat)
            shown = [room.view.room, await client.results(host.room), await client.results_csv(host.room)]
        for each in [*shown, await client.replay(host.room, 1), await client.replay(host.room, 2)]:
            assert "Rude" not in str(each) and "Ruth" in str(each)


def test_a_replay_is_renamed_a_step_at_a_time_and_nothing_else_in_it_changes():
    def replay(name):
        boards = {"main": {"fields": {"name": "Rude"}}}
        rooms = [{"seats": {"2": {"name": name}}}, {"seats": {"2": None}, "results": [{"seat": "2", "name": name}]}]
        steps = [{"at_ms": 1, "boards": boards}, *({"at_ms": 2, "boards": {}, "room": room} for room in rooms)]
        return {"start": {"room": {"seats": {"1": {"name": "Ann"}, "2": {"name": name}}}}, "steps": steps * 10}

    pieces = list(renamed_pieces(json.dumps(replay("Rude")).encode(), {"2": "Ruth"}))
    assert len(pieces) > 30 and json.loads(b"".join(pieces)) == replay("Ruth")


async def test_a_seats_code_gives_that_seat_until_there_is_a_newer_one(server):
    async with Client(server.url) as client:
        host = await client.create("wordle", mode="race")
        lost = await client.join(host.room, host.invite, name="Sam")
        async with client.play(host) as room:
            await room.lock()
            old, new = await room.relink_with_code(lost.seat), await room.relink_with_code(lost.seat)
        async with client.play(await client.join_by_code(f"{new['code'][:4].lower()} {new['code'][4:]}")) as back:
            assert back.seat == lost.seat
        with pytest.raises(Refused, match="unknown_code"):
            await client.join_by_code(old["code"])


async def test_a_seats_code_expires_is_swept_and_is_never_stored(tmp_path, monkeypatch):
    async with store_at(str(tmp_path / "kibitz.db")) as store:
        with monkeypatch.context() as patch:
            patch.setattr(seat_codes, "LASTS_MS", 0)
            expired, _ = await seat_codes.issue(store, Ids(), "room")
        assert await seat_codes.redeem(store, expired) is None
        code, token = await seat_codes.issue(store, Ids(), "room")
        assert await seat_codes.redeem(store, code) == ("room", token)
        [row] = await store.scan_all(seat_codes.TABLE)
        assert code not in str(row) and token not in str(row)


async def test_the_host_lists_and_unlists_a_room_and_the_lobby_says_when_it_last_moved(server):
    async with Client(server.url) as client:
        host = await client.create("roguelike")

        async def rows():
            return [row for row in (await client.lobby("roguelike"))["rooms"] if row["id"] == host.room]

        async def gone():
            return not await rows()

        async with client.play(host) as room:
            for _ in range(2):
                await room.update(public=True)
                [row] = await until(rows)
                assert room.view.room["public"] and abs(row["moved_at"] - room.now) < 60_000
                await room.update(public=False)
                await until(gone)
