"""Plays on in the golden store of format 2. Each function tries something that a view alone does not show."""

import asyncio

from kibitz_client import Client
from kibitz_server import Settings, create_app
from kibitz_testing.table import serving
from support.audience import lines, outcome, refusal, say, taking_analysis, taking_part, texts, vote
from support.golden import user_by_header
from support.players import Person, person
from support.waiting import until
from support.wire import RESTART, START, failure, flag, get, guess, opened, playing, post, request, reveal, watching

WIN, END = {"kind": "win"}, {"kind": "room.end"}


class Golden:
    def __init__(self, url, made):
        self.url, self.rooms, self.other = url, made["rooms"], made["other"]
        self.people = {name: Person(url, player) for name, player in made["players"].items()}

    def seat(self, label, who):
        return playing(self.url, {**self.rooms[label], "token": self.rooms[label]["tokens"][who]})

    def spectator(self, label, who):
        return taking_part(self.url, self.rooms[label], self.people[who])

    async def results(self, label, number=1):
        rows = (await get(self.url, f"/api/rooms/{self.rooms[label]['room']}/results"))["results"]
        return {row["name"]: row for row in rows if row["round"] == number}

    async def places(self, label, number=1):
        return {name: row["place"] for name, row in (await self.results(label, number)).items()}


def word(text):
    return {"kind": "say", "word": text}


async def reaches(wire, phase):
    await wire.until(lambda: wire.view.room["phase"] == phase)


async def races(golden):
    async with golden.seat("race", "Ann") as ann, golden.seat("race", "Bob") as bob:
        await bob.play(guess("dwarf"))
        await ann.play(END)
    first, second = await golden.results("race"), await golden.results("race", 2)
    assert await golden.places("race", 2) == {"Cy": 1, "Bob": 2, "Ann": 3}
    assert second["Bob"]["total"] == first["Bob"]["points"] + second["Bob"]["points"] > second["Bob"]["points"] > 0
    assert (await get(golden.url, f"/api/rooms/{golden.rooms['race']['room']}/review?round=1&board=1"))["moves"]
    async with golden.seat("finished race", "Guest"), golden.seat("finished race", "Ann") as ann:
        await ann.play({"kind": "room.again"})
        await ann.until(lambda: ann.view.room["round"] == 2)
    async with golden.seat("countdown", "Host") as host:
        await host.play(guess("apple"))
        await reaches(host, "finished")


async def coop(golden):
    async with golden.seat("coop", "Ann") as ann:
        assert (await ann.move(flag(2, 2), seen=golden.other["seen before Bob's move"]))["code"] == "stale_move"
        assert (await ann.move(flag(2, 2), seen=ann.view.seq))["type"] == "ack"


async def versus(golden):
    async with golden.seat("fair", "Ann") as ann:
        await ann.play(END)
        assert ann.view.room["ended_by"] == "conceded"
    assert await golden.places("fair") == {"Bob": 1, "Ann": 2}
    async with golden.seat("versus", "Ann") as ann:
        await ann.play(word("two"))
        await ann.until(lambda: ann.board.fields["said"]["4"] == ["one", "two"])
        assert ann.board.fields["roles"].items() >= {"1": "caller", "2": "runner", "4": "spare"}.items()
        await ann.play(WIN)
    assert (await golden.results("versus")).keys() == {"Ann", "Bob", "Cy", "Bot 1", "Late", "Program"}
    async with golden.seat("hosted", "Teacher") as teacher:
        await teacher.play(word("next"))
        assert teacher.board.log[-1]["text"] == "next in round 1, hosted by 1"


async def seals(golden):
    async with golden.seat("sealed", "Ann") as ann:
        await ann.play(word("today"), WIN)
        assert ann.board.fields["said"] == {"1": ["before", "after", "today"], "2": ["the seal"]}
    async with golden.seat("sealed race", "Ann") as ann:
        await ann.play(WIN, END)
    assert "hidden" in str(await get(golden.url, f"/api/rooms/{golden.rooms['sealed race']['room']}/replay"))
    async with golden.seat("rules changed", "Old") as old:
        await old.play(RESTART, WIN)


async def seats(golden):
    url, managed = golden.url, golden.rooms["managed"]
    assert (await post(url, "/api/codes", code=golden.other["seat code"]))["token"] == managed["tokens"]["Cy"]
    invite = (await post(url, "/api/codes", code=managed["code"]))["invite"]
    late = await request(url, "POST", f"/api/rooms/{managed['room']}/seats", json={"invite": invite})
    assert failure(late)[1] == "not_allowed"
    assert failure(await golden.people["Cy"].ask("POST", f"/api/rooms/{managed['room']}/seats"))[1] == "not_allowed"
    async with golden.seat("managed", "Ann") as former, golden.seat("managed", "Bob") as host:
        assert (await former.move(START))["code"] == "not_allowed"
        await host.play(START, guess("moist"))
        assert host.view.boards["2"].status == "won"
    for room in golden.rooms.values():
        assert room["code"] is None or (await post(url, "/api/codes", code=room["code"]))["room"] == room["room"]
        for token in room.get("void_tokens", ()):
            async with opened(url, room["room"]) as wire:
                await wire.hello(token)
                assert (await wire.closed())[0] == 4403


