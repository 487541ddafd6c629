import asyncio
from types import SimpleNamespace

import pytest

from kibitz_protocol.requests import NewRoom, NewSeat
from kibitz_server import Settings, create_app
from kibitz_server.rooms import describing
from kibitz_server.rooms.starting import rematch_of
from kibitz_testing.table import serving
from support import seated_games
from support.in_process import move, play, services_on, sit
from support.seating import in_phase, party_at, refused, seats_of
from support.waiting import until

FINISH = {"kind": "finish"}


async def test_one_round_starts_with_the_last_ones_settings_when_all_have_asked(seated_pair):
    async with party_at(seated_pair, "plain", 3) as party:
        host, second, third = party.rooms
        await party.start(countdown_ms=100, time_limit_ms=60_000)
        await refused("illegal_move", second.again(), "finished")
        await host.move(FINISH)
        await second.again()
        await second.again(False)
        await asyncio.gather(host.again(), third.again())
        await second.until(lambda: second.view.seq >= max(host.view.seq, third.view.seq))
        await asyncio.sleep(0.3)
        assert [seat.get("again") for seat in seats_of(second).values()] == [True, None, True]
        await second.again()
        await in_phase(third, "playing", 2)
        await asyncio.sleep(0.3)
        room = third.view.room
        assert (room["round"], third.board.fields["round"], room["ends_at"] - room["starts_at"]) == (2, 2, 60_000)
        assert not any("again" in seat for seat in room["seats"].values())


async def test_nobody_waits_for_someone_who_has_gone_but_there_must_be_seats_enough(seated_pair):
    async with party_at(seated_pair, "plain") as party:
        host, guest = party.rooms
        await party.start()
        await guest.leave()
        await in_phase(host, "finished")
        await host.again()
        await asyncio.sleep(0.3)
        assert host.view.room["round"] == 1
        await host.again(False)
        newcomer, gone = await party.join(), await party.join()
        await newcomer.again()
        await host.again()
        await asyncio.sleep(0.3)
        assert host.view.room["round"] == 1
        await gone.__aexit__()
        await in_phase(host, "playing", 2)


async def test_a_restart_starts_no_rematch_that_someone_had_not_asked_for(serve):
    server = serve(*seated_games.FLAGS)
    async with party_at([server], "plain") as party:
        host, guest = party.rooms
        await party.start()
        await host.move(FINISH)
        await host.again()
        server.kill()
        await guest.__aexit__()
        await asyncio.to_thread(server.start)
        await host.lock()
        await asyncio.sleep(0.5)
        guest = await party.connect(party.seats[1])
        assert guest.view.room["round"] == 1
        await guest.again()
        await in_phase(host, "playing", 2)


@pytest.mark.parametrize("mode", ["solo", "coop", "race"])
async def test_a_rematch_keeps_the_options_in_any_mode(seated_pair, mode):
    async with party_at(seated_pair, "wordle", 1, options={"answer": "apple", "hard": True}, mode=mode) as party:
        [room] = party.rooms
        if mode == "race":
            await party.start()
        await room.move({"kind": "guess", "word": "apple"})
        await room.again()
        await in_phase(room, "playing", 2)
        assert room.board.fields["hard"]


CUTS = {
    "end": lambda host: host.end(),
    "restart": lambda host: host.restart(),
    "remove": lambda host: host.remove("2"),
}


@pytest.mark.parametrize("cut", CUTS)
async def test_a_host_who_cuts_a_fair_round_short_loses_it(seated_pair, cut):
    async with party_at(seated_pair, "plain", 3, fair=True) as party:
        await party.start()
        await CUTS[cut](party.rooms[0])
        assert await party.outcomes() == [("2", 1, "won"), ("3", 1, "won"), ("1", 3, "lost")]


async def test_without_fair_or_as_a_bystander_the_host_ends_a_round_in_a_draw(seated_pair):
    for fair in (False, True):
        async with party_at(seated_pair, "plain", 3, fair=fair) as party:
            await party.rooms[0].take_part(not fair)
            await party.start()
            await party.rooms[0].end()
            assert {status for _, _, status in await party.outcomes()} == {"ended"}


