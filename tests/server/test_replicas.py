"""A replica, its followers and the services, used with no socket and no request."""

import asyncio
from collections import Counter

import pytest

from kibitz_engines import Action, Game, Options, Refusal, View
from kibitz_protocol import Close
from kibitz_protocol.requests import NewRoom, NewSeat
from kibitz_server.audience.feed import RESTS_PER_PASS, SMALL_CROWD, Feed
from kibitz_server.audience.frames import frame
from kibitz_server.records import lobby, outbox
from kibitz_server.records.lobby import Headcount
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.journal import DEADLINES_AT_ONCE
from kibitz_server.replicas.outcome import Refused, Unknown
from kibitz_server.rooms import commands
from kibitz_server.rooms.applying import apply
from kibitz_server.rooms.change import Answer, ignore
from kibitz_server.rooms.commands import Delete, Wake
from kibitz_server.stores.errors import NewerData, StoreFull, StoreUnavailable
from kibitz_server.stores.whole_rooms import read_room, write_room
from support.authored_games import Alarm
from support.in_process import Onlooker, move, play, services_on, sit
from support.waiting import until
from support.wire import RESTART, flag, guess

POKE, FINISH = {"kind": "poke"}, {"kind": "finish"}
DAY_MS = 86_400_000


def happenings(view):
    return [event for event, _ in view.boards["main"].fields["events"]]


async def test_each_command_has_one_outcome_answered_refused_or_unknown(redis):
    async with services_on(redis.url) as (_, services):
        opened, mover = await sit(services, await services.rooms.create(NewRoom("minesweeper")))
        outcomes = []

        async def outcome_of(number, action, sender=mover.sender):
            command = services.moves.quick(opened.replica, mover._replace(sender=sender), move(number, action))
            opened.replica.submit(command, outcomes.append)
            return (await until(lambda: outcomes[number - 1 :]))[0]

        assert isinstance(await outcome_of(1, flag(0, 0)), Answer)
        refused = await outcome_of(2, flag(99, 99))
        assert isinstance(refused, Refused) and refused.error.code == "illegal_move"
        assert isinstance(await outcome_of(3, flag(1, 1), sender="a fenced connection"), Unknown)
        redis.kill()
        unknown = await outcome_of(4, flag(2, 2))
        assert isinstance(unknown, Unknown) and isinstance(unknown.error, StoreUnavailable)
        assert (len(outcomes), opened.replica.in_flight) == (4, 0)


async def test_a_new_follower_hears_a_replica_and_ends_with_it(store):
    class Listener(Follower):
        heard = []

        def on_change(self, change):
            self.heard.append("change")

        def on_closed(self, code, reason):
            self.heard.append(code)

    async with services_on(store, Alarm) as (_, services):
        opened, mover = await sit(services, made := await services.rooms.create(NewRoom("alarm")))
        opened.replica.follow(Listener())
        await play(services, opened, mover, POKE)
        opened.replica.close(Close.TRY_LATER, "")
        await play(services, opened, mover, POKE)
        assert Listener.heard == ["change", Close.TRY_LATER]
        assert (await services.registry.open(made["room"])).replica is not opened.replica


async def test_a_move_that_the_server_makes_counts_once_and_only_for_its_own_step(redis):
    async with services_on(redis.url, Alarm) as (_, one), services_on(redis.url, Alarm) as (_, other):
        made = await one.rooms.create(NewRoom("alarm", mode="coop"))
        seat = await other.rooms.join(made["room"], NewSeat(made["invite"], bot=True))

        async def try_to_play(services, number, in_round):
            replica = (await services.registry.open(made["room"])).replica
            try:
                await replica.ask(
                    await services.moves.prepare_for_seat(replica, seat["seat"], move(number, POKE, in_round))
                )
            except Refusal as refusal:
                return refusal.code
            return "played"

        assert sorted(await asyncio.gather(try_to_play(one, 1, 1), try_to_play(other, 1, 1))) == [
            "played",
            "stale_move",
        ]
        opened, host = await sit(one, made)
        await play(one, opened, host, POKE)
        assert await try_to_play(other, 2, 1) == "played"
        await play(one, opened, host, RESTART)
        assert [await try_to_play(other, *step) for step in ((3, 1), (4, 2), (3, 2))] == [*["stale_move"] * 2, "played"]
        await sit(one, {**made, "token": seat["token"]})
        assert await try_to_play(other, 4, 2) == "stale_move"


