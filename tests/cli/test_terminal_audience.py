"""Chat and votes, through the Python client and the terminal's screen."""

from kibitz_client import Client
from kibitz_server import Settings, create_app
from kibitz_testing.table import serving
from support.command import kibitz, read_until, started
from support.terminal import Terminal


async def test_a_spectator_votes_and_talks_and_the_host_moderates(one_server):
    async with Client(one_server.url) as hosts, Client(one_server.url) as sams:
        [game] = [game for game in await hosts.games() if game["name"] == "minesweeper"]
        seat = await hosts.create("minesweeper", mode="crowd", chat=True, vote_ms=60_000, name="Ann")
        await sams.new_player("host │ Ann")
        async with hosts.play(seat) as hosting, sams.watch(seat.room) as watching:
            host, sam = Terminal(hosting, game, 80), Terminal(watching, game, 80)
            await sam.sees("The first vote starts the clock.", "Your move is a vote.", "/say TEXT")
            await sam.enter("3 5")
            await host.sees("1 voting", "1 reveal row 3 column 5")
            await sam.prompt.press("f")
            await hosting.until(lambda: hosting.poll["top"][0]["action"] != {"kind": "reveal", "row": 2, "col": 4})
            await host.sees("1 flag row 3 column 5")
            assert "True" not in host.shown()
            assert hosting.poll["voters"] == 1 and not hosting.board.cells

            await sam.enter("/say [red]hello")
            await host.sees("1       │ host │ Ann: [red]hello")
            await host.enter("/say welcome")
            await sam.sees(" host │ Ann: welcome")
            await host.enter("/unsay 1")
            await host.enter("/mute 1")
            await watching.until(lambda: [line["text"] for line in watching.lines] == ["welcome"])
            updates = watching.updates()
            await anext(updates)
            assert watching.react("🔥")
            assert (await anext(message async for message in updates if message["type"] == "error"))["code"] == "muted"


async def test_flags_set_up_the_audience_and_a_spectator_is_told_how_far_behind_it_is(one_server):
    run = await kibitz(
        one_server.url, "play", "wordle", "--chat", "--delay", "90", "--public", typed="/say hi\ncrane\n"
    )
    assert run.status == 0 and "unranked" in run.out
    async with Client(one_server.url) as client:
        [game] = [game for game in await client.games() if game["name"] == "wordle"]
        [room] = [room for room in (await client.lobby("wordle"))["rooms"] if room.get("delay_ms") == 90_000]
        async with client.watch(room["id"]) as watching:
            assert "1:30 behind" in (shown := Terminal(watching, game, 80).shown()) and "Type to chat" in shown
            assert not watching.board.cells


async def test_a_spectator_who_asks_is_shown_the_analysis(one_server):
    mines = {"rows": 1, "cols": 5, "mine_positions": [{"row": 0, "col": 2}]}
    cases = {
        "minesweeper": (mines, {"kind": "reveal", "row": 0, "col": 0}, ("1  ▲  ○  ○", "2 safe (○), 1 sure mines")),
        "wordle": ({"answer": "apple"}, {"kind": "guess", "word": "ample"}, ("answers left 1 · best guesses apple",)),
        "roguelike": ({"seed": "calm"}, {"kind": "sleep"}, ("Analysis: risks attack 0%, ",)),
    }
    async with Client(one_server.url) as client:
        games = {game["name"]: game for game in await client.games()}
        for name, (options, move, texts) in cases.items():
            seat = await client.create(name, options, analysis=True)
            async with client.play(seat) as playing, client.watch(seat.room, analysis=True) as watching:
                await playing.move(move)
                await Terminal(watching, games[name], 80).sees(*texts)


async def test_a_spectator_is_shown_the_operators_notice(tmp_path):
    app = create_app(Settings(store=str(tmp_path / "kibitz.db"), admin_token="open sesame"))
    async with serving(app) as url, Client(url) as client:
        seat = await client.create("wordle")
        async with started(url, "watch", seat.room) as watcher:
            await read_until(watcher.stdout, "Wordle")
            await client.console("open sesame").send_notice("[red]Back soon")
            await read_until(watcher.stdout, "From the operator: [red]Back soon")
