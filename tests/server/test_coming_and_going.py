"""Latecomers, leavers, absences, roles and hosts, each across two processes."""

import asyncio
import signal
import time
from contextlib import suppress

import httpx
import pytest
from redis import Redis

from kibitz_client import Closed, Refused
from kibitz_protocol import RoomView
from support import seated_games
from support.command import kibitz
from support.seating import heard, in_phase, party_at, refused, seats_of
from support.waiting import until

FINISH = {"kind": "finish"}


def say(word):
    return {"kind": "say", "word": str(word)}


@pytest.mark.parametrize("game", ["plain", "lookalike"])
async def test_a_latecomer_waits_and_a_leaver_loses_once_too_few_are_left(seated_pair, game):
    async with party_at(seated_pair, game, 3) as party:
        host, second, third = party.rooms
        await party.start()
        late = await party.join()
        assert seats_of(late)["4"] == {"name": "Player 4", "waiting": True}
        await refused("not_allowed", late.move(say("hi")))
        await third.leave()
        await host.move(say("still on"))
        await host.remove(second.seat)
        await in_phase(late, "finished")
        assert (late.board.fields["winners"], late.view.room["ended_by"]) == (["1"], "too_few")
        assert seats_of(late) == {"1": {"name": "Player 1"}, "4": {"name": "Player 4"}}
        assert await party.outcomes() == [("1", 1, "won"), ("3", 2, "lost"), ("2", 2, "lost")]
        replay, replayed = await party.client.replay(party.id), RoomView()
        for step in [replay["start"], *replay["steps"]]:
            replayed.apply(step)
        assert (replayed.room, replayed.boards) == (late.view.room, late.view.boards)
    assert "raised" not in seated_pair[0].log.partition(f"The game {game}")[2]


async def test_leaving_is_acked_and_then_closes_and_the_longest_there_becomes_the_host(seated_pair):
    async with party_at(seated_pair, "menu", 1) as party:
        [host] = party.rooms
        await host.add_bot()
        await refused("not_allowed", host.leave(), "last person")
        heir, other = await party.join(), await party.join()
        assert (await host.move({"kind": "room.leave"}))["type"] == "ack"
        with pytest.raises(Closed) as closed:
            await host.until(lambda: False)
        assert closed.value.code == 4403
        await heir.until(lambda: heir.view.room["host"] == heir.seat and "1" not in seats_of(heir))
        assert (await anext(heir.updates()))["you"]["invite"] == party.seats[0].invite
        assert "invite" not in (await anext(other.updates()))["you"]
        await refused("not_allowed", party.client.delete(party.seats[0]))
        await refused("illegal_move", heir.hand_over("2"), "bot")
        await heir.hand_over(other.seat)
        await refused("not_allowed", heir.lock())
        await other.until(lambda: other.view.room["host"] == other.seat)
        await party.client.delete(party.seats[2])


async def test_a_leaver_during_the_countdown_sends_the_room_back_to_waiting(seated_pair):
    async with party_at(seated_pair, "plain") as party:
        host, guest = party.rooms
        await host.start(countdown_ms=60_000)
        await guest.leave()
        await in_phase(host, "waiting")
        assert "starts_at" not in host.view.room


@pytest.mark.parametrize("mode", ["versus", "coop"])
async def test_a_game_hears_each_arrival_and_departure_once(seated_pair, mode):
    async with party_at(seated_pair, "listening", mode=mode) as party:
        host, guest = party.rooms
        if mode == "versus":
            await party.start()
        before = len(heard(host))
        late, clumsy = await party.join(), await party.join("Clumsy")
        assert late.view.boards["private"].fields == {"own": "3"}
        await late.move(say("hi"))
        await clumsy.leave()
        await guest.leave()
        await host.remove(late.seat)
        # A seat is away for a moment if its socket is slow to follow its join.
        events = [each for each in heard(host)[before:] if not each.startswith(("away", "back"))]
        assert events == ["join 3", "join 4", "hi 3", "leave 2", "leave 3"]
        assert host.view.room["phase"] == "playing"


async def test_a_game_can_make_a_latecomer_wait(seated_pair):
    async with party_at(seated_pair, "listening") as party:
        await party.start()
        late = await party.join("Unwelcome")
        assert (seats_of(late)["3"]["waiting"], heard(late)) == (True, [])
        assert "private" not in late.view.boards


async def test_a_seat_is_away_once_and_back_once_whichever_process_it_uses(seated_pair):
    async with party_at(seated_pair, "listening") as party:
        host, guest = party.rooms
        await party.start()
        for lap in (1, 2):
            await guest.__aexit__()
            await host.until(lambda: seats_of(host)["2"].get("away"))
            guest = await party.connect(party.seats[1])
            await host.until(lambda: "away" not in seats_of(host)["2"])
            await asyncio.sleep(1)
            assert heard(host) == heard(guest) == ["away 2", "back 2"] * lap


async def test_a_process_with_no_viewers_counts_from_the_last_drop(seated_pair):
    async with party_at(seated_pair, "patient", 1, mode="coop") as party:
        watcher = await party.watch()
        await watcher.until(lambda: watcher.online == ["1"])
        await party.rooms[0].__aexit__()
        await watcher.until(lambda: watcher.online == [])
        await asyncio.sleep(0.5)  # The first process has now called its last roll.
        elsewhere = await party.connect(party.seats[0])
        before = len(heard(elsewhere))  # On a slow machine it has been away once already.
        await asyncio.sleep(2)
        dropped_at = time.monotonic()
        await elsewhere.__aexit__()
        await watcher.until(lambda: heard(watcher)[before:] == ["away 1"])
        assert time.monotonic() - dropped_at >= 4


