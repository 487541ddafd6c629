"""The terminal's own player, and its matches."""

import asyncio
import io
import os
import re
import signal
import stat
import sys

import pytest

from kibitz_cli.key_file import KeyFile
from kibitz_cli.main import main
from kibitz_client import Client
from support.command import Ended, ended, read_until, started
from support.players import match_of, person
from support.terminal import Terminal
from support.waiting import until
from support.wire import get, playing


class Keyboard(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def command(monkeypatch, capsys, tmp_path, one_server):
    """Runs the command in this process, which is quicker. Each `device` has a config folder."""

    real_stdin = os.dup(0)

    async def run(*words, typed="", device="laptop", keyboard=False):
        (path := tmp_path / "typed").write_text(typed)
        monkeypatch.setenv("KIBITZ_CONFIG_DIR", str(tmp_path / device))
        monkeypatch.setattr(sys, "argv", ["kibitz", *words, "--url", one_server.url])
        with (Keyboard if keyboard else io.TextIOWrapper)(path.open("rb")) as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            os.dup2(stdin.fileno(), 0)
            return Ended(await asyncio.to_thread(main), *capsys.readouterr())

    yield run
    os.dup2(real_stdin, 0)
    os.close(real_stdin)


def room_in(run):
    return re.search(r"#/room/(\w+)", run.err)[1]


async def test_a_player_and_their_games_follow_a_code_to_another_device(command, one_server):
    assert "no player" in (await command("me")).err
    first = await command("play", "wordle", "-o", "answer=apple", typed="crane\n")
    file = KeyFile(one_server.url)
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o600
    shown = await command("me", "--name", "Ann")
    assert "Ann" in shown.out and room_in(first) in shown.out and file.read() not in str([first, shown])

    code = re.search(r"code is (.*?)\.", (await command("me", "--link")).out)[1]
    assert "for watching" in (await command("play", room_in(first), device="desk")).err
    await command("me", "--name", "Other", device="desk")
    assert "--yes" in (await command("me", "--link", code, device="desk")).err
    assert "Ann" in (await command("me", "--link", code, device="desk", typed="y\n", keyboard=True)).out
    second = await command("play", room_in(first), device="desk", typed="apple\n")
    assert " C   R  (A)  N  [E]" in second.out and "You won!" in second.out

    await command("me", "--sign-out-others", device="desk")
    stale = await command("play", "wordle", "-o", "answer=apple", typed="apple\n")
    assert "no longer knows your player" in stale.err and "You won!" in stale.out
    assert "Player " in (await command("me")).out
    assert "Nothing was changed" in (await command("me", "--delete", device="desk", typed="\n", keyboard=True)).err
    assert "deleted" in (await command("me", "--delete", "--yes", device="desk")).out
    assert not KeyFile(one_server.url).path.exists()


async def test_me_says_that_a_race_is_on_and_mistakes_get_plain_words(command, one_server):
    assert (await command("me", "--name", "x" * 33)).err == "kibitz: A name may have at most 32 characters.\n"
    assert "kibitz me --link" in (await command("play", "KRRYS6W9")).err
    await command("me", "--name", "Ann")
    async with Client(one_server.url, player_key=KeyFile(one_server.url).read()) as client:
        async with client.play(await client.create("wordle", mode="race")) as race:
            assert "not started" in (await command("me")).out
            await race.start(countdown_ms=0)

        async def is_in_play():
            return "in play" in (await command("me")).out

        await until(is_in_play)


async def test_a_daily_is_carried_on_at_a_keyboard_and_is_unranked_for_a_script(command):
    first = await command("play", "wordle", "--daily")
    assert room_in(await command("play", "wordle", "--daily", keyboard=True)) == room_in(first)
    scripted = await command("play", "wordle", "--daily")
    assert room_in(scripted) != room_in(first) and "unranked" in scripted.out and "unranked" not in first.out


async def test_a_second_terminal_takes_the_first_ones_seat_only_if_told_to(command):
    code = re.search(r"the code (\w+)", (await command("play", "wordle", "--mode", "race")).out)[1]
    assert "seat=2" in (await command("play", code)).err
    assert "seat=1" in (await command("play", code, typed="y\n", keyboard=True)).err


async def test_with_nowhere_to_keep_a_key_it_plays_all_the_same(command, tmp_path):
    (tmp_path / "locked").touch()  # Even root can make no folder in a file.
    played = await command("play", "wordle", "-o", "answer=apple", typed="apple\n", device="locked")
    assert "You won!" in played.out and not played.err
    matched = await command("play", "wordle", "--stranger", "--bots-after=0", typed="/leave\n", device="locked")
    assert "only until this command ends" in matched.err and "unrated" in matched.out and "Bot 1 (bot" in matched.out
    assert "KIBITZ_CONFIG_DIR" in (await command("me", "--link", "ABC", device="locked")).err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("chess --stranger", "takes a game's name"),
        ("wordle --stranger --daily", "do not go with"),
        ("wordle --bots-after 0", "go with --stranger"),
        ("wordle --stranger -o answer=apple", "would fix the secret"),
    ],
)
async def test_a_wait_that_cannot_work_says_why(command, words, said):
    run = await command("play", *words.split())
    assert run.status == 1 and said in run.err


