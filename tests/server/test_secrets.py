import base64
import json
import re

import pytest

from support.wire import START, create, flag, guess, join, mines_at, playing, request, reveal, watching

TIMES = re.compile(r'"(now|elapsed_ms|at_ms|starts_at)": ?\d+')


async def all_that_a_spectator_gets(url, made, spectator):
    """Every frame and HTTP answer about a room, less its id and the times."""
    await spectator.send({"type": "move", "id": 1, "action": {"kind": "peek"}})
    await spectator.next("error")
    frames = [json.dumps(message) for message in spectator.messages if message["type"] not in ("tick", "presence")]
    paths = [f"/api/rooms/{made['room']}{tail}" for tail in ("", "/replay", "/results", "/results?format=csv")]
    answers = [(await request(url, "GET", path)).text for path in paths]
    return TIMES.sub("", "\n".join(frames + answers)).replace(made["room"], "")


async def seen_of(url, game, options, actions, mode="solo"):
    made = await create(url, game, options=options, mode=mode, public=True)
    if mode == "race":
        await join(url, made)
    async with watching(url, made) as spectator, playing(url, made) as player:
        await player.play(*[START] * (mode == "race"), *actions)
        seen = await all_that_a_spectator_gets(url, made, spectator)
    elsewhere = "".join([(await request(url, "GET", path)).text for path in ("/api/rooms", "/metrics")])
    for secret in (made["token"], made["invite"], made.get("code", made["token"])):
        assert secret not in seen + elsewhere
    return seen


@pytest.mark.parametrize(
    ("game", "one", "other", "actions"),
    [
        (
            "wordle",
            {"answer": "apple"},
            {"answer": "eagle"},
            [*map(guess, ["moist", "turbo", "vouch", "frown"]), {"kind": "peek"}],
        ),
        ("minesweeper", mines_at((0, 1), (8, 8)), mines_at((1, 0), (4, 4)), [reveal(0, 0), flag(8, 8)]),
        ("minesweeper", {"seed": "one"}, {"seed": "other"}, [flag(8, 8)]),
    ],
)
async def test_two_games_that_differ_only_in_their_secret_look_the_same(server, game, one, other, actions):
    assert await seen_of(server.url, game, one, actions) == await seen_of(server.url, game, other, actions)


async def test_the_comparison_can_fail(one_server):
    seen = [await seen_of(one_server.url, "wordle", {"answer": word}, [guess("plead")]) for word in ("apple", "moist")]
    assert seen[0] != seen[1]


async def test_a_race_shows_no_rivals_letters_even_once_that_rival_has_won(server):
    apple = await seen_of(server.url, "wordle", {"answer": "apple"}, [guess("moist"), guess("apple")], "race")
    eagle = await seen_of(server.url, "wordle", {"answer": "eagle"}, [guess("turbo"), guess("eagle")], "race")
    without_rank = re.compile(r'"rank(_text)?": ?(\[.*?\]|".*?")')
    assert without_rank.sub("", apple) == without_rank.sub("", eagle)


async def test_no_answer_seed_or_token_reaches_a_spectator_or_the_log(serve, store):
    server = serve(store=store)
    code = base64.b64encode(b"apple").decode()
    await request(server.url, "GET", f"/?code={code}")
    seen = await seen_of(server.url, "wordle", {"code": code}, [guess("moist")])
    seen += await seen_of(server.url, "roguelike", {"seed": "hush-hush"}, [])
    assert "moist" not in server.log and '"char": "m"' in seen
    for secret in ("apple", code, "hush-hush"):
        assert secret not in seen + server.log


async def test_the_store_holds_no_token(serve, tmp_path):
    server = serve()
    made = await create(server.url, mode="coop")
    guest = await join(server.url, made)
    async with playing(server.url, guest):
        stored = b"".join(path.read_bytes() for path in tmp_path.glob("kibitz.db*"))
    assert made["room"].encode() in stored
    assert made["token"].encode() not in stored and guest["token"].encode() not in stored
