"""A host's list on a live server: kept across restarts, and secret."""

import json
from itertools import product

from kibitz_client import Client
from support.command import kibitz
from support.wire import RESTART, START, create, failure, guess, join, playing, request, watching

WORDS = ["árbol", "pingüino", "señal", "ventana"]
SPANISH = {"words": WORDS, "language": "es"}
END = {"kind": "room.end"}


async def next_answers(url, made, count):
    async with playing(url, made) as host:
        answers = []
        for _ in range(count):
            await host.play(END)
            await host.until(lambda: "answer" in host.board.fields)
            answers.append(host.board.fields["answer"])
            await host.play(RESTART)
    return answers


async def test_the_room_keeps_its_list_through_restarts_of_the_round_and_the_server_and_an_export(
    serve, store, tmp_path
):
    server = serve(store=store)
    made = await create(server.url, options=SPANISH)
    answers = await next_answers(server.url, made, 2)
    answers += await next_answers(server.restart().url, made, 3)
    for command, place in (("export", store), ("import", tmp_path / "copy.db")):
        assert (await kibitz(server.url, command, "--store", place, tmp_path / "export.gz")).status == 0
    answers += await next_answers(serve(store=tmp_path / "copy.db").url, made, 3)
    assert sorted(answers[:4]) == sorted(WORDS)
    assert answers[4:] == answers[:4]


async def test_a_bad_list_leaves_the_room_as_it_was_and_other_options_replace_the_list(one_server):
    async with playing(one_server.url, await create(one_server.url, options=SPANISH)) as host:
        refused = await host.move({**RESTART, "options": {"words": "\nel perro\n3"}})
        assert refused["code"] == "bad_options" and "Line 2, 'el perro'" in refused["message"]
        await host.play(RESTART)
        assert (host.view.room["round"], host.board.fields["word_number"]) == (2, 2)
        await host.play({**RESTART, "options": {}})
        assert "cols" not in host.board.fields


async def test_a_challenge_takes_one_word_and_its_players_cannot_restart_their_way_through_the_rest(one_server):
    async with Client(one_server.url) as client:
        challenge = await client.create_challenge("wordle", SPANISH)
    answers = await next_answers(one_server.url, await create(one_server.url, challenge=challenge), 3)
    assert [answer in WORDS for answer in answers] == [True, False, False]


async def test_a_restart_can_bring_500_long_words(one_server):
    words = ["".join(letters) + "도서관도서관도" for letters in product("가나다라마바사아", repeat=3)][:500]
    async with playing(one_server.url, await create(one_server.url)) as host:
        await host.play({**RESTART, "options": {"words": words, "language": "ko"}})
        assert (host.board.fields["word_count"], host.board.fields["cols"]) == (500, 10)


async def test_a_win_with_a_list_is_unranked_also_after_a_restart(serve):
    server = serve()
    listed = await create(server.url, options={"words": ["apple"]})
    async with playing(server.url, listed) as player:
        await player.play(guess("apple"), RESTART, guess("apple"))
    async with Client(server.url) as client:
        assert len(await client.results(listed["room"])) == 2
        assert (await client.leaderboard("wordle"))["rows"] == []


async def test_no_route_frame_or_log_shows_a_word_before_its_round_is_over(serve, store):
    server = serve(store=store)
    url, options = server.url, {**SPANISH, "known_words_only": True}
    made = await create(url, mode="race", public=True, options=options)
    challenge = (await request(url, "POST", "/api/challenges", json={"game": "wordle", "options": options})).json()
    names = {"room": made["room"], "game": "wordle", "player": "none", "ticket": "none", **challenge}
    documented = (await request(url, "GET", "/openapi.json")).json()["paths"]
    paths = [path.format(**names) for path, methods in documented.items() if "get" in methods]
    paths += [
        f"/api/rooms/{made['room']}/{tail}" for tail in ("results?format=csv", "replay?round=1", "replay?round=2")
    ]

    async def words_shown():
        answers = [(await request(url, "GET", path)).text for path in paths]
        frames = json.dumps([wire.messages for wire in (host, guest, spectator)], ensure_ascii=False)
        seen = "".join([*answers, frames, server.log])
        return {word for word in WORDS if word in seen}

    over = set()
    async with (
        playing(url, made) as host,
        playing(url, await join(url, made)) as guest,
        watching(url, made) as spectator,
    ):
        for number in (1, 2):
            await host.play(START, {"kind": "type", "text": "zz"})
            for wire in (guest, spectator):
                await wire.until(
                    lambda wire=wire, now=(number, "playing"): (wire.view.room["round"], wire.view.room["phase"]) == now
                )
            assert (await guest.move(guess("z" * guest.view.boards["2"].fields["cols"])))["code"] == "unknown_word"
            assert await words_shown() == over
            await host.play(END)
            await host.until(lambda: "answer" in host.view.boards["1"].fields)
            over.add(host.view.boards["1"].fields["answer"])
            await host.play(RESTART)
            assert await words_shown() == over


async def test_a_preview_reads_a_list_as_a_room_would(one_server):
    async with Client(one_server.url) as client:
        preview = await client.preview("wordle", {"words": "1. ILIK\n2. a", "language": "tr"})
        assert (preview["words"], preview["skipped"]) == (["ılık"], 1)
        assert await client.preview("minesweeper", {}) == {}
    for game, options, code in [("wordle", {"words": 3}, "bad_options"), ("chess", {}, "unknown_game")]:
        answer = await request(one_server.url, "POST", f"/api/games/{game}/preview", json={"options": options})
        assert failure(answer)[:2] == (400, code)
