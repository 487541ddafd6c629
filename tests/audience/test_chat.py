import asyncio
import signal
import sqlite3
from collections import Counter

from kibitz_protocol.requests import NewRoom
from kibitz_server import Settings, create_app
from kibitz_server.records import chat_log
from kibitz_server.records.chat_log import BURST, HOSTS_SHARE, Line
from kibitz_server.services.floods import FloodControl
from kibitz_server.stores.opening import store_at
from kibitz_testing.table import serving
from support.audience import hear, lines, refusal, say, taking_part, texts
from support.in_process import services_on
from support.waiting import until
from support.wire import RESTART, START, create, failure, get, guess, join, playing, request, watching

APPLE = {"answer": "apple"}


async def test_a_hint_reaches_the_player_only_when_the_round_ends(seated_pair):
    here, there = (server.url for server in seated_pair)
    made = await create(here, chat=True, name="Ann", options=APPLE)
    async with playing(here, made) as player, taking_part(there, made, "Sam") as sam, watching(here, made) as lurker:
        hint = await say(sam, "try apple")
        assert hint == await hear(lurker, "try apple")
        assert hint.keys() == {"id", "player", "name", "text", "at", "among"}
        assert (hint["player"], hint["name"], hint["among"]) == (sam.person.id, "Sam", "audience")
        own = await say(player, "no hints")
        assert (own["seat"], own["among"], own["host"]) == ("1", "players", True) and own == await hear(sam, "no hints")
    async with playing(there, made) as player:
        await hear(player, "no hints")
        await player.play(guess("crane"))
        assert "apple" not in str(player.messages)
        await player.play(guess("apple"))
        await hear(player, "try apple")
        async with taking_part(there, made) as sam:
            await player.play(RESTART)
            await sam.until(lambda: sam.view.room["round"] == 2)
            await say(sam, "give up")
        await player.play(RESTART)
        await hear(player, "give up")


async def test_a_hint_is_held_back_though_a_process_that_was_behind_gave_it_the_round_before(seated_pair):
    server = seated_pair[0]
    made = await create(server.url, chat=True, options=APPLE)
    async with playing(server.url, made) as player, store_at(server.store) as store:
        await player.play(guess("apple"), RESTART)
        in_round_two = (await say(player, "again"))["at"] + 1
        hint = Line("hint", "Sam", "try apple", in_round_two, "audience", round=1, player="sam")
        await chat_log.add(store, made["room"], [hint], slow_ms=0)
        await say(player, "no hints")
        assert texts(player) == ["again", "no hints"]
        await player.play(RESTART)
        await hear(player, "try apple")


async def test_a_racer_who_has_finished_is_audience_and_a_host_who_sits_out_is_not(one_server):
    url = one_server.url
    made = await create(url, mode="race", chat=True, options=APPLE)
    async with (
        playing(url, made) as host,
        playing(url, await join(url, made)) as fast,
        playing(url, await join(url, made)) as slow,
    ):
        await host.play({"kind": "room.play", "on": False}, START)
        await fast.play(guess("apple"))
        assert (await say(fast, "it is apple"))["among"] == "audience"
        await hear(host, "it is apple")
        assert (await say(host, "one minute"))["among"] == "players"
        await hear(slow, "one minute")
        assert texts(slow) == ["one minute"]


async def test_bad_lines_get_an_error_and_reach_nobody(one_server):
    url = one_server.url
    made = await create(url, chat=True, slow_ms=60_000, name="Ann")
    async with (
        taking_part(url, made, "ann") as twin,
        taking_part(url, made, "HOST") as poser,
        watching(url, made) as lurker,
    ):
        assert await refusal(lurker, type="say", text="hello") == "not_allowed"
        for text, code in (
            ("x" * 201, "too_large"),
            ("e" + "\u0301" * 9_000, "too_large"),
            (" \u200b\n", "bad_message"),
            (5, "bad_message"),
        ):
            assert await refusal(twin, type="say", text=text) == code
        assert await refusal(twin, type="react", emoji="<b>") == "bad_message"
        assert await refusal(twin, type="vote", poll=1, action=guess("apple")) == "not_allowed"
        await twin.send({"type": "say", "text": "a\x1b[2J\u202eb\r\nc"})
        assert await refusal(twin, type="say", text="too soon") == "rate_limited"
        await say(poser, "last")
        await hear(lurker, "last")
        assert [(line["name"], line["text"]) for line in lines(lurker)] == [("ann 2", "a[2Jb c"), ("HOST 2", "last")]
    async with taking_part(url, await create(url)) as elsewhere:
        assert "chat" not in elsewhere.view.room and await refusal(elsewhere, type="say", text="hi") == "not_allowed"


