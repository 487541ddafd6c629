"""No deploy of a game costs a board, a replay or a result."""

import asyncio
import subprocess
from functools import partial

import pytest

from kibitz_protocol import Close, RoomView
from kibitz_server.stores.opening import store_at
from support.deployed_games import WIN, step, stop, write_game
from support.processes import KIBITZ, clean_environment
from support.waiting import until
from support.wire import RESTART, START, create, failure, get, join, opened, playing, post, request, watching


@pytest.fixture
def game(tmp_path):
    return partial(write_game, tmp_path)


async def shown(url, made):
    return await get(url, f"/api/rooms/{made['room']}")


async def board(url, made):
    return (await shown(url, made))["boards"]["main"]


async def totals_in_replay(url, made, number=1, name="main"):
    """Each total in turn. It also checks that the replay ends on the board that the room shows."""
    replay, view, totals = await get(url, f"/api/rooms/{made['room']}/replay?round={number}"), RoomView(), []
    for each in [replay["start"], *replay["steps"]]:
        view.apply(each)
        totals.append(view.boards[name].fields.get("total") if name in view.boards else None)
    (now := RoomView()).apply(await shown(url, made))
    if now.room["round"] == number:
        assert (view.boards, view.room.get("ended_by")) == (now.boards, now.room.get("ended_by"))
    return [total for total in dict.fromkeys(totals) if total is not None]


async def results(url, made):
    rows = (await get(url, f"/api/rooms/{made['room']}/results"))["results"]
    return [(row["round"], row["status"], row["result"]) for row in rows]


async def played(url, *actions, **asked):
    made = await create(url, "tally", **asked)
    async with playing(url, made) as player:
        await player.play(*actions)
    return made


def versions(store):
    command = [*KIBITZ, "versions", "--store", store]
    lines = subprocess.run(command, env=clean_environment(), check=True, capture_output=True, text=True).stdout
    rows = [line.split() for line in lines.splitlines() if line.startswith("tally")]
    return {int(row[1]): (int(row[2]), int(row[-2]), int(row[-1])) for row in rows}


async def test_a_round_plays_on_under_its_own_version_and_the_operator_sees_when_none_needs_it(serve, store, game):
    one, two = game("one"), game("two", version=2, step=10)
    server = serve(*one, store=store)
    made = await played(server.url, step(), step())
    challenge = (await post(server.url, "/api/challenges", game="tally"))["challenge"]
    stop(server)
    url = serve(*one, *two, store=store).url
    async with playing(url, made) as player:
        await player.play(step())
        assert player.board.fields["total"] == 3
        assert (await board(url, await played(url, step())))["fields"]["total"] == 10
        assert versions(store) == {1: (1, 1, 1), 2: (1, 0, 1)}
        await player.play(WIN, RESTART, step())
        assert player.board.fields["total"] == 10
    assert await results(url, made) == [(1, "won", "3 points")]
    assert await totals_in_replay(url, made) == [0, 1, 2, 3]
    assert versions(store) == {1: (0, 1, 1), 2: (2, 0, 1)}
    assert (await board(url, await played(url, step(), challenge=challenge)))["fields"]["total"] == 1


async def test_a_round_whose_version_is_gone_ends_whole_and_a_roll_back_ends_the_later_ones(serve, store, game):
    one, two = game("one"), game("two", version=2, step=10, look="new")
    server = serve(*one, store=store)
    made, won = await played(server.url, step(0), step(1)), await played(server.url, step(), WIN)
    before, won_before = await board(server.url, made), await board(server.url, won)
    stop(server)

    server = serve(*two, store=store)
    async with playing(server.url, made) as player:
        assert (player.view.room["phase"], player.view.room["ended_by"]) == ("finished", "rules_changed")
        assert player.view.boards["private"].fields == {"hand": "plain"}
        assert (await player.move(step()))["code"] == "game_over"
        ended = await board(server.url, made)
        assert (ended["cells"], ended["log"]) == (before["cells"], before["log"])
        assert (ended["fields"]["status"], ended["fields"]["total"]) == ("ended", 2)
        assert await totals_in_replay(server.url, made) == [0, 1, 2]
        await player.play(RESTART, step())
    assert await board(server.url, won) == won_before and await results(server.url, won) == [(1, "won", "1 points")]
    assert len((await get(server.url, "/api/leaderboards/tally"))["rows"]) == 1
    stop(server)

    url = serve(*one, store=store).url
    assert await results(url, made) == [(1, "ended", "2 points"), (2, "ended", "10 points")]
    assert await totals_in_replay(url, made, 2) == [0, 10]
    async with playing(url, made) as player:
        await player.play(RESTART, step())
        assert player.board.fields["total"] == 1 and "ended_by" not in player.view.room


async def test_a_race_whose_version_is_gone_keeps_its_places_and_was_masked_until_then(serve, game):
    server = serve(*(one := game("one")))
    made = await create(server.url, "tally", mode="race")
    async with playing(server.url, made) as host, playing(server.url, await join(server.url, made)) as guest:
        await host.play(START, step())
        await guest.play(step(), step())
    stop(server)
    server = serve(*one)
    assert "total" not in (await request(server.url, "GET", f"/api/rooms/{made['room']}/replay")).text
    stop(server)
    url = serve(*game("two", version=2)).url
    rows = (await shown(url, made))["room"]["results"]
    assert [(row["seat"], row["result"], row["points"]) for row in rows] == [("2", "2 points", 2), ("1", "1 points", 1)]
    assert await totals_in_replay(url, made, name="2") == [0, 1, 2]