async def test_the_hosts_team_loses_too_and_removing_a_bot_is_no_way_to_win(seated_pair):
    async with party_at(seated_pair, "teams", 3, fair=True) as party:
        for room, role in zip(party.rooms, ("captain", "crew", "rival"), strict=True):
            await room.pick(role)
        await party.start()
        await party.rooms[0].end()
        assert (party.rooms[0].board.fields["winners"], party.rooms[0].view.room["ended_by"]) == (["3"], "conceded")
    async with party_at(seated_pair, "menu", 1, fair=True) as party:
        bot = await party.rooms[0].add_bot()
        await party.start()
        await party.rooms[0].remove(bot)
        assert await party.outcomes() == [(bot, 1, "won"), ("1", 2, "lost")]


async def test_a_fair_host_may_remove_someone_who_has_gone_and_wins(seated_pair):
    async with party_at(seated_pair, "plain", fair=True) as party:
        host, guest = party.rooms
        await party.start()
        await host.until(lambda: host.online == ["1", "2"])
        await guest.__aexit__()
        await host.until(lambda: host.online == ["1"])
        await host.remove("2")
        assert await party.outcomes() == [("1", 1, "won"), ("2", 2, "lost")]


@pytest.mark.parametrize(("game", "mode"), [("menu", "versus"), ("wordle", "race")])
async def test_a_fair_host_cannot_open_a_seat_that_holds_a_secret(seated_pair, game, mode):
    async with party_at(seated_pair, game, mode=mode, fair=True) as party:
        host = party.rooms[0]
        await party.start()
        await refused("not_allowed", host.relink("2"), "secrets")
        await host.end()
        assert await host.relink("2")


async def test_a_fair_host_cannot_cut_off_a_rival_but_can_bring_back_one_who_has_gone(seated_pair):
    async with party_at(seated_pair, "plain", fair=True) as party:
        host, guest = party.rooms
        await party.start()
        await host.until(lambda: host.online == ["1", "2"])
        await refused("not_allowed", host.relink("2"), "connected")
        await guest.move({"kind": "say"})
        await guest.__aexit__()
        await host.until(lambda: host.online == ["1"])
        assert await host.relink("2")


async def test_a_fair_host_cannot_hand_over_to_a_second_seat_outside_the_round(seated_pair):
    async with party_at(seated_pair, "plain", fair=True) as party:
        await party.start()
        outsider = await party.join()
        await refused("not_allowed", party.rooms[0].hand_over(outsider.seat), "plays in it")
        await party.rooms[0].hand_over("2")


async def test_a_fair_host_who_deletes_the_room_is_reported_to_have_lost(tmp_path):
    results = []

    async def on_result(result):
        results.append(result)

    app = create_app(Settings(store=str(tmp_path / "kibitz.db")), games=[seated_games.Plain], on_result=on_result)
    async with serving(app) as url, party_at([SimpleNamespace(url=url)], "plain", fair=True) as party:
        await party.start()
        await party.client.delete(party.seats[0])
        await until(lambda: results)
    assert [(each.seat, each.status) for each in results[0].seats] == [("2", "won"), ("1", "lost")]


async def test_a_removal_that_a_rematch_overtakes_still_ends_the_new_round(tmp_path):
    async with services_on(tmp_path / "kibitz.db", seated_games.Plain) as (_, services):
        opened, host = await sit(services, made := await services.rooms.create(NewRoom("plain", mode="versus")))
        await services.rooms.join(made["room"], NewSeat(made["invite"]))
        for action in ({"kind": "room.start"}, FINISH, {"kind": "room.again"}):
            await play(services, opened, host, action)
        room, remove = opened.room, move(4, {"kind": "room.remove", "seat": "2"})
        removal, _ = await services.room_actions.prepare(opened, host, remove)
        await opened.replica.ask(rematch_of(room, room.round.plan))
        await opened.replica.ask(removal)
        assert (room.round.number, describing.room_view(room).get("ended_by")) == (2, "too_few")
