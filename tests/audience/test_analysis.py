"""Live analysis and reviews, over real sockets."""

from contextlib import AsyncExitStack

from kibitz_engines.wordle.words import bundled_answers
from kibitz_protocol import RoomView
from kibitz_server import Settings, create_app
from kibitz_server.services import reviews
from kibitz_testing.table import serving
from support.analysed_games import Ponderous
from support.audience import poll, taking_analysis, taking_part, vote
from support.waiting import until
from support.wire import (
    RESTART,
    START,
    create,
    failure,
    flag,
    get,
    guess,
    join,
    mines_at,
    playing,
    request,
    reveal,
    watching,
)

APPLE, END, CLIMB = {"answer": "apple"}, {"kind": "room.end"}, {"kind": "climb"}


def analyses(wire):
    return [message for message in wire.messages if message["type"] == "analysis"]


async def analysis_at(wire, seq):
    await wire.until(lambda: analyses(wire) and analyses(wire)[-1]["seq"] >= seq)
    return analyses(wire)[-1]["boards"]


async def ask_review(url, made, **query):
    return await request(url, "GET", f"/api/rooms/{made['room']}/review", params=query)


async def test_games_that_differ_only_in_their_secret_give_the_same_analysis_and_only_to_analysts(one_server):
    url = one_server.url
    pairs = {
        "minesweeper": ([mines_at(mine, (4, 4), rows=5, cols=5) for mine in ((0, 1), (1, 0))], reveal(0, 0)),
        "wordle": ([{"answer": answer} for answer in ("light", "might")], guess("crane")),
    }
    for game, (secrets, move) in pairs.items():
        seen = []
        for options in secrets:
            made = await create(url, game, options=options, analysis=True)
            async with (
                taking_analysis(url, made, made["token"]) as player,
                taking_analysis(url, made) as analyst,
                watching(url, made) as spectator,
            ):
                seen.append(await analysis_at(analyst, (await player.move(move))["seq"]))
                async with taking_analysis(url, made) as newcomer:
                    assert (await newcomer.next("analysis"))["boards"] == seen[-1]
                assert await analysis_at(analyst, (await player.move(END))["seq"]) == {}
                await spectator.until(lambda: spectator.board.finished)
                assert analyses(player) == analyses(spectator) == []
        assert seen[0] == seen[1] and len(seen[0]["main"]["fields"]) > 1


async def test_a_vote_for_the_secret_itself_is_taken_like_any_other(one_server):
    """Each action is on a mine, or is the answer, in just one room of its pair."""
    url, answers = one_server.url, []
    for seed in "ab":
        async with playing(url, await create(url, options={"seed": seed})) as player:
            await player.play(END)
            answers.append(player.board.fields["answer"])
    assert answers[0] != answers[1]
    mines = (0, 1), (1, 0)
    pairs = {
        "minesweeper": ([mines_at(mine) for mine in mines], [make(*at) for make in (reveal, flag) for at in mines]),
        "wordle": ([{"seed": seed} for seed in "ab"], [*map(guess, answers)]),
    }
    for game, (secrets, actions) in pairs.items():
        for options in secrets:
            made = await create(url, game, options=options, mode="crowd", vote_ms=300_000)
            async with AsyncExitStack() as stack:
                voters = [await stack.enter_async_context(taking_part(url, made)) for _ in actions]
                for voter, action in zip(voters, actions, strict=True):
                    await vote(voter, action)
                    await voter.send({"type": "ping"})
                    assert (await voter.next("pong", "error"))["type"] == "pong"
                while poll(voter)["voters"] < len(actions):
                    await voter.receive()
            assert [each["votes"] for each in poll(voter)["top"]] == [1] * len(actions)


async def test_analysis_and_reviews_are_delayed_with_the_board(one_server):
    url = one_server.url
    made = await create(url, options=APPLE, analysis=True, delay_ms=600_000)
    async with playing(url, made) as player:
        await player.play(guess("crane"), guess("apple"), RESTART, END)
        async with taking_analysis(url, made) as analyst:
            assert (await analysis_at(analyst, 0))["main"]["fields"]["status"] == "ready"
            assert failure(await ask_review(url, made, round=1))[1] == "not_allowed"
            assert failure(await ask_review(url, made, round=2))[1] == "unknown_round"
            await player.play({"kind": "room.update", "delay_ms": 600}, RESTART)
            await analyst.until(lambda: analyst.view.room["round"] == 3)
            await analysis_at(analyst, analyst.view.seq)
            seq = (await player.move(guess("fuzzy")))["seq"]
            await analysis_at(analyst, seq)
    shown, everything = RoomView(), len(bundled_answers())
    for message in analyst.messages:
        if message["type"] in ("snapshot", "diff"):
            shown.apply(message)
        elif message["type"] == "analysis" and message["boards"] and not shown.boards["main"].fields["guesses"]:
            assert message["boards"]["main"]["fields"]["answers_left"] == everything
    assert analyses(analyst)[-1]["boards"]["main"]["fields"]["answers_left"] < everything
    assert len((await ask_review(url, made, round=1)).json()["moves"]) == 2


