"""The room's side of seats in the terminal, and the three examples played there."""

import asyncio
import os
import pty
import re
from contextlib import asynccontextmanager
from subprocess import DEVNULL

import pytest

from kibitz_cli.between_rounds import until_next_round
from kibitz_cli.terminal.prompt import Quit
from kibitz_client import Client
from support.command import ended, kibitz, read_until, started
from support.docs import code_blocks
from support.processes import KIBITZ, ROOT, Server, clean_environment
from support.seating import in_phase, party_at, seats_of
from support.terminal import Terminal
from support.waiting import until

EXAMPLES = {"four_in_a_row": "FourInARow", "hint_hunt": "HintHunt", "class_quiz": "ClassQuiz"}
SUMS = {"questions": "1 + 1?,2,1,3\nCapital of Peru?,Lima,Quito"}


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    flags = [f"--game={module}:{game}" for module, game in EXAMPLES.items()]
    env = {"PYTHONPATH": os.pathsep.join(str(ROOT / "examples" / name) for name in EXAMPLES)}
    server = Server(folder, folder / "kibitz.db", "--no-rate-limits", *flags, env=env).start()
    yield server
    server.kill()


@asynccontextmanager
async def terminals_at(server, game, people, **room):
    """Gives the party, a function that makes a terminal for one of its rooms, and a terminal for each seat."""
    async with party_at([server], game, people, fair=True, **room) as party:
        (described,) = (each for each in await party.client.games() if each["name"] == game)

        def terminal(room):
            return Terminal(room, described, 120, base=server.url)

        yield party, terminal, [terminal(room) for room in party.rooms]


async def leave(terminal):
    with pytest.raises(Quit):
        await terminal.confirm("/leave")


async def test_four_in_a_row_is_won_and_after_a_rematch_the_host_leaves_it_to_a_bot(examples):
    async with terminals_at(examples, "four_in_a_row", 2) as (party, _, (host, guest)):
        assert "Only the host" in await guest.enter("/end")
        assert re.search(r"Player 1 (3:00|2:5\d), Player 2 3:00", await host.enter("/start"))
        for terminal, column in zip([host, guest] * 7, "1111114545454", strict=False):
            await terminal.sees("Your turn")
            await terminal.enter(column)
        assert host.room.board.cells[5, 3]["text"] == "●", "4 is column 4, although the first is full"
        await guest.sees("Player 1 wins. Type /rematch", "● is crimson")
        assert "You have asked" in await guest.enter("/again")
        await host.sees("You win!", "Ready for a rematch: Player 2.")
        assert "You have asked" not in await guest.enter("/rematch off")
        for terminal in (host, guest):
            await terminal.enter("/rematch")
        assert party.seats[0].code not in await guest.sees("round 2", "Your turn")

        await leave(host)
        shown = await guest.sees("too few players", "You are the host now.", "You win!", party.seats[0].code)
        assert "Player 1 " in shown and "to move" not in shown
        assert "You are the last person" in await guest.enter("/leave")
        assert "For you alone" not in await guest.enter("/bot")
        assert "3 Bot 1 (bot)" in await guest.enter("/seats")