async def wordles(golden):
    async with golden.seat("language", "Bob") as bob, golden.seat("right to left", "Guest") as guest:
        await bob.play(guess("eleve"))
        await guest.play(guess("שלום"))
        assert bob.board.status == guest.board.status == "won"
    async with golden.seat("list", "Bob") as bob:
        await bob.play(RESTART)
        assert (bob.board.fields["word_number"], bob.board.fields["word_count"]) == (3, 3)
        for listed in golden.other["list"]:
            if not bob.board.finished:
                await bob.play(guess(listed))
        assert bob.board.status == "won"


async def keys(golden):
    url, ann, bob = golden.url, golden.people["Ann"], golden.people["Bob"]
    phone, gone = (Person(url, {"player": "", "key": golden.other[name]}) for name in ("Ann's phone", "forgotten key"))
    assert (await phone.seat_in(golden.rooms["coop run"]["room"]))["seat"] == "1"
    assert failure(await gone.ask("GET", "/api/me"))[1] == "unknown_player"
    assert (await post(url, "/api/players", link=golden.other["Bob's link"]))["player"] == bob.id
    assert "banned" in failure(await golden.people["Banned"].ask("POST", "/api/rooms", game="wordle"))[2]
    for who, is_unranked in ((ann, True), (bob, False)):
        async with playing(url, await who.create(challenge=golden.other["challenge"])) as wire:
            await wire.play(guess("foret"))
            assert (wire.board.status, "unranked" in wire.view.room) == ("won", is_unranked)
    async with golden.seat("daily in play", "Bob") as wire:
        await wire.play(END)

    async def has_counted():
        return (await bob.me())["dailies"]["wordle"]["played"] == 1

    await until(has_counted)


async def matches(golden):
    people = golden.people
    assert (await golden.places("rated"))["Ann"] == 1
    async with golden.seat("rated", "Bob") as bob:
        await bob.play(WIN)
    async with golden.seat("match in play", "Ann") as ann, golden.seat("match in play", "Bob") as bob:
        await ann.play({"kind": "room.leave"})
        await bob.until(lambda: "rating_changes" in bob.view.room)
    assert (await golden.results("match in play")).keys() == {"Ann", "Bob", "Cy"}
    assert (await people["Bob"].me())["ratings"]["wordle"]["rounds"] == 2
    async with playing(golden.url, await people["Eve"].seat_in(golden.rooms["match to come"]["room"])) as eve:
        await reaches(eve, "playing")


async def a_ticket(golden):
    fay, stranger, ticket = golden.people["Fay"], await person(golden.url), golden.other["Fay's ticket"]
    fay.path = f"/api/tickets/{ticket['ticket']}"
    await stranger.ticket(**ticket["terms"])
    assert await stranger.matched() == await fay.matched()


async def chat(golden):
    for label in ("chat", "chat after a round"):
        async with golden.spectator(label, "Troll") as troll, golden.seat(label, "Guest") as guest:
            for muted in (troll, guest):
                assert await refusal(muted, type="say", text="again") == "muted"
            async with golden.spectator(label, "Cy") as fan, golden.seat(label, "Ann") as host:
                await say(fan, "hello")
                assert texts(fan) == ["Welcome 👋", "try apple", "I am muted by seat", "I am pardoned", "hello"]
                await host.play({"kind": "room.mute", "line": lines(fan)[2]["id"], "on": False})
            await say(guest, "thanks")


async def crowds(golden):
    async with golden.spectator("crowd", "Bob") as bob:
        last = bob.view.room["last_poll"]["poll"]
        await vote(bob, flag(0, 1))
        assert (await outcome(bob, last))["action"] == flag(0, 1)
    async with watching(golden.url, golden.rooms["open poll"]) as wire:
        assert (await outcome(wire))["action"] == flag(2, 2)


async def watching_on(golden):
    async with watching(golden.url, golden.rooms["flood"]) as wire:
        assert wire.view.room["slow_ms"] == 2_000
    async with golden.seat("delay", "Host") as host:
        await host.play(guess("moist"))
        shown = await get(golden.url, f"/api/rooms/{golden.rooms['delay']['room']}")
        assert (host.view.room["phase"], shown["room"]["phase"]) == ("finished", "playing")
    async with taking_analysis(golden.url, golden.rooms["analysis"]) as analyst, golden.seat("analysis", "Bob") as bob:
        await bob.play(reveal(1, 0))
        assert (await analyst.next("analysis"))["boards"]["main"]["cells"]


async def play_on(url, made):
    golden = Golden(url, made)
    parts = (races, coop, versus, seals, seats, wordles, keys, matches, a_ticket, chat, crowds, watching_on)
    await asyncio.gather(*(part(golden) for part in parts))


async def play_on_at_a_site(store, made):
    site, heard = made["other"]["site"], []

    async def on_result(result):
        heard.append((result.room, [seat.user for seat in result.seats]))

    settings = Settings(store=store, keep_days=0, keep_player_days=0)
    async with serving(create_app(settings, authorize=user_by_header, on_result=on_result)) as url:
        async with Client(url, headers={"X-User": "member"}) as member:
            assert (await member.me())["player"] == site["player"]
            assert [(await member.join(site[name])).seat for name in ("room", "unplayed")] == ["1", "1"]
        refused = await request(url, "POST", "/api/rooms", json={"game": "wordle"}, headers={"X-User": "outcast"})
        assert "banned" in failure(refused)[2]
        await until(lambda: (site["room"], ["member@club.example"]) in heard)