async def test_a_move_for_a_round_that_has_yet_to_be_dealt_is_not_sent_without_its_look_up(store):
    async with services_on(store) as (_, services):
        opened, mover = await sit(services, await services.rooms.create(NewRoom("wordle", mode="race")))
        assert services.moves.quick(opened.replica, mover, move(1, guess("crane"))) is None


async def test_reading_the_results_of_a_room_that_is_archived_writes_nothing(redis):
    async with services_on(redis.url, Alarm) as (_, one), services_on(redis.url, Alarm) as (context, other):
        opened, mover = await sit(one, made := await one.rooms.create(NewRoom("alarm", public=True)))
        await play(one, opened, mover, FINISH)
        opened.settler.on_counted(Headcount(viewers=7))
        await opened.settler.settle()
        assert len(await other.watching.results(made["room"])) == 1
        assert (await lobby.page(context.store, None, ""))["rooms"][0]["viewers"] == 7


async def test_a_lobby_row_that_came_after_its_rooms_erasure_goes_once_the_store_is_back(tmp_path, monkeypatch):
    monkeypatch.setattr("kibitz_server.replicas.settler.RETRY_SECONDS", 0)
    async with services_on(tmp_path / "kibitz.db") as (context, services):
        store, made = context.store, await services.rooms.create(NewRoom("minesweeper", public=True))
        opened, settle = await services.registry.open(made["room"]), store.settle
        await opened.settler.settle()
        await store.erase(made["room"])

        async def out_of_reach_once(*_, **__):
            monkeypatch.setattr(store, "settle", settle)
            raise StoreUnavailable("The link is cut.")

        async def is_unlisted():
            return not await store.scan("lobby")

        monkeypatch.setattr(store, "settle", out_of_reach_once)
        with pytest.raises(StoreUnavailable):
            await opened.settler.settle()
        await until(is_unlisted, timeout=3)


async def test_a_pass_over_a_crowd_stands_back_for_a_move_but_not_for_ever(tmp_path):
    async with services_on(tmp_path / "kibitz.db", Alarm) as (context, services):
        opened, _ = await sit(services, await services.rooms.create(NewRoom("alarm")))
        crowd, served_at_each_rest = [Onlooker() for _ in range(500)], []

        def served():
            return sum(len(onlooker.messages) - 1 for onlooker in crowd)

        def always_a_move():
            served_at_each_rest.append(served())
            return 1

        feed = Feed(context, opened.room, context.store.now, always_a_move)
        for onlooker in crowd:
            feed.join(onlooker)
        feed.announce(frame({"type": "presence"}))
        await until(lambda: served() >= len(crowd))
        assert served_at_each_rest == [64] * RESTS_PER_PASS
        feed.on_closed(Close.TRY_LATER, "")


async def test_a_feed_shows_whichever_room_it_is_given_at_that_rooms_time(store):
    async with services_on(store, Alarm) as (context, services):
        opened, mover = await sit(services, await services.rooms.create(NewRoom("alarm")))
        earlier, onlooker = opened.room.copy(), Onlooker()
        await play(services, opened, mover, POKE)
        await play(services, opened, mover, FINISH)
        feed = Feed(context, earlier, lambda: 1234)
        feed.join(onlooker)
        assert (happenings(onlooker.view), onlooker.messages[0]["now"]) == ([], 1234)
        _, [poke] = await context.store.read(earlier.id, earlier.seq, limit=1)
        feed.on_applied(apply(earlier, poke, feed.on_change))
        assert happenings(onlooker.view) == ["poke"] and opened.room.round.phase == "finished"
        feed.on_closed(Close.TRY_LATER, "")


