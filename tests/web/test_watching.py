import re

from playwright.async_api import expect

from kibitz_client import Client
from support.browser import SIDEWAYS_PHONE
from support.pages import IN_BROWSER, button, field, heading, in_view, wordle_row
from support.waiting import until

pytestmark = IN_BROWSER


async def test_home_lists_public_games_and_tv_follows_the_most_watched(visit, serve):
    server = serve("--heartbeat-seconds", "0.5")
    tv = await visit(f"{server.url}/#/tv")
    await expect(heading(tv, "Nothing is on")).to_be_visible()
    async with Client(server.url) as client:
        ann = await client.create("wordle", name="<i>Ann</i>", public=True)
        bo = await client.create("roguelike", name="Bo", public=True)
        hidden = await client.create("minesweeper", name="Cy")
        async with client.play(ann) as first, client.play(bo) as second, client.play(hidden):
            await first.move({"kind": "type", "text": "hi"})
            await expect(wordle_row(tv, 0)).to_have_text("hi")
            await second.move({"kind": "guard"})
            async with client.watch(bo.room), client.watch(bo.room):
                await expect(heading(tv, "Homework Roguelike")).to_be_visible()
                await tv.get_by_role("link", name="Kibitz").click()
                live = tv.get_by_role("list", name="Live games").get_by_role("link")
                await expect(live).to_have_text([re.compile("Bo[23] watching"), re.compile("<i>Ann</i>")])
                await live.last.click()
                await expect(wordle_row(tv, 0)).to_have_text("hi")


async def test_a_replay_plays_pauses_scrubs_and_changes_speed(visit, client, url):
    seat = await client.create("wordle", {"answer": "apple"})
    async with client.play(seat) as room:
        await room.move({"kind": "guess", "word": "crane"})
        await until(lambda: room.elapsed_ms > 500)
        await room.move({"kind": "guess", "word": "apple"})
        await room.restart()
    page = await visit("about:blank")
    await page.clock.install()
    await page.clock.pause_at(2**32)
    await page.goto(f"{url}/#/replay/{seat.room}?round=1")
    position = field(page, "Position")
    await expect(button(page, "Pause")).to_be_visible()
    await expect(wordle_row(page, 0)).to_have_text("")

    await position.fill("700")
    await expect(wordle_row(page, 0)).to_have_text("crane")
    await page.clock.run_for(1000)
    await expect(wordle_row(page, 1)).to_have_text("")
    await position.press("End")
    await expect(page.get_by_text("Solved in 2 of 6")).to_be_visible()
    await position.press("Home")
    await expect(wordle_row(page, 0)).to_have_text("")

    await field(page, "Speed").select_option("4")
    await button(page, "Play").click()
    await page.clock.run_for(200)
    await button(page, "Pause").click()
    await page.clock.run_for(1000)
    await expect(position).to_have_value("800")
    await page.set_viewport_size(SIDEWAYS_PHONE["viewport"])
    await in_view(page.get_by_role("group", name="Guesses"))


async def test_tv_leaves_a_still_game_for_one_in_which_someone_moves(visit, client, url):
    still, busy = await client.create("wordle"), await client.create("roguelike")
    row = {"mode": "solo", "names": [], "status": "playing", "online": 1, "moved_at": 1_000_000}
    rooms = [
        {**row, "id": still.room, "game": "wordle", "viewers": 5},
        {**row, "id": busy.room, "game": "roguelike", "viewers": 0},
    ]
    tv = await visit("about:blank")
    await tv.clock.install()
    # The lobby's answer stands in for half a minute of waiting.
    await tv.route("**/api/rooms", lambda route: route.fulfill(json={"rooms": rooms, "cursor": None}))
    await tv.goto(f"{url}/#/tv")
    await expect(heading(tv, "Wordle")).to_be_visible()
    rooms[1]["moved_at"] += 30_000
    await tv.clock.fast_forward(3000)
    await expect(heading(tv, "Homework Roguelike")).to_be_visible()


async def test_after_a_demo_server_is_killed_each_bot_is_live_once_and_tv_prefers_one_to_an_idle_game(visit, serve):
    server = serve("--demo", "--heartbeat-seconds", "0.5")
    async with Client(server.url) as client:

        async def bots_are_listed():
            return sum(room["online"] for room in (await client.lobby())["rooms"]) == 4

        await until(bots_are_listed)
    server.restart()
    async with Client(server.url) as client:
        idle = await client.create("minesweeper", name="Idle", public=True)
        async with client.play(idle), client.watch(idle.room):
            page = await visit(server.url)
            live = page.get_by_role("list", name="Live games").get_by_role("link")
            await expect(live).to_have_count(5)
            await expect(live.first).to_contain_text("Idle")
            await expect(live.filter(has_text="Bot")).to_have_count(3)
            crowd = await live.filter(has_text="Crowd").get_attribute("href")
            await expect(page.get_by_role("link", name="Join in and vote")).to_have_attribute("href", crowd)
            await page.get_by_role("link", name="Watch TV").click()
            await expect(page.locator(".room-head .players")).to_contain_text("Bot")
            await page.close()