async def test_a_process_that_lacks_a_version_closes_while_another_has_it_and_ends_the_round_after(serve, redis, game):
    one, two = game("one"), game("two", version=2, step=10)
    old, new = (
        serve(*one, "--idle-seconds", 0.2, store=redis.url),
        serve(*two, "--version-grace-seconds", 1, store=redis.url),
    )
    made = await played(new.url, step(), WIN)
    await results(new.url, made)
    async with watching(new.url, made) as spectator, playing(old.url, made) as host:
        assert host.board.fields["total"] == 10
        await host.play(RESTART, step())
        assert (await spectator.closed())[0] == Close.RESTARTING
        async with opened(new.url, made["room"]) as again:
            await again.hello()
            assert (await again.closed())[0] == Close.RESTARTING

    async def is_sealed():
        async with store_at(redis.url) as store:
            return '"seal"' in (await store.read(made["room"], 0))[1][0].command

    await until(is_sealed)
    async with playing(old.url, made) as host:
        await host.play(step())
        old.kill()
    path = f"/api/rooms/{made['room']}"
    assert failure(await request(new.url, "GET", path))[:2] == (503, "unavailable")

    async def opens():
        return (await request(new.url, "GET", path)).is_success

    await until(opens, timeout=40)
    # The move after the last seal cannot be played without its rules.
    assert await results(new.url, made) == [(1, "won", "10 points"), (2, "ended", "1 points")]
    assert await totals_in_replay(new.url, made, 2) == [0, 1]


async def test_a_round_waits_for_the_only_server_with_its_version_to_restart(serve, redis, game):
    one, two = game("one"), game("two", version=2, step=10)
    canary, old = serve(*one, *two, store=redis.url), serve(*game("changed", step=2), store=redis.url)
    await until(lambda: "other code" in old.log)
    made = await played(canary.url, step())
    stop(canary)
    assert failure(await request(old.url, "GET", f"/api/rooms/{made['room']}"))[:2] == (503, "unavailable")
    async with playing(serve(*one, *two, store=redis.url).url, made) as player:
        await player.play(step())
        assert player.board.fields["total"] == 20


@pytest.mark.parametrize("reports_cells", [False, True])
async def test_changed_code_under_the_same_version_applies_from_the_next_move(serve, game, reports_cells):
    server = serve(*game("one", reports_cells=reports_cells))
    made, won = await played(server.url, step(0), step(1), mode="coop"), await played(server.url, step(), WIN)
    before = [await board(server.url, each) for each in (made, won)]
    stop(server)
    url = serve(*game("changed", step=10, look="new", reports_cells=reports_cells)).url
    assert [await board(url, each) for each in (made, won)] == before
    async with playing(url, made) as player:
        assert player.view.boards["private"].fields == {"hand": "plain"}
        await player.play(step(2))
        assert player.view.boards["private"].fields == {"hand": "new"}
        assert [cell["look"] for cell in player.board.cells.values()] == ["new"] * 3
        assert [line["text"] for line in player.board.log] == ["Now 1", "Now 2", "Now 12"]
        await player.play(WIN)
    assert await results(url, made) == [(1, "won", "12 points")]
    assert await totals_in_replay(url, made) == [0, 1, 2, 12]


async def test_other_code_for_one_version_is_logged_and_a_rolling_deploy_of_it_rewrites_nothing(serve, redis, game):
    old = serve(*game("one"), store=redis.url)
    new, same = serve(*game("changed", step=10), store=redis.url), serve(*game("same"), store=redis.url)
    await until(lambda: all("other code for the game tally" in each.log for each in (old, new, same)))
    stop(same)
    assert old.log.count("other code") == 1
    made = await create(old.url, "tally")
    async with playing(old.url, made) as player:
        await player.play(step(), step())
        stopping = asyncio.create_task(asyncio.to_thread(stop, old))
        await player.closed()

    async def first_total():
        answer = await request(new.url, "GET", f"/api/rooms/{made['room']}")
        return answer.is_success and answer.json()["boards"]["main"]["fields"]["total"]

    assert await until(first_total) == 2
    await stopping


async def test_an_earlier_process_that_stops_does_not_seal_what_is_being_played_on_other_code(serve, redis, game):
    old, new = serve(*game("one"), store=redis.url), serve(*game("changed", step=10), store=redis.url)
    await until(lambda: "other code" in new.log)
    made = await create(new.url, "tally")
    async with playing(new.url, made) as player, watching(old.url, made) as spectator:
        await player.play(step(), step())
        await spectator.until(lambda: len(spectator.board.log) == 2)
        stop(old)
        await player.play(step())
        assert player.board.fields["total"] == 30


async def test_a_later_process_that_is_rolled_back_seals_what_was_played_on_it(serve, redis, game):
    old, new = serve(*game("one"), store=redis.url), serve(*game("changed", step=10), store=redis.url)
    await until(lambda: "other code" in new.log)
    made = await played(new.url, step(), step())
    stop(new)
    assert await totals_in_replay(old.url, made) == [0, 10, 20]


async def test_a_sealed_round_moves_to_another_store_whole(serve, game, tmp_path):
    server = serve(*game("one"))
    made = await played(server.url, step(), step())
    stop(server)
    for command in (("export", "all.jsonl"), ("import", "all.jsonl", "--store", "other.db")):
        subprocess.run([*KIBITZ, *command], cwd=tmp_path, env=clean_environment(), check=True, capture_output=True)
    url = serve(*game("two", version=2), store=tmp_path / "other.db").url
    assert await totals_in_replay(url, made) == [0, 1, 2]