async def test_a_crowd_gets_a_notice_that_was_queued_beside_a_change_that_needs_a_snapshot(store):
    async with services_on(store, Alarm) as (_, services):
        opened, mover = await sit(services, await services.rooms.create(NewRoom("alarm")))
        crowd = [Onlooker() for _ in range(SMALL_CROWD + 8)]
        for onlooker in crowd:
            opened.feed.join(onlooker)

        class Announcer(Follower):
            def on_change(self, change):
                if opened.room.round.number == 2:
                    opened.feed.announce(frame({"type": "presence", "viewers": 40}))

        opened.replica.follow(Announcer())
        await play(services, opened, mover, RESTART)
        await until(lambda: all(onlooker.view.room["round"] == 2 for onlooker in crowd))
        assert all({"type": "presence", "viewers": 40} in onlooker.messages for onlooker in crowd)


class Wind(Action):
    ms: float


class Metronome(Game[Options, Wind]):
    name = "metronome"
    every_ms: float = 0
    beats: int = 0

    def apply(self, action, turn):
        self.every_ms, turn.deadline = action.ms, turn.now + action.ms

    def on_deadline(self, turn):
        self.beats += 1
        turn.deadline = turn.now + self.every_ms

    def view(self):
        return View({"status": "playing", "beats": self.beats})


async def wound_long_ago(context, services, every_ms, ago_ms):
    """A room as an outage leaves it. It is a copy, so that no replica has it open."""
    opened, mover = await sit(services, await services.rooms.create(NewRoom("metronome")))
    opened.replica.close(Close.TRY_LATER, "")
    await play(services, opened, mover, {"kind": "wind", "ms": every_ms})
    whole = await read_room(context.store, opened.room.id)
    whole.entries = [entry._replace(at=entry.at - ago_ms) for entry in whole.entries]
    await context.store.erase(whole.id)
    await write_room(context.store, whole)
    return whole


@pytest.mark.parametrize(("every_ms", "period_ms", "first_ms"), [(0.5, 1, 0), (1.5, 1, 1), (20.9, 20, 20)])
async def test_a_deadline_is_cut_to_a_whole_millisecond_but_never_so_that_it_loops(
    tmp_path, every_ms, period_ms, first_ms
):
    async with services_on(tmp_path / "k.db", Metronome) as (context, services):
        whole = await wound_long_ago(context, services, every_ms, 0)
        room = (await services.registry.open(whole.id)).room.copy()
        wound = whole.entries[-1]
        apply(room, wound._replace(seq=room.seq + 1, at=wound.at + 10_000, command='{"do":"wake"}'), ignore)
        assert room.round.view_of("main", masked=False)["fields"]["beats"] == (10_000 - first_ms) // period_ms + 1


async def test_catching_up_on_an_outages_deadlines_takes_turns_with_other_rooms(tmp_path, monkeypatch):
    beats_by_turn, turn, ring = Counter(), 0, Metronome.on_deadline

    async def count_turns():
        nonlocal turn
        while True:
            turn += 1
            await asyncio.sleep(0)

    def counted(self, game_turn):
        beats_by_turn[turn] += 1
        ring(self, game_turn)

    monkeypatch.setattr(Metronome, "on_deadline", counted)
    monkeypatch.setattr("kibitz_server.runtime.pacer.SLICE_SECONDS", 0)
    async with services_on(tmp_path / "k.db", Metronome) as (context, services):
        whole, onlooker = await wound_long_ago(context, services, 60_000, DAY_MS), Onlooker()
        context.tasks.spawn(count_turns())
        (await services.registry.open(whole.id)).feed.join(onlooker)
        await until(lambda: onlooker.view.boards["main"].fields["beats"])
        assert onlooker.view.boards["main"].fields["beats"] == 1440
        # Loading the room and building its replay meet the same entry.
        (await services.registry.open(whole.id)).replica.close(Close.TRY_LATER, "")
        await services.watching.replay(whole.id, None, None)
        assert beats_by_turn.total() == 3 * 1440 and max(beats_by_turn.values()) == DEADLINES_AT_ONCE