async def test_hint_hunt_has_roles_a_key_and_hints_and_a_leaver_is_replaced(examples):
    async with terminals_at(examples, "hint_hunt", 4) as (party, terminal, (hinter, guesser, leaver, _)):
        assert "Name one of the roles: red hinter, red guesser" in await hinter.enter("/pick red")
        assert re.search(r"red hinter +red +1 +Player 1", await hinter.enter("/pick RED  h"))
        assert "That role is taken." in await guesser.enter("/pick red hinter")
        await guesser.enter("/pick blue hinter")
        assert re.search(r"blue hinter +blue +1 +free", await guesser.enter("/unpick"))
        await guesser.enter("/pick red guesser")
        await leaver.enter("/pick blue hinter")
        key = re.findall(r"(\w+) \((crimson|black)\)", await hinter.enter("/start"))
        reds = [word for word, colour in key if colour == "crimson"]
        assert (len(reds), len(key)) == (6, 7)
        assert "(black)" not in await guesser.sees("red guesser: Player 2", "/help says how to play")
        assert "How to play: Hinters" in await guesser.enter("/help")

        await leave(leaver)
        await guesser.sees("blue hinter: nobody")
        await terminal(await party.join("Flo")).sees("blue hinter: Flo", "(black)")

        assert "It counts as your team's loss." in await hinter.enter("/end")
        await hinter.prompt.press("n")
        assert "The count must be at most 6." in await hinter.enter("everything 7")
        assert "(word: everything): type the count." in await hinter.enter("everything")
        await hinter.enter("6")
        await guesser.sees("everything", "Stop guessing")
        for word in reds:
            await guesser.enter(word)
        await guesser.sees("You win, with Player 1!")


async def test_a_quiz_is_paced_by_a_host_who_then_hands_over(examples):
    async with terminals_at(examples, "class_quiz", 2, options=SUMS) as (party, terminal, (teacher, pupil)):
        assert "/#/screen/" in teacher.shown() and "(you, host, not playing)" in teacher.shown()
        spectator = terminal(await party.watch())
        assert "Right answer: 2" in await teacher.enter("/start")
        assert "Right answer" not in await spectator.sees("│ 1 + 1? │", "\n  3\n")
        assert "\n  3\n" not in await pupil.sees("│ 1 + 1? │")
        assert "Type one of a, b, c" in await pupil.enter("zz")
        assert "Your answer: 2" in await pupil.enter("2")

        late = terminal(await party.join("Di Lee"))
        assert re.search(r"1 +Player 2 +\d{3,4} *\n2 +Di Lee +0", await spectator.sees("Di Lee  "))
        assert "with /host SEAT" in await teacher.enter("/leave")
        assert "/seats lists them" in await teacher.enter("/host nobody")
        await teacher.confirm("/host di lee")
        assert "Right answer" not in await teacher.sees("Di Lee is the host now.", "You are sitting out.")
        await late.sees("You are the host now.", "Right answer: 2")
        assert "loss" not in await late.enter("/end")
        await late.prompt.press("n")
        for line in ("next", "show", "next"):
            await late.enter(line)
        await pupil.sees("You win! The host starts the next round.", "pts")


@pytest.mark.parametrize("command", ["/end", "/again", "/remove player 2"])
async def test_a_host_is_warned_of_a_loss_and_everyone_is_told_why(seated_pair, command):
    async with terminals_at(seated_pair[0], "plain", 2) as (party, terminal, (host, _)):
        await party.start()
        late = terminal(await party.join("Sam"))
        assert "You're in, Sam. You play from the next round." in late.shown()
        assert "no move to make" in await late.enter("say hello")
        await host.sees("Waiting for the next round: Sam.")
        for harmless in ("/remove sam", "/host sam"):
            assert "loss" not in await host.enter(harmless)
            await host.prompt.press("n")
        assert "It counts as your loss." in await host.enter(command)
        await host.prompt.press("y")
        if command != "/again":
            await late.sees("The host cut this round short", "Player 2 wins.")
        assert await until(party.outcomes) == [("2", 1, "won"), ("1", 2, "lost")]


async def test_an_away_seat_is_named_and_what_a_game_lacks_is_refused(seated_pair):
    async with terminals_at(seated_pair[0], "plain", 1) as (_, _, (host,)):
        assert "This game has no roles." in await host.enter("/pick captain")
        assert "The computer cannot play this game." in await host.enter("/bot")
    async with terminals_at(seated_pair[0], "listening", 2) as (party, _, (host, guest)):
        await party.start()
        await guest.room.__aexit__()
        await host.sees("Away: Player 2.")