async def test_a_room_that_the_store_loses_while_a_seat_is_missing_is_let_go(serve, redis):
    server = serve(*seated_games.FLAGS, "--heartbeat-seconds", 60, store=redis.url)
    async with party_at([server], "patient", 1, mode="coop") as party:
        await party.rooms[0].__aexit__()
        await asyncio.sleep(2.5)  # The viewers have been counted for the last time.
        with Redis.from_url(redis.url) as store:
            store.flushall()
        await until(lambda: "kibitz_rooms 0" in httpx.get(f"{server.url}/metrics").text)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
async def test_a_servers_outage_makes_nobody_away(serve, redis, ending):
    servers = [serve(*seated_games.FLAGS, store=redis.url) for _ in range(2)]
    async with party_at(servers, "listening") as party:
        host, guest = party.rooms
        await party.start()
        servers[1].child.send_signal(ending)
        await asyncio.sleep(3)
        await asyncio.to_thread(servers[1].restart)
        await guest.move(say("one"))
        for server in servers:
            server.kill()
        for server in servers:
            await asyncio.to_thread(server.start)
        await guest.move(say("two"))
        await host.move(say("three"))
        await guest.__aexit__()
        await host.until(lambda: seats_of(host)["2"].get("away"))
        assert heard(host) == ["one 2", "two 2", "three 1", "away 2"]


async def test_roles_are_picked_or_dealt_and_a_taken_one_is_refused(seated_pair):
    async with party_at(seated_pair, "teams", 3) as party:
        host, second, third = party.rooms
        assert host.view.room["roles"][1] == {"name": "crew", "team": "us", "fewest": 0, "most": None}
        await second.pick("captain")
        await second.pick("captain")
        await refused("illegal_move", third.pick("captain"), "taken")
        await refused("illegal_move", third.pick("cook"), "captain, crew, rival")
        await third.pick("crew")
        await host.pick("crew")
        await refused("illegal_move", host.start(), "Still needed: rival")
        await host.pick(None)
        await party.start()
        roles = {"1": "rival", "2": "captain", "3": "crew"}
        assert host.board.fields["roles"] == {seat: shown["role"] for seat, shown in seats_of(third).items()} == roles
        await refused("illegal_move", third.pick("rival"), "before the start")
        await second.leave()
        await in_phase(host, "finished")
        for room in (host, third):
            await room.again()
        await in_phase(host, "playing", 2)
        assert host.board.fields["roles"] == {"1": "rival", "3": "captain"}


async def test_a_bot_that_is_added_during_the_countdown_does_not_overfill_a_role(seated_pair):
    async with party_at(seated_pair, "teams_by_menu") as party:
        host = party.rooms[0]
        await host.start(countdown_ms=500)
        with suppress(Refused):  # On a slow machine the roles have been dealt by now.
            await host.add_bot("captain")
        await in_phase(host, "playing")
        assert [seat.get("role") for seat in seats_of(host).values()].count("captain") == 1


async def test_a_host_who_does_not_play_moves_has_a_hand_and_hands_over_before_leaving(seated_pair):
    async with party_at(seated_pair, "hosted", 3) as party:
        host, heir, other = party.rooms
        await refused("not_allowed", host.take_part(), "does not play")
        await party.start()
        assert (host.board.fields["host"], host.board.fields["seats"]) == ("1", ["2", "3"])
        assert host.view.boards["private"].fields == {"own": "1"}
        await host.move(say(0))
        await refused("not_allowed", host.leave(), "needs a host")
        await host.hand_over(heir.seat)
        assert "private" not in host.view.boards
        await refused("not_allowed", host.move(say(0)))
        await host.leave()
        await heir.move(FINISH)
        assert (seats_of(heir)["2"]["plays"], heir.view.boards["private"].fields) == (False, {"own": "2"})
        await refused("not_allowed", other.again(), "host starts")


async def test_each_seats_score_reaches_the_standings_the_points_the_csv_and_an_export(serve, tmp_path):
    server = serve(*seated_games.FLAGS)
    async with party_at([server], "hosted", 6) as party:
        host, *pupils = party.rooms
        await party.start()
        for pupil, score in zip(pupils, (890, 0, 951, 0, 900), strict=True):
            await pupil.move(say(score))
        await pupils[-1].leave()
        await host.until(lambda: len(host.board.fields["standings"]) == 4)
        assert host.board.fields["standings"][:2] == [
            {"seat": "4", "place": 1, "result": "951 points"},
            {"seat": "2", "place": 2, "result": "890 points"},
        ]
        await host.end()
        rows = [(row["seat"], row["place"], row["result"], row["points"]) for row in host.view.room["results"]]
        assert rows == [
            ("4", 1, "951 points", 5),
            ("6", 2, "900 points", 0),
            ("2", 3, "890 points", 3),
            ("3", 4, "0 points", 1),
            ("5", 4, "0 points", 1),
        ]
        assert seats_of(host)["4"]["points"] == 5
        exported = await party.client.results_csv(party.id)
        assert b'1,1,"4","Player 4","ended","951 points"' in exported
        await host.restart()
        await host.start()
        await pupils[0].move(say(7))
        seen = await party.client.view(party.id)

    for words in (["export", "--store", server.store], ["import", "--store", tmp_path / "new.db"]):
        assert (await kibitz(server.url, words[0], tmp_path / "backup", *words[1:])).status == 0
    async with party_at([serve(*seated_games.FLAGS, store=tmp_path / "new.db")], "plain", 1) as elsewhere:
        moved = await elsewhere.client.view(party.id)
        assert (moved.room, moved.boards) == (seen.room, seen.boards)
        assert await elsewhere.client.results_csv(party.id) == exported