async def test_an_entry_for_a_later_version_of_the_game_leaves_the_room_unchanged(store):
    async with services_on(store, Alarm) as (context, services):
        opened, mover = await sit(services, await services.rooms.create(NewRoom("alarm")))
        await play(services, opened, mover, {"kind": "arm", "ms": 60_000})
        restart, _ = await services.room_actions.prepare(opened, mover, move(2, RESTART))
        restart.plan.version += 1
        room, (_, [*_, last]) = opened.room, await context.store.read(opened.room.id, 0)
        before = room.save()
        for command in (restart, commands.Retire(1, Alarm.version + 1)):
            entry = last._replace(seq=last.seq + 1, at=last.at + DAY_MS, command=commands.encode(command)[0])
            with pytest.raises(NewerData):
                apply(room, entry, pytest.fail)
            assert room.save() == before


def test_a_wrapped_command_is_read_up_to_this_versions_format_and_no_further():
    assert commands.decode('{"do":"needs","format":2,"command":{"do":"delete"}}') == Delete()
    with pytest.raises(NewerData):
        commands.decode('{"do":"needs","format":3,"command":{"do":"wake"}}')


async def test_one_wake_up_is_stored_however_many_processes_have_the_room_open(redis):
    async with (
        services_on(redis.url, Alarm) as (context, one),
        services_on(redis.url, Alarm) as (_, two),
        services_on(redis.url, Alarm) as (_, three),
    ):
        opened, mover = await sit(one, made := await one.rooms.create(NewRoom("alarm")))
        rooms = [(await each.registry.open(made["room"])).room for each in (one, two, three)]
        for _ in range(5):
            await play(one, opened, mover, {"kind": "arm", "ms": 150})
            armed = opened.room.seq
            await until(lambda armed=armed: all(room.seq > armed and not room.next_deadline() for room in rooms))
        _, entries = await context.store.read(made["room"], 0)
    # A wake-up that is sent a moment early, by a process's estimate of the store's clock, fires nothing.
    wakes_on_time, deadline = Counter(), None
    for entry in entries:
        if '"arm"' in entry.command:
            deadline = entry.at + 150
        elif commands.decode(entry.command) == Wake() and entry.at >= deadline:
            wakes_on_time[deadline] += 1
    assert list(wakes_on_time.values()) == [1] * 5


async def test_a_slow_on_result_is_called_again_only_once_its_process_is_gone(redis, monkeypatch):
    monkeypatch.setattr(outbox, "CLAIM_MS", 2_000)
    calls = []

    async def on_result(result):
        calls.append(result.key)
        await asyncio.Event().wait()

    async with services_on(redis.url, Alarm, on_result=on_result) as (context, survivor):
        survivor.start_chores()
        async with services_on(redis.url, Alarm, on_result=on_result) as (_, doomed):
            opened, mover = await sit(doomed, await doomed.rooms.create(NewRoom("alarm")))
            await play(doomed, opened, mover, FINISH)
            await until(lambda: calls)
            began = context.store.now()
            await until(lambda: context.store.now() > began + 2 * outbox.CLAIM_MS)
            assert len(calls) == 1
        await until(lambda: len(calls) == 2)


@pytest.mark.parametrize("fails_at", ["append", "listings", "codes", "lobby"])
async def test_a_room_that_could_not_be_made_leaves_nothing(store, monkeypatch, fails_at):
    async with services_on(store) as (context, services):
        run = context.store.backend.run

        async def fill_up(ops, now, *, even_if_full):
            if not even_if_full and any(fails_at in (op[0], op[1].partition(":")[0]) for op in ops):
                raise StoreFull("The store is full.")
            return await run(ops, now, even_if_full=even_if_full)

        async def is_empty():
            return await context.store.names() == (set(), set())

        monkeypatch.setattr(context.store.backend, "run", fill_up)
        with pytest.raises(StoreFull):
            await services.rooms.create(NewRoom("wordle", mode="race", public=True))
        await until(is_empty)


async def test_a_round_that_ends_just_before_its_room_is_deleted_is_still_reported(store):
    heard = []

    async def on_result(result):
        heard.append(result.round)

    async with services_on(store, Alarm, on_result=on_result) as (_, services):
        opened, mover = await sit(services, made := await services.rooms.create(NewRoom("alarm")))
        # The first round is still being archived when the second ends and the room is deleted.
        for action in (FINISH, RESTART, FINISH):
            await play(services, opened, mover, action)
        await services.removal.delete(made["room"])
        await until(lambda: set(heard) == {1, 2})
