"""Tours every page, with axe-core at each stop. Set KIBITZ_SCREENSHOTS to a folder to keep pictures at four sizes."""

import os
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from playwright.async_api import expect

from kibitz_client import Client
from kibitz_client.bots import STRATEGIES
from support.browser import DESKTOP, PHONE
from support.pages import IN_BROWSER, WALL, button, guess, seat_link
from support.processes import ROOT, Server

pytestmark = IN_BROWSER

AXE = ROOT / "node_modules/axe-core/axe.min.js"
FAULTS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`))"""
NAMES = [
    "Amara",
    "Bo",
    "Wolfeschlegelsteinhausenbergerdo",
    "민지",
    "Iñigo",
    "Noor",
    *(f"Pupil {n}" for n in range(7, 30)),
]
SIZES = {"phone": [(360, 640), (844, 390)], "desktop": [(1366, 650), (1280, 720)]}


class Tour:
    def __init__(self, page, client, name):
        self.page, self.client, self.name = page, client, name
        self.faults = []

    async def stop(self, name, ready, at=None):
        """Checks the page once it shows the text `ready`."""
        if at:
            await self.page.goto(at if at.startswith("http") else f"{self.client.url}/#/{at}")
        await expect(self.page.locator("#app, .question").get_by_text(ready).filter(visible=True).first).to_be_visible()
        self.faults += [f"{name}: {fault}" for fault in await self.page.evaluate(FAULTS)]
        if await self.page.evaluate("document.documentElement.scrollWidth") > self.page.viewport_size["width"]:
            self.faults.append(f"{name}: wider than the screen")
        if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
            usual = self.page.viewport_size
            for width, height in SIZES[self.name]:
                await self.page.set_viewport_size({"width": width, "height": height})
                await self.page.screenshot(path=Path(folder) / f"{name}-{width}x{height}.png")
            await self.page.set_viewport_size(usual)

    def link(self, seat):
        return seat_link(self.client.url, seat)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tour")
    games = ["--game", "tictactoe:TicTacToe", "--game", "support.authored_games:Cards"]
    path = os.pathsep.join([str(ROOT / "tests"), str(ROOT / "examples/tictactoe")])
    server = Server(folder, folder / "kibitz.db", "--no-rate-limits", *games, env={"PYTHONPATH": path}).start()
    yield server.url
    server.kill()


async def advance(room, moves=10_000):
    for _ in range(moves):
        if not room.board.finished:
            await room.move(STRATEGIES[room.view.room["game"]](room.board))


async def played(client: Client, game, options, moves, **fields):
    seat = await client.create(game, options, name="Amara", **fields)
    async with client.play(seat) as room:
        await advance(room, moves)
    return seat


async def the_site(tour):
    client = tour.client
    won = await played(client, "wordle", {}, 6)
    challenge = await client.create_challenge("wordle")
    await played(client, "wordle", None, 6, challenge=challenge)
    async with client.play(await played(client, "roguelike", {}, 1, public=True)):
        await tour.stop("home", "Amara", at=f"{client.url}/#/")
        await tour.stop("tv", "Willpower", at="tv")
    await tour.stop("new", "No guessing", at="new/minesweeper")
    await tour.stop("daily", "Streak", at="daily")
    await tour.stop("challenge", "Amara", at=f"challenge/{challenge}")
    await tour.stop("leaderboards", "All time", at="leaderboards/wordle")
    await tour.stop("replay", "Replay · round 1", at=f"replay/{won.room}")
    await tour.stop("word", "Pick five letters", at="word")
    await tour.stop("join", "Type the code", at="join")
    await tour.stop("missing", "no such room", at="room/nowhere")
    await button(tour.page, "Settings").click()
    await tour.stop("settings", "Colour-blind palette")


async def the_games(tour):
    client = tour.client
    expert = await played(client, "minesweeper", {"difficulty": "expert", "seed": "tour", "no_guess": True}, 110)
    await tour.stop("minesweeper", "Score", at=tour.link(expert))
    await tour.stop("minesweeper-replay", "Replay · round 1", at=f"replay/{expert.room}?t=9999")
    await tour.stop("minesweeper-over", "3BV", at=tour.link(await played(client, "minesweeper", {"seed": "a"}, 200)))
    await tour.stop("wordle", "Show Answer", at=tour.link(await played(client, "wordle", {"answer": "plant"}, 1)))
    await guess(tour.page, "paint\nplant")
    await tour.stop("wordle-over", "Solved in")
    await tour.stop("roguelike", "Flee", at=tour.link(await played(client, "roguelike", {"seed": "tour"}, 14)))
    await button(tour.page, "How to play").click()
    await tour.stop("how-to-play", "Finish ten workbooks")
    await tour.stop("home-again", "Carry on", at=f"{client.url}/#/")

    cards = await client.create("cards", mode="versus", name="Amara")
    for name in NAMES[1:3]:
        await client.join(cards.room, cards.invite, name=name)
    await tour.stop("versus-waiting", "I am playing too", at=tour.link(cards))
    await button(tour.page, "Start").click()
    await tour.stop("cards", "Only you see this")
    noughts = await client.create("tictactoe", {"turn_seconds": 600}, mode="versus", name="Amara")
    await tour.stop("invitation", "has invited you", at=client.link(noughts.room, noughts.invite))
    await button(tour.page, "Join").click()
    async with client.play(noughts) as room:
        await room.until(lambda: len(room.view.room["seats"]) == 2)
        await room.start()
        await room.move({"kind": "mark", "row": 1, "col": 1})
    await tour.stop("tictactoe", "Your turn")


async def in_company(tour):
    client = tour.client

    async def shared(game, options, moves):
        host = await played(client, game, options, moves, mode="coop")
        async with client.play(await client.join(host.room, host.invite, name="Bo")) as room:
            await advance(room, 1 + moves)
        return host

    mines = await shared("minesweeper", {"difficulty": "expert", "seed": "tour", "no_guess": True}, 20)
    async with client.play(await client.join(mines.room, mines.invite, name="Noor")) as room:
        await room.move({"kind": "flag", "row": 8, "col": 28, "on": True})
    async with client.play(mines) as room:
        await advance(room, 1)
    await tour.stop("watching-minesweeper", "Watching", at=f"room/{mines.room}")
    await tour.stop("coop-minesweeper", "Lock the room", at=tour.link(mines))
    await button(tour.page, "Restart").click()
    await tour.stop("question", "This game ends unfinished")
    await button(tour.page, "Cancel").click()
    await button(tour.page, "Manage Bo").click()
    await button(tour.page, "Make a link back to this seat").click()
    await tour.page.get_by_alt_text("QR code of the seat link").wait_for()
    await tour.stop("way-back", "It works for 15 minutes")

    word = await shared("wordle", {"answer": "plant"}, 0)
    async with client.play(await client.join(word.room, word.invite, name="Noor")) as room:
        await room.move({"kind": "type", "text": "pla"})
    await tour.stop("coop-wordle", "Show Answer", at=tour.link(word))

    run = await shared("roguelike", {"seed": "tour"}, 1)
    async with client.play(run) as room:
        while room.board.fields["phase"] != "reward":
            await advance(room, 1)
        await tour.stop("watching-reward", "Pick a reward", at=f"room/{run.room}")
        await room.move({"kind": "draw"})
    await tour.stop("coop-offer", "Lock the room", at=tour.link(run))


async def a_race(tour):
    client = tour.client
    host = await client.create("wordle", {"answer": "plant"}, mode="race", name="Host")
    seats = [await client.join(host.room, host.invite, name=name) for name in NAMES]
    screen = f"screen/{host.room}?code={host.code}&invite={host.invite}"
    await tour.stop("screen-waiting", "30 players", at=screen)
    await tour.stop("race-waiting", "I am playing too", at=tour.link(host))
    await tour.stop("race-joined", "You're in", at=tour.link(seats[0]))
    async with AsyncExitStack() as stack:
        hosting, *rooms = [await stack.enter_async_context(client.play(seat)) for seat in [host, *seats[1:6]]]
        await hosting.start(countdown_ms=0, time_limit_ms=600_000)
        for number, room in enumerate(rooms):
            await room.until(lambda room=room: room.view.room["phase"] == "playing")
            await advance(room, 1 + number)
        await tour.stop("screen-racing", "Standings", at=screen)
        await tour.stop("race-racing", "Enter", at=tour.link(seats[0]))
        await hosting.end()
    await tour.stop("race-over", "Total", at=tour.link(host))
    await tour.stop("screen-over", "Join at", at=screen)
    await tour.stop("race-replay", "Replay · round 1", at=f"replay/{host.room}?t=9999")
    async with client.play(host) as hosting:
        await hosting.restart()
    await tour.stop("race-between-rounds", "Totals", at=tour.link(host))
    async with client.play(host) as hosting:
        await hosting.start(countdown_ms=60_000)
    await tour.stop("screen-countdown", "Get ready", at=screen)


async def a_race_of_ties(tour):
    """Most of a class opens the same cells of a Minesweeper race."""
    client = tour.client
    host = await client.create("minesweeper", WALL, mode="race", name="Host")
    seats = [await client.join(host.room, host.invite, name=name) for name in NAMES]
    async with client.play(host) as hosting:
        await hosting.start(countdown_ms=0)
        for number, seat in enumerate(seats[:24]):
            async with client.play(seat) as room:
                for row, col in [(0, 0), (4, 4)][: 1 + (number < 6)]:
                    await room.move({"kind": "reveal", "row": row, "col": col})
        await hosting.end()
    await tour.stop("screen-ties", "Standings", at=f"screen/{host.room}")


@pytest.mark.parametrize("route", [the_site, the_games, in_company, a_race, a_race_of_ties])
@pytest.mark.parametrize(
    ("name", "device", "theme"), [("desktop", DESKTOP, "light"), ("phone", PHONE, "dark")], ids=["desktop", "phone"]
)
async def test_no_page_has_a_fault_or_overflows(visit, client, route, name, device, theme):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: npm install --no-package-lock")
    page = await visit("about:blank", device, color_scheme=theme)
    await page.add_init_script(path=AXE)
    tour = Tour(page, client, name)
    await route(tour)
    assert not tour.faults, "\n".join(tour.faults)