async def test_a_no_show_then_a_rated_round_and_a_rematch(seated_pair):
    url = seated_pair[0].url
    fickle, idle, bo, cy = [await person(url, name) for name in ("Fickle", "Idle", "Bo", "Cy")]
    async with started(url, "play", "plain", "--stranger", "--seats=3", "--name=Ann") as ann:
        await read_until(ann.stderr, "Waiting for a stranger")
        for each in (fickle, idle):
            await each.ticket("plain", "versus", seats=3)
        async with playing(url, await fickle.seat_in(await fickle.matched())) as wire:
            await wire.play({"kind": "room.leave"})
        await read_until(ann.stderr, "Someone did not come")
        await idle.do("DELETE", "/api/me")
        async with match_of([bo, cy], "plain", "versus", seats=3) as rivals:
            await rivals[0].play({"kind": "finish", "winners": [rivals[0].seat]})
            await rivals[1].until(lambda: "rating_changes" in rivals[1].view.room)
            for wire in rivals:
                await wire.play({"kind": "room.again"})
            shown = ""
            while "Ratings:" not in shown:  # Until it has heard of the end, it has a move to make and does not wait.
                ann.stdin.write(b"/wait\n")
                shown += await read_until(ann.stdout, "rated")
            ann.stdin.write(b"/rematch\n/wait\n")
            run = await ended(ann)
    shown += run.out
    assert re.search(r"Ratings: You 14\d\d \(-\d+\)", shown) and "Bo wins. Type /rematch" in shown
    assert "unrated · round 2" in shown and "host" not in shown
    assert "Staying away counts as last place" in run.err


async def test_ctrl_c_takes_the_ticket_back(seated_pair):
    url = seated_pair[0].url
    # A shell that runs the tests in the background has them ignore SIGINT, and children inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        async with started(url, "play", "minesweeper", "--stranger") as child:
            await read_until(child.stderr, "Waiting for a stranger")
            child.send_signal(signal.SIGINT)
            assert (await ended(child)).status == 130
    finally:
        signal.signal(signal.SIGINT, before)

    async def nobody_waits():
        return not (await get(url, "/api/waiting"))["waiting"]["minesweeper"]

    await until(nobody_waits, timeout=10)  # It would lapse only after 30 s.


async def test_the_screen_counts_down_for_a_rival_who_is_away(seated_pair):
    ann, bo = [await person(server.url, name) for server, name in zip(seated_pair, ("Ann", "Bo"), strict=True)]
    async with Client(ann.url, player_key=ann.key) as client, match_of([ann, bo], "plain", "versus") as (wire, goner):
        game = next(game for game in await client.games() if game["name"] == "plain")
        async with client.play(await client.join(room := wire.view.room["id"])) as own, client.watch(room) as watched:
            player, spectator = Terminal(own, game, 100), Terminal(watched, game, 100)
            assert "host" not in await player.enter("/help")
            assert "counts as last place" in await player.enter("/leave")
            await player.prompt.press("n")
            # The count lasts for one second, which polling could miss. So each message draws a frame.
            frames, publish = [], own._feed.publish
            own._feed.publish = lambda message: (publish(message), frames.append(player.shown()))
            await goner.connection.close()
            await player.sees("You win!", "Ratings: You 1605 (+105) · Bo 1395 (-105)")
            assert any("Bo has 0:0" in frame and "to come back" in frame for frame in frames)
            await spectator.sees("Ann wins.", "Ann 1605 (+105)")
