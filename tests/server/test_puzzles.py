import subprocess
import time
from datetime import UTC, date, datetime, timedelta

import pytest

from kibitz_server import Settings, create_app
from kibitz_server.records.days import day_at, end_of
from kibitz_server.stores.store import Store
from kibitz_testing.table import serving
from support.in_process import services_on
from support.processes import KIBITZ, clean_environment
from support.waiting import until
from support.wire import create, failure, get, guess, playing, post, request, watching

WRONG = ["qqqqq"] * 6


async def answer_of(url, **how):
    """Loses a game, which shows its answer."""
    async with playing(url, await create(url, **how)) as player:
        await player.play(*map(guess, WRONG))
        return player.board.fields["answer"]


async def win(url, word, *before, **how):
    made = await create(url, **how)
    async with playing(url, made) as player:
        await player.play(*before, guess(word))
        assert player.board.status == "won"
    await get(url, f"/api/rooms/{made['room']}/results")  # It waits for the round to be archived.
    return made


async def leaders(url, query="category=daily"):
    return [row["name"] for row in (await get(url, f"/api/leaderboards/wordle?{query}"))["rows"]]


async def test_a_challenge_is_opaque_and_shows_how_others_did(server):
    url = server.url
    one, twin = [
        (await post(url, "/api/challenges", game="wordle", options={"answer": "apple"}))["challenge"] for _ in "12"
    ]
    assert one != twin and await answer_of(url, challenge=one, name="Lost") == "apple"
    await win(url, "apple", challenge=one, name="Won")

    async def both():
        shown = await get(url, f"/api/challenges/{one}")
        return len(shown["results"]) == 2 and shown

    shown = await until(both)
    assert [(row["name"], row["status"]) for row in shown["results"]] == [("Won", "won"), ("Lost", "lost")]
    assert "apple" not in str(shown) and "room" not in str(shown)
    edited = one[:-1] + ("0" if one[-1] != "0" else "1")
    refused = await request(url, "POST", "/api/rooms", json={"game": "wordle", "challenge": edited})
    assert failure(refused)[:2] == (404, "unknown_challenge")
    assert (await request(url, "POST", "/api/rooms", json={"game": "roguelike", "challenge": one})).status_code == 400


@pytest.fixture
def noon():
    """A time zone in which midnight is hours away."""
    return "--time-zone", f"Etc/GMT{time.gmtime().tm_hour - 12:+d}"


async def test_the_daily_puzzle_is_one_for_all_processes_and_masked_for_spectators(serve, redis, noon):
    one, other = serve(*noon, store=redis.url).url, serve(*noon, store=redis.url).url
    word = await answer_of(one, daily=True)
    made = await win(other, word, daily=True)
    async with watching(one, made) as spectator:
        seen = str([spectator.messages, await get(one, f"/api/rooms/{made['room']}/replay")])
    assert len(spectator.board.cells) == 5 and "'char'" not in seen and "'answer'" not in seen


async def test_the_source_and_the_word_list_do_not_tell_the_daily_puzzle(tmp_path):
    async def opening(name):
        app = create_app(Settings(store=str(tmp_path / name)))
        async with serving(app) as url, playing(url, await create(url, "minesweeper", daily=True)) as player:
            return player.board.cells, await answer_of(url, daily=True)

    assert await opening("one.db") != await opening("other.db")


async def test_at_midnight_a_game_keeps_its_word_and_its_mask_lifts(tmp_path, midnight_far, skip_to_midnight):
    async with serving(create_app(Settings(store=str(tmp_path / "k.db"), time_zone=midnight_far))) as url:
        made = await create(url, daily=True)
        async with playing(url, made) as player, watching(url, made) as spectator:
            word = await answer_of(url, daily=True)
            skip_to_midnight()
            await player.play(guess("qqqqq"))
            await spectator.until(lambda: "char" in spectator.board.cells.get((0, 0), {}))
            await player.play(guess(word))
            assert player.board.status == "won"
        assert '"char"' in (await request(url, "GET", f"/api/rooms/{made['room']}/replay")).text
        async with watching(url, await create(url, daily=True)) as tomorrow:
            days = [date.fromisoformat(wire.view.room["daily"]) for wire in (player, tomorrow)]
        assert days[1] - days[0] == timedelta(days=1)
        await get(url, f"/api/rooms/{made['room']}/results")
        assert await leaders(url) == [], "a win after the secret came out is not ranked"


@pytest.mark.parametrize("zone", ["Europe/London", "America/Santiago", "America/Havana", "Australia/Lord_Howe"])
def test_summer_time_skips_and_repeats_no_day(zone):
    for day in (date(2027, 1, 1) + timedelta(days=number) for number in range(365)):
        end = end_of(day, zone)
        assert (day_at(end - 1, zone), day_at(end, zone)) == (day, day + timedelta(days=1))


async def test_a_daily_puzzle_that_is_over_under_another_time_zone_is_not_todays(store, monkeypatch):
    def at(hour):
        monkeypatch.setattr(Store, "now", lambda _: int(datetime(2031, 5, 6, hour, tzinfo=UTC).timestamp() * 1000))

    async def plan_under(time_zone):
        async with services_on(store, time_zone=time_zone) as (context, services):
            return await services.puzzles.daily_plan(context.games.named("wordle"))

    at(10)
    tokyo = await plan_under("Asia/Tokyo")
    assert await plan_under("UTC") == tokyo
    at(16)
    today = await plan_under("UTC")
    assert today.daily == tokyo.daily == "2031-05-06" and today.entropy != tokyo.entropy
    assert today.masked_until == end_of(date(2031, 5, 6), "UTC") and await plan_under("UTC") == today


async def test_a_leaderboard_ranks_fair_wins_once_and_an_operator_can_remove_them(serve, store, noon):
    server = serve(*noon, store=store)
    url = server.url
    word = await answer_of(url, daily=True, name="Lost")
    slow = await win(url, word, guess("qqqqq"), daily=True, name="Two guesses")
    await win(url, word, daily=True, name="Bot", bot=True)
    await win(url, word, *map(guess, WRONG[:4]), {"kind": "peek"}, daily=True, name="Peeked")
    await win(url, "apple", options={"answer": "apple"}, name="Chose")
    quick = await create(url, daily=True, name="One guess")
    async with playing(url, quick) as player:
        await player.play(guess(word))
        server.restart()
    await get(url, f"/api/rooms/{quick['room']}/results")

    board, today = await get(url, "/api/leaderboards/wordle"), (await get(url, "/api/server"))["today"]
    assert board["categories"] == ["daily"]
    assert await leaders(url) == await leaders(url, f"day={today}") == ["One guess", "Two guesses"]
    assert await leaders(url, "day=2001-01-01") == []
    await get(url, "/api/rooms/{room}/replay?round={round}".format(**board["rows"][0]))

    def remove(*what):
        command = [*KIBITZ, "remove", *what, "--store", store]
        return subprocess.run(command, capture_output=True, text=True, env=clean_environment())

    assert remove("row", quick["room"], "1").returncode == 0 and await leaders(url) == ["Two guesses"]
    assert "no leaderboard" in remove("row", quick["room"], "1").stderr
    async with watching(url, slow) as spectator:
        assert remove("room", slow["room"]).returncode == 0 and await leaders(url) == []
        assert (await spectator.closed())[0] == 4404
    assert remove("room", slow["room"]).stderr == "kibitz: There is no such room.\n"