async def test_the_host_turns_chat_on_removes_a_line_and_mutes_its_speaker_on_every_process(seated_pair):
    here, there = (server.url for server in seated_pair)
    made = await create(here, mode="race")
    async with playing(here, made) as host, taking_part(there, made) as troll:
        await host.play({"kind": "room.update", "chat": True})
        await troll.until(lambda: troll.view.room.get("chat"))
        line = (await say(troll, "rude"))["id"]
        await host.play({"kind": "room.unsay", "line": line}, {"kind": "room.mute", "line": line})
        await troll.until(lambda: not lines(troll))
        async with taking_part(there, made, troll.person) as again:
            await host.play({"kind": "room.lock"})
            await again.until(lambda: again.view.room.get("locked"))
            assert (
                await refusal(again, type="say", text="more")
                == await refusal(again, type="react", emoji="😂")
                == "muted"
            )
            assert "rude" not in str(again.messages)
        await host.play({"kind": "room.mute", "line": line, "on": False}, {"kind": "room.lock", "on": False})
        await troll.until(lambda: not troll.view.room.get("locked"))
        await say(troll, "sorry")
        assert (await host.move({"kind": "room.mute", "line": "none"}))["code"] == "illegal_move"


async def test_a_host_tidies_up_while_chat_is_off_and_whoever_came_meanwhile_gets_the_rest(seated_pair):
    here, there = (server.url for server in seated_pair)
    made = await create(here, chat=True)
    async with playing(here, made) as host, taking_part(there, made) as troll:
        await say(host, "welcome")
        line = (await say(troll, "rude"))["id"]
        await host.play({"kind": "room.update", "chat": False})
        await troll.until(lambda: "chat" not in troll.view.room)
        async with watching(there, made) as newcomer:
            await host.play({"kind": "room.unsay", "line": line}, {"kind": "room.mute", "line": line})
            assert (await host.move({"kind": "room.unsay", "line": "none"}))["code"] == "illegal_move"
            await host.play({"kind": "room.update", "chat": True})
            await troll.until(lambda: texts(troll) == ["welcome"])
            await hear(newcomer, "welcome")
            assert "rude" not in str(newcomer.messages)


async def test_a_guest_cannot_pass_for_the_operator_and_as_host_can_lift_their_own_mute(one_server):
    url = one_server.url
    made = await create(url, mode="coop", chat=True, name="Host")
    async with playing(url, made) as host, playing(url, await join(url, made, name="Operator")) as guest:
        line = await say(guest, "closing soon")
        assert (line["name"], (await say(host, "no"))["name"]) == ("Operator 2", "Host")
        await host.play({"kind": "room.mute", "line": line["id"]}, {"kind": "room.hand_over", "seat": "2"})
        await guest.play({"kind": "room.mute", "line": line["id"], "on": False})
        await say(guest, "thanks")


async def test_a_line_removed_while_someone_was_away_is_gone_when_they_open_the_room_anew(serve):
    server = serve()
    made = await create(server.url, chat=True)
    async with playing(server.url, made) as host:
        await host.play({"kind": "room.unsay", "line": (await say(host, "oops"))["id"]})
    server.restart()
    async with watching(server.url, made) as returning, playing(server.url, made) as host:
        await say(host, "back")
        assert (await returning.next("chat")).get("whole")


async def test_changing_the_audiences_settings_costs_as_much_as_a_restart(serve):
    """Each change sends everyone a snapshot."""
    url = serve("--messages-per-second", 0.01, "--message-burst", 60).url
    async with playing(url, await create(url)) as host:
        answers = [await host.move({"kind": "room.update", "slow_ms": number}) for number in (1, 2, 3)]
        assert [answer.get("code") for answer in answers] == [None, None, "rate_limited"]
        await host.play({"kind": "room.update", "public": True})


async def test_reactions_from_two_processes_add_up(seated_pair):
    made = await create(seated_pair[0].url, chat=True)
    async with taking_part(seated_pair[0].url, made) as one, taking_part(seated_pair[1].url, made) as other:
        await say(one, "both are listening")
        await hear(other, "both are listening")
        for wire in (one, other) * 20:
            await wire.send({"type": "react", "emoji": "😱"})

        def counts():
            return [Counter(message["counts"]) for message in one.messages if message["type"] == "reactions"]

        await one.until(lambda: sum(counts(), Counter())["😱"] >= 40)
        await say(one, "any that were counted twice have come by now")
        assert sum(counts(), Counter()) == {"😱": 40} and len(counts()) < 10