async def test_a_masked_board_has_no_analysis_and_no_review(one_server):
    url = one_server.url
    race = await create(url, mode="race", options=APPLE, analysis=True)
    daily = await create(url, daily=True, analysis=True)
    await join(url, race)
    async with taking_analysis(url, race) as first, taking_analysis(url, daily) as second:
        async with playing(url, race) as racer, playing(url, daily) as solver:
            await racer.play(START, guess("crane"), guess("apple"))
            await solver.play(guess("crane"))
            async with taking_analysis(url, await create(url, analysis=True)) as elsewhere:
                await elsewhere.next("analysis")
            await solver.play(END)
            assert failure(await ask_review(url, race, board="1"))[1] == "not_allowed"
            await racer.play(END)
        for wire in (first, second):
            await wire.until(lambda wire=wire: wire.view.room["phase"] == "finished")
            assert analyses(wire) == []
    assert failure(await ask_review(url, daily))[1] == "not_allowed"
    assert [move["row"] for move in (await ask_review(url, race, board="1")).json()["moves"]] == [0, 1]
    assert (
        failure(await ask_review(url, race))[1] == failure(await ask_review(url, race, round="x"))[1] == "bad_message"
    )


async def test_a_review_ties_each_verdict_to_a_step_of_the_replay(one_server):
    url = one_server.url
    made = await create(url, "minesweeper", options=mines_at((0, 0), (0, 5), rows=1, cols=7))
    async with playing(url, made) as player:
        await player.play(reveal(0, 1), flag(0, 3), reveal(0, 4), reveal(0, 0))
    review, replay = (await ask_review(url, made)).json(), await get(url, f"/api/rooms/{made['room']}/replay")
    assert [(move["verdict"], move.get("col")) for move in review["moves"]] == [
        ("safe", None),
        ("guess", 4),
        ("mistake", 0),
    ]
    last = replay["steps"][review["moves"][-1]["step"]]
    assert last["boards"]["main"]["fields"]["status"] == "lost" and last["at_ms"] == review["moves"][-1]["at_ms"]

    made = await create(url, "roguelike", options={"seed": "review"})
    async with playing(url, made) as student:
        await student.play({"kind": "sleep"}, {"kind": "flee"}, END)
    texts = [move["text"] for move in (await ask_review(url, made)).json()["moves"]]
    assert texts == ["Day 1: Sleep could not end the run.", "Day 2: Flee could not end the run."]


async def test_a_spectator_at_another_process_gets_the_analysis(seated_pair):
    here, there = (server.url for server in seated_pair)
    made = await create(here, options=APPLE, analysis=True)
    async with playing(here, made) as player, taking_analysis(there, made) as analyst:
        boards = await analysis_at(analyst, (await player.move(guess("ample")))["seq"])
    assert boards["main"]["fields"]["best_guesses"] == ["apple"]


async def test_analysis_that_a_game_lacks_or_fails_at_or_that_costs_too_much_is_refused(serve):
    games = ("--game=support.crowd_games:Stairs", "--game=support.analysed_games:Baffling")
    url = serve(*games, "--work-seconds-per-minute=0.01").url
    lacking = [game["name"] for game in (await get(url, "/api/games"))["games"] if not game["analysis"]]
    assert "stairs" in lacking and {"wordle", "minesweeper", "roguelike"}.isdisjoint(lacking)
    refused = await request(url, "POST", "/api/rooms", json={"game": "stairs", "analysis": True})
    assert "has no `analysis`" in refused.text
    async with playing(url, await create(url, "stairs")) as host:
        assert "has no `analysis`" in (await host.move({"kind": "room.update", "analysis": True}))["message"]

    async with playing(url, slow := await create(url, options=APPLE)) as player:
        await player.play(*map(guess, ("fuzzy", "mamma", "qajaq", "jujus", "vivid", "apple")))

    made = await create(url, "baffling", analysis=True)
    async with playing(url, made) as player, taking_analysis(url, made) as analyst:
        assert (await analysis_at(analyst, 0))["main"]["fields"] == {"share": -1}
        assert await analysis_at(analyst, (await player.move(CLIMB))["seq"]) == {}
        assert (await analysis_at(analyst, (await player.move(CLIMB))["seq"]))["main"]["fields"] == {"share": 1}
        await player.play(END)
    assert failure(await ask_review(url, made))[1] == "internal"

    async def is_refused():
        return "work_seconds_per_minute" in (await ask_review(url, slow)).text

    await until(is_refused)


async def test_a_review_that_is_too_long_is_not_tried_again_for_each_who_asks(tmp_path, monkeypatch):
    monkeypatch.setattr(reviews, "MOST_SECONDS", 0)
    async with serving(create_app(Settings(store=str(tmp_path / "k.db")), [Ponderous])) as url:
        async with playing(url, made := await create(url, "ponderous")) as player:
            await player.play(CLIMB, CLIMB, END)
        for _ in range(3):
            assert failure(await ask_review(url, made))[1] == "too_large"
    assert Ponderous.judged == [1]
