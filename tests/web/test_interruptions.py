"""What people are told when the server itself pauses a game or ends a round."""

import shutil

from playwright.async_api import expect

from kibitz_client import Client
from support.browser import SMALL_PHONE
from support.deployed_games import step, stop, write_game
from support.looping_games import go
from support.pages import IN_BROWSER, axe_faults, button, field, heading, in_view, seat_link
from support.processes import TESTS
from support.relay import LaggyRelay
from support.waiting import until

pytestmark = IN_BROWSER


async def test_a_round_that_a_deploy_ended_says_so_in_the_room_on_the_big_screen_and_in_the_replay(
    visit, serve, tmp_path
):
    server = serve(*write_game(tmp_path, "one"))
    async with Client(server.url) as client:
        seat = await client.create("tally", mode="race")
        async with client.play(seat) as room:
            await room.start(countdown_ms=0)
            await room.move(step())
    stop(server)
    url = serve(*write_game(tmp_path, "two", version=2)).url
    page = await visit("about:blank", SMALL_PHONE)
    why = page.get_by_text("This round was ended because the game's rules were updated.")
    for place in ("room", "screen", "replay"):
        await page.goto(f"{url}/#/{place}/{seat.room}")
        await in_view(page.locator(f".page-{place}").locator(why))
    await page.goto(seat_link(url, seat))
    await in_view(button(page, "Next round"))
    assert await axe_faults(page) == []
    await button(page, "Next round").tap()
    await button(page, "Begin the round").tap()
    await expect(why).to_have_count(0)


async def test_a_paused_game_says_so_however_it_is_opened_and_goes_on_once_it_is_mended(visit, serve, tmp_path):
    visit.expected += ["status of 503", "WebSocket connection", "net::ERR_"]
    server = serve("--game", "support.looping_games:Looping", "--max-game-seconds", 0.2)
    async with LaggyRelay(server.port, lag_ms=0) as relay, Client(relay.url) as client:
        seat = await client.create("looping", mode="coop")
        page = await visit(client.link(seat.room), SMALL_PHONE)
        await expect(page.locator(".stage")).to_be_visible()
        async with client.play(seat) as room:
            room.send(go("apply"))
            await until(lambda: room.paused)
        await in_view(page.locator(".link-state").get_by_text("The server has paused this game"))
        await expect(page.locator(".stage")).to_be_visible()

        player, invited = await visit(seat_link(relay.url, seat)), await visit("about:blank")
        await invited.clock.install()
        await invited.goto(client.link(seat.room, seat.invite))
        for opened in (player, invited):
            await expect(heading(opened, "This game is paused")).to_be_visible()
        assert await axe_faults(player) == []

        stop(server)
        shutil.copy(TESTS / "support/looping_games.py", tmp_path / "mended.py")
        relay.port = serve("--game", "mended:Looping", env={"MENDED": "1"}).port
        await invited.clock.fast_forward(10_000)
        await expect(field(invited, "Your name")).to_be_visible()
        for opened in (page, player):
            await opened.evaluate("dispatchEvent(new Event('online'))")
            await expect(opened.locator(".stage")).to_be_visible()
            await expect(opened.locator(".link-state")).to_be_empty()