async def test_a_flood_is_cut_slows_the_room_and_stays_out_of_the_journal(serve, tmp_path):
    server = serve("--no-rate-limits")
    made = await create(server.url, chat=True)
    async with taking_part(server.url, made) as flooder, watching(server.url, made) as lurker:
        for number in range(400):
            await flooder.send({"type": "say", "text": f"line {number}"})
        await lurker.until(lambda: lurker.view.room["slow_ms"] and lines(lurker))
        assert lurker.view.room["slow_ms"] == 2_000 and lurker.view.seq <= 3
        assert (await flooder.next("error"))["code"] == "rate_limited"
    server.restart()
    async with watching(server.url, made) as newcomer:
        await newcomer.until(lambda: lines(newcomer))
        assert len(lines(newcomer)) == 100
    await request(server.url, "DELETE", f"/api/rooms/{made['room']}", headers={"Kibitz-Token": made["token"]})
    with sqlite3.connect(tmp_path / "kibitz.db") as database:
        assert database.execute("SELECT name FROM rows WHERE name LIKE '%' || ?", [made["room"]]).fetchall() == []


async def test_slow_mode_doubles_while_a_flood_lasts_and_halves_after_each_calm_spell(tmp_path, monkeypatch):
    async with services_on(tmp_path / "kibitz.db") as (context, services):
        opened = await services.registry.open((await services.rooms.create(NewRoom("wordle")))["room"])
        floods, now = FloodControl(context, opened.replica), context.store.now()
        monkeypatch.setattr(context.store, "now", lambda: now)
        for seconds, lines_said, slow_ms in ((1, 51, 2_000), (1, 51, 4_000), (11, 0, 2_000), (11, 0, 0)):
            now += 1_000 * seconds
            floods.review([Line(str(n), "Sam", "hi", now, "audience", 1, player="p") for n in range(lines_said)])
            await until(lambda slow_ms=slow_ms: opened.room.profile.audience.flood_ms == slow_ms)
            floods.review([])
        floods.stop()


async def test_a_process_that_reads_late_gets_every_line_of_a_flood(seated_pair):
    here, there = seated_pair
    made = await create(here.url, chat=True)
    async with taking_part(there.url, made) as late, playing(here.url, made) as host:
        await late.send({"type": "react", "emoji": "😱"})
        await late.next("reactions")
        there.child.send_signal(signal.SIGSTOP)
        try:
            for number in range(BURST):
                await host.send({"type": "say", "text": f"line {number}"})
            await hear(host, f"line {BURST - 1}")
            for number in range(HOSTS_SHARE):
                await say(host, f"more {number}")
        finally:
            there.child.send_signal(signal.SIGCONT)
        await hear(late, texts(host)[-1])
        assert len(texts(late)) == BURST + HOSTS_SHARE and texts(late) == texts(host)


async def test_deleting_a_player_removes_their_lines_and_their_name(serve, store):
    url = serve(store=store).url
    made = await create(url, chat=True)
    async with taking_part(url, made, "Samantha") as sam, taking_part(url, made, "Kim") as kim:
        await say(sam, "my secret")
        await say(kim, "hello")
        assert texts(kim) == ["my secret", "hello"]
        await sam.person.do("DELETE", "/api/me")
        await kim.until(lambda: texts(kim) == ["hello"])
    async with store_at(store) as opened:
        assert [line.name for line in await chat_log.read(opened, made["room"])] == ["", "Kim"]


async def test_a_site_refuses_or_changes_lines_and_one_person_has_a_rate(tmp_path):
    async def on_chat(line):
        await asyncio.sleep(0)
        return {"bad": None, "fails": 1}.get(line.text, f"{line.name}: {line.text.upper()}")

    async with serving(create_app(Settings(store=str(tmp_path / "kibitz.db")), on_chat=on_chat)) as url:
        made = await create(url, chat=True)
        async with taking_part(url, made, "Sam") as sam:
            assert await refusal(sam, type="say", text="bad") == "not_allowed"
            assert await refusal(sam, type="say", text="fails") == "unavailable"
            for _ in range(20):
                await sam.send({"type": "say", "text": "hi"})
            assert "from one person" in (await sam.next("error"))["message"]
            await hear(sam, "Sam: HI")


async def test_an_operator_can_forbid_chat(tmp_path):
    async with serving(create_app(Settings(store=str(tmp_path / "kibitz.db"), chat=False))) as url:
        assert (await get(url, "/api/server"))["chat"] is False
        assert (
            failure(await request(url, "POST", "/api/rooms", json={"game": "wordle", "chat": True}))[1] == "not_allowed"
        )
        async with playing(url, await create(url)) as host:
            assert (await host.move({"kind": "room.update", "chat": True}))["code"] == "not_allowed"
