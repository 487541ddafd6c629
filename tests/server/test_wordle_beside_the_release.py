"""The released server shows the same Wordle as this one, or none."""

import pytest

from support.release import install_release
from support.wire import RESTART, create, failure, get, guess, join, opened, playing, post, request, watching

SPANISH = {"words": ["árbol"], "language": "es"}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return {"PYTHONPATH": install_release(tmp_path_factory.mktemp("release"))}


async def board_of(url, made):
    return (await get(url, f"/api/rooms/{made['room']}"))["boards"]["main"]


async def test_it_closes_a_room_with_a_list_or_a_language_and_makes_none_of_such_a_puzzle(
    serve, redis, released, tmp_path
):
    (tmp_path / "es.txt").write_text("árbol", encoding="utf-8")
    old = serve(store=redis.url, env=released).url
    new = serve("--words", tmp_path / "es.txt", "--language", "es", store=redis.url).url
    plain = await create(old)
    async with watching(old, plain) as spectator, playing(new, plain) as host:
        await host.play({**RESTART, "options": SPANISH}, guess("arbol"))
        assert (await spectator.closed())[0] == 1012
        assert (spectator.view.room["round"], host.board.status) == (1, "won")

    challenge = (await post(new, "/api/challenges", game="wordle", options=SPANISH))["challenge"]
    for asked in ({"options": SPANISH}, {}, {"challenge": challenge}, {"daily": True}):
        made = await create(new, **asked)
        assert (await board_of(new, made))["fields"]["language"] == "es"
        async with opened(old, made["room"]) as spectator:
            await spectator.hello()
            assert ((await spectator.closed())[0], spectator.view.boards) == (1012, {})

    refused = await request(old, "POST", "/api/rooms", json={"game": "wordle", "challenge": challenge})
    assert failure(refused)[1] == "bad_options"
    daily = await create(old, daily=True)
    async with playing(old, daily) as player:
        assert (await player.move(guess("arbol")))["code"] == "game_over"
    assert await board_of(old, daily) == await board_of(new, daily)


async def test_a_words_file_gives_the_same_rounds_on_both_and_coop_has_the_same_cells(serve, redis, released, tmp_path):
    (tmp_path / "words.txt").write_text("\ufeffÁrbol\r\n\r\n señal\r\nstoße\r\nслово\r\nsınır\r\n", encoding="utf-8")
    old, new = (serve("--words", tmp_path / "words.txt", store=redis.url, env=env).url for env in (released, None))

    async def played(url, seed):
        made = await create(url, options={"seed": seed, "known_words_only": True})
        async with playing(url, made) as player:
            answers = [await player.move(guess(word)) for word in ("arbol", "sofá", "किताब", "SEÑAL", "слово")]
            await player.move({"kind": "room.end"})
        board = await board_of(url, made)
        del board["fields"]["elapsed_ms"]
        return [answer.get("code") for answer in answers], board

    for seed in "abcdef":
        assert await played(old, seed) == await played(new, seed)

    made = await create(new, mode="coop", options={"answer": "stoße"})
    async with playing(new, made) as ann, playing(old, await join(old, made)) as bo:
        await ann.play({"kind": "type", "text": "cra"})
        await bo.play(guess("señal"), {"kind": "type", "text": "mo"})
    theirs, ours = [await board_of(url, made) for url in (old, new)]
    assert theirs["cells"] == ours["cells"]
    assert ours["fields"] == theirs["fields"] | {"drafts": {"1": "cra", "2": "mo"}, "guessed_by": ["2"]}
