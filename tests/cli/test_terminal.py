"""The commands, as processes: through pipes, and in a pseudo-terminal."""

import asyncio
import os
import pty
import re
import signal
import termios
from contextlib import suppress
from functools import partial

import pytest

from kibitz_cli.demo import run_demo
from kibitz_client import Client
from support.command import ended, kibitz, read_until, started
from support.docs import code_blocks
from support.processes import KIBITZ, clean_environment, free_port
from support.waiting import until


@pytest.fixture
async def client(one_server):
    async with Client(one_server.url) as client:
        yield client


async def test_the_documented_pipe_wins_a_game(client):
    (typed, words), *_ = re.findall(
        r"printf '(.*)' \| kibitz (.*)", "".join(code_blocks("reference/terminal.md", "sh"))
    )
    run = await kibitz(client.url, *words.split(), typed="\ufeff" + typed.replace(r"\n", "\r\n\r\n").upper())
    assert run.status == 0
    assert " C   R  (A)  N  [E]" in run.out and "You won!" in run.out


async def test_an_output_encoding_without_the_symbols_is_no_crash(client):
    run = await kibitz(client.url, "play", "minesweeper", typed="5 5\n", encoding="ascii")
    assert run.status == 0 and "mines left" in run.out


async def test_a_mistyped_choice_asks_again_and_the_seat_can_be_taken_back(client):
    first = await kibitz(
        client.url, "play", "Roguelike", "-o", "seed=1", "-o", "difficulty=HARD", typed="9\nzz\nguard\n"
    )
    assert first.out.count("is not one of the choices") == 2
    link = re.search(r'kibitz play "(.*)"', first.err)[1]
    second = await kibitz(f"http://127.0.0.1:{free_port()}", "play", link, typed="/quit\n1\n")
    assert "1 of 60 days used" in second.out and "2 of 60" not in second.out


async def test_keys_play_in_a_terminal_which_is_left_as_it_was(client):
    options = {"rows": 3, "cols": 3, "mine_positions": [{"row": 0, "col": 0}]}
    host = await client.create("minesweeper", options, mode="coop")
    ours, theirs = pty.openpty()
    before, shown = termios.tcgetattr(theirs), bytearray()
    asyncio.get_running_loop().add_reader(ours, lambda: shown.extend(os.read(ours, 65536)))
    env = clean_environment(TERM="xterm-256color", COLUMNS="80", LINES="24", NO_COLOR="", PYTHONUTF8="1")
    command = [*KIBITZ, "play", client.link(host.room, host.invite)]
    # A shell that runs the tests in the background has them ignore SIGINT, and children inherit that.
    hear_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    child = await asyncio.create_subprocess_exec(
        *command, stdin=theirs, stdout=theirs, stderr=theirs, env=env, preexec_fn=hear_interrupts
    )
    try:
        async with client.watch(host.room) as viewer:
            await until(lambda: b"Arrows move" in shown)
            os.write(ours, b" \x1b[A\x1b[Df")
            await viewer.until(lambda: viewer.board.fields["remaining_mines"] == 0)
            await until(lambda: re.search(rb"m0:(?!00)\d\d", shown))  # The clock runs.
            os.write(ours, b"3 4\x7f3\r")
            await until(lambda: b"You won!" in shown)
        child.send_signal(signal.SIGINT)
        assert await child.wait() == 130
        assert termios.tcgetattr(theirs) == before
        await until(lambda: b"\x1b[?1049l" in shown)
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        asyncio.get_running_loop().remove_reader(ours)
        os.close(ours)
        os.close(theirs)


async def test_a_race_is_joined_and_watched_by_code_beside_a_bot(client):
    seat = await client.create("wordle", {"answer": "apple"}, mode="race", name="[red]Host[/]")
    async with (
        client.play(seat) as host,
        started(client.url, "watch", seat.code) as watcher,
        started(client.url, "bot", seat.code, "--speed=1000", "--rounds=1") as bot,
        started(client.url, "play", seat.code.lower(), "--name=Ann") as player,
    ):
        await read_until(watcher.stdout, "3 here")
        await host.start(countdown_ms=0)
        await ended(player, "apple\n")
        for _ in range(6):
            await host.move({"kind": "guess", "word": "zzzzz"})
        shown = await read_until(watcher.stdout, "Ann wins.")
        assert re.search(r"1 +Ann .*\n.*2 +Bot .*\n.*3 +\[red\]Host\[/\]", shown)
        played = await ended(bot)
        assert client.link(seat.room) in played.out and "Round 1: won" in played.out
        await client.delete(seat)
        assert "deleted" in (await ended(watcher)).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["play", "chess"], "'chess' is no game and no join code here. The games are "),
        (["bot", "wordle", "-o", "hrad"], "hrad"),
        (["watch", "nothing"], "There is no room or join code 'nothing'"),
        (["watch", "some/thing"], "not a room's link"),
    ],
)
async def test_a_mistake_is_one_clear_line(client, words, message):
    run = await kibitz(client.url, *words)
    assert (run.status, run.err.count("\n")) == (1, 1)
    assert message in run.err


async def test_a_challenge_link_is_played_and_takes_no_options(client):
    link = f"{client.url}/#/challenge/{await client.create_challenge('wordle', {'answer': 'apple'})}"
    assert "are for a new room" in (await kibitz(client.url, "play", link, "-o", "hard")).err
    assert "You won!" in (await kibitz(client.url, "play", link, typed="apple\n")).out


async def test_a_seats_code_gives_a_latecomer_the_seat_and_says_when_it_plays(client):
    host = await client.create("wordle", mode="race")
    async with client.play(host) as room:
        await room.start(countdown_ms=0)
        await room.end()
        late = await client.join(host.room, host.invite, name="Sam")
        code = (await room.relink_with_code(late.seat))["code"]
    run = await kibitz(client.url, "play", code, typed="/quit\n")
    assert "You're in, Sam. You play from the next round." in run.out


async def test_the_demo_keeps_a_public_game_of_each_kind_and_clears_up(serve):
    server = serve("--no-rate-limits")
    async with Client(server.url) as client:

        async def rounds():
            return {room["game"]: room["round"] for room in (await client.lobby())["rooms"]}

        async def all_are_listed_and_wordle_began_again():
            now = await rounds()
            return now.keys() == {"minesweeper", "roguelike", "wordle"} and now["wordle"] > 1

        async def is_listed(seat, online):
            return (seat.room, online) in [(room["id"], room["online"]) for room in (await client.lobby())["rooms"]]

        async def none_is_listed():
            return not await rounds()

        demo = asyncio.create_task(run_demo(server.url, speed=40))
        try:
            await until(all_are_listed_and_wordle_began_again, timeout=60)
            left = await client.create("wordle", name="Left", public=True)
            async with client.play(left):
                await until(lambda: is_listed(left, online=1))
            await until(lambda: is_listed(left, online=0))
            listed = (await kibitz(server.url, "watch")).out
            assert "Word Bot" in listed and "Left" not in listed
            await client.delete(left)
        finally:
            demo.cancel()
            await asyncio.wait([demo])
        await until(none_is_listed)
