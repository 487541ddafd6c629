"""Nothing that loses progress happens without a question, and nothing happens twice for one double click."""

from playwright.async_api import expect

from support.browser import PHONE
from support.pages import IN_BROWSER, WALL, Minefield, button, figure, heading, seat_link, toast
from support.relay import LaggyRelay

pytestmark = IN_BROWSER


async def test_a_coop_host_is_asked_before_a_restart_and_the_guest_is_told(visit, client, one_server):
    seat = await client.create("minesweeper", WALL, mode="coop", name="Ann")
    async with LaggyRelay(one_server.port, lag_ms=0) as relay:
        host = await visit(seat_link(relay.url, seat))
        guest = await visit(seat_link(relay.url, await client.join(seat.room, seat.invite)))
        await figure(guest, "Score").wait_for()
        relay.lag_ms = 60
        await Minefield(guest).open(0, 0)
        await expect(figure(host, "Score")).to_have_text("36")
        await button(host, "Restart").click()
        await expect(host.get_by_role("dialog")).to_contain_text("for everyone in the room")
        await button(host, "Start a new game").click()
        await expect(figure(guest, "Score")).to_have_text("0")
        await expect(toast(guest)).to_have_text("Ann started a new game.")
        await host.close()
        await guest.close()


async def test_every_way_to_restart_a_game_in_play_asks_and_no_keeps_it(visit, client, url):
    seat = await client.create("minesweeper", WALL)
    page = await visit(seat_link(url, seat), PHONE)
    await figure(page, "Score").wait_for()
    await Minefield(page).open(0, 0)
    await expect(figure(page, "Score")).to_have_text("36")

    async def new_round():
        await button(page, "New round").tap()
        await button(page, "Begin the round").tap()

    for way in (
        button(page, "Beginner").tap,
        button(page, "Restart").tap,
        lambda: page.keyboard.press("F2"),
        new_round,
    ):
        await way()
        await expect(button(page, "Cancel")).to_be_focused()
        await page.keyboard.press("Enter")
        await expect(heading(page, "Start a new game?")).to_be_hidden()
    assert (await client.view(seat.room)).room["round"] == 1


async def test_a_double_click_on_play_again_begins_one_round_and_says_nothing(visit, client, one_server):
    seat = await client.create("minesweeper", WALL)
    async with client.play(seat) as room:
        await room.move({"kind": "reveal", "row": 0, "col": 4})
    async with LaggyRelay(one_server.port, lag_ms=5) as relay:
        page = await visit(seat_link(relay.url, seat))
        await button(page, "Play again").wait_for()
        relay.hold()
        await button(page, "Play again").dblclick()
        relay.release()
        await expect(heading(page, "Boom.")).to_be_hidden()
        # Answers come in order, so by this one the second click has had its refusal.
        await page.get_by_role("application").press("Enter")
        await expect(figure(page, "Score")).not_to_have_text("0")
        await expect(page.locator(".toasts p")).to_have_count(0)
        await page.close()
    assert (await client.view(seat.room)).room["round"] == 2


async def test_the_second_click_of_a_double_click_misses_a_link_that_the_first_put_there(visit, client, url):
    page = await visit("about:blank")
    for _ in range(4):
        await page.goto(seat_link(url, await client.create("minesweeper", WALL)))
        await figure(page, "Score").wait_for()
    await page.goto(f"{url}/#/")
    await button(page, "Show all 4").wait_for()
    # The button goes when it is clicked, and this puts a room's link where it was.
    await page.evaluate("document.querySelector('.room-list').style.marginTop = '-44px'")
    await button(page, "Show all 4").evaluate("button => { button.style.zIndex = 1 }")
    await button(page, "Show all 4").dblclick()
    await expect(page.get_by_role("list", name="Carry on").get_by_role("link")).to_have_count(4)
    assert page.url == f"{url}/#/"


async def test_a_double_click_leaves_a_dialog_open_and_a_later_click_beside_it_closes_it(visit, url):
    page = await visit(url)
    box = await button(page, "Settings").bounding_box()
    await page.mouse.click(box["x"] + 10, box["y"] + 10)
    dialog = page.get_by_role("dialog")
    await dialog.wait_for()
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    assert await dialog.is_visible()
    await page.mouse.click(1, 1)
    await expect(dialog).to_have_count(0)