async def test_two_pipes_take_turns_and_one_leaves(examples):
    async with started(examples.url, "play", "four_in_a_row", "--name=Ann") as host:
        code = re.search(r"code (\w+)", await read_until(host.stdout, "Join with the code"))[1]
        host.stdin.write(("/wait\n/start\n" + "/wait\n4\n" * 4 + "/rematch\n/wait\n/end\n").encode())
        typed = "/wait\n5\n" * 3 + "/wait\n/rematch\n/wait\n1\n/wait\n/leave\n/seats\n"
        guest = await kibitz(examples.url, "play", code, "--name=Bob", typed=typed)
        assert "Ann wins." in guest.out and "counts as their loss" not in guest.out
        assert (guest.status, guest.err) == (0, "") and guest.out.endswith("You have left the room.\n")
        assert "To take your seat again" in (await ended(host)).err


async def test_a_room_that_is_made_from_a_keyboard_is_fair(examples):
    ours, theirs = pty.openpty()
    command = [*KIBITZ, "play", "four_in_a_row", "--public"]
    env = clean_environment(KIBITZ_URL=examples.url)
    child = await asyncio.create_subprocess_exec(*command, stdin=theirs, stdout=DEVNULL, stderr=DEVNULL, env=env)
    try:
        async with Client(examples.url) as client:

            async def listed():
                return (await client.lobby("four_in_a_row"))["rooms"]

            [row] = await until(listed)
            assert (await client.view(row["id"])).room["fair"]
    finally:
        child.kill()
        await child.wait()
        os.close(ours)
        os.close(theirs)


async def test_the_documented_pipe_plays_against_a_bot(examples):
    (typed, words) = re.findall(r"printf '(.*)' \| kibitz (.*)", "".join(code_blocks("reference/terminal.md", "sh")))[1]
    run = await kibitz(examples.url, *words.split(), typed=typed.replace(r"\n", "\n"))
    assert run.status == 0 and "◆ is gold" in run.out and "to choose yet" not in run.out


async def test_kibitz_bot_waits_for_the_round_that_it_came_too_late_for(seated_pair):
    async with party_at(seated_pair[:1], "menu") as party:
        await party.start()
        host = party.rooms[0]
        async with started(party.client.url, "bot", party.seats[0].code, "--speed=50", "--rounds=1") as bot:
            await read_until(bot.stdout, "Waiting for the next round.")
            await host.restart()
            await host.start()
            await host.until(lambda: ["hello", "3"] in host.board.fields["heard"])
            await host.move({"kind": "finish", "winners": ["3"]})
            assert (await ended(bot)).out.startswith("Round 2: won")


async def test_kibitz_bot_that_is_made_the_host_of_a_quiz_cuts_no_question_short(examples):
    async with party_at([examples], "class_quiz", options={"questions": "1 + 1?,2,3", "seconds_each": 1}) as party:
        teacher, pupil = party.rooms
        seat = await party.client.join(party.id, party.seats[0].invite)
        link = f"{party.client.link(party.id)}?seat={seat.seat}&token={seat.token}"
        async with started(examples.url, "bot", link, "--speed=100", "--rounds=1") as bot:
            await read_until(bot.stdout, "Watch")
            await teacher.hand_over(seat.seat)
            await in_phase(pupil, "finished")
            assert pupil.elapsed_ms >= 1000 and not seats_of(pupil)[seat.seat]["plays"]
            assert "Round 1: hosted" in (await ended(bot)).out


async def test_kibitz_bot_as_the_host_does_not_restart_a_rematch_that_began_while_it_paused(seated_pair):
    async with party_at(seated_pair[:1], "plain") as party:
        await party.start()
        host, guest = party.rooms
        await host.move({"kind": "finish"})
        # On a very slow machine the bot's restart comes first, and then the others are refused.
        asking = asyncio.gather(host.again(), guest.again(), return_exceptions=True)
        await until_next_round(host, 1, speed=5)
        await asking
        assert host.view.room["round"] == 2
