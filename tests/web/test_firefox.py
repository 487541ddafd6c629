"""The core of playing and watching each game, in a second engine."""

from kibitz_client import Client
from support.firefox import ENTER, firefox
from support.pages import WALL, seat_link


async def minesweeper(player, viewer):
    async def click(row, col, button=0):
        await player.click(".mines-field", (col + 0.5) / 9, (row + 0.5) / 9, button)

    await click(0, 0)
    for window in (player, viewer):  # The chord below needs its number on the player's own board.
        await window.shows("36")
    await click(3, 4, button=2)
    await click(5, 4, button=2)
    await click(4, 3)
    await viewer.shows("37")
    await click(0, 8)
    return "Cleared!"


async def wordle(player, viewer):
    await player.shows("Show Answer")
    await player.type(f"crane{ENTER}apple{ENTER}")
    return "Solved in 2 of 6"


async def roguelike(player, viewer):
    await player.click(".rogue-choices button:nth-child(2)")
    await viewer.shows("Last choice: Sleep")
    await player.shows("Day 1 of 100")
    await player.click(".rogue-choices button:last-child[aria-disabled=false]")
    await viewer.shows("Last choice: Guard")
    return "Day 2 of 100"


async def test_each_game_is_played_watched_and_replayed(one_server, tmp_path):
    url = one_server.url
    async with firefox(tmp_path) as browser, Client(url) as client:
        player, viewer = await browser.window(), await browser.window()
        for play, options in [(minesweeper, WALL), (wordle, {"answer": "apple"}), (roguelike, {"seed": "term-127"})]:
            seat = await client.create(play.__name__, options, name=f"Fox at {play.__name__}")
            await player.goto(seat_link(url, seat))
            await viewer.goto(f"{url}/#/room/{seat.room}")
            await viewer.shows(f"Fox at {play.__name__}")
            ending = await play(player, viewer)
            for window in (player, viewer):
                await window.shows(ending)
            await viewer.goto(f"{url}/#/replay/{seat.room}?t=999")
            await viewer.shows("Replay · round 1")
            await viewer.shows(ending)
