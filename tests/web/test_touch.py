"""Fingers on a Minesweeper board. Nothing that is done to look at it may play on it."""

import time

import pytest
from playwright.async_api import expect

from support.browser import PHONE, SIDEWAYS_PHONE, SMALL_PHONE
from support.pages import IN_BROWSER, Fingers, Minefield, button, figure, heading, in_view, mines_at, seat_link
from support.relay import LaggyRelay
from support.waiting import until

pytestmark = IN_BROWSER

# Column 1 is all mines, so that no click wins.
EXPERT_SIZED = mines_at(*[(row, 1) for row in range(16)], rows=16, cols=30)
NOTE_GLIDE = """(pane, past) => pane.addEventListener("scroll", () => {
  if (pane.scrollLeft > past) window.glidingAt ??= Date.now() / 1000;
})"""


def beside(point, right):
    return {**point, "x": point["x"] + right}


class Table:
    @classmethod
    async def open(cls, visit, client, device=PHONE, options=EXPERT_SIZED, url=None):
        table = cls()
        table.client, table.seat = client, await client.create("minesweeper", options)
        table.page = await visit(seat_link(url or client.url, table.seat), device)
        table.board = Minefield(table.page, options["cols"], PHONE)
        table.fingers = await Fingers.on(table.page)
        await table.board.field.wait_for()
        return table

    async def width(self):
        return (await self.board.field.bounding_box())["width"]

    async def assert_unplayed(self):
        """Moves apply in order, so once a flag set by keyboard is in, any stray move would be too."""
        await self.page.get_by_role("application").press("f")
        await expect(figure(self.page, "Mines")).not_to_have_text("16")
        assert list((await self.client.view(self.seat.room)).boards["main"].cells) == [(8, 15)]


async def test_the_touch_that_stops_a_glide_only_stops_it(visit, client):
    wide = mines_at(*[(row, 1) for row in range(16)], rows=16, cols=128)
    table = await Table.open(visit, client, options=wide)
    page, fingers, start = table.page, table.fingers, await table.board.point(8, 68)
    pane = page.get_by_role("application")
    before, now = await pane.evaluate("pane => pane.scrollLeft"), time.time()
    # The events carry their own times, so on a slow machine the flick is as fast, and the next touch as soon.
    await pane.evaluate(NOTE_GLIDE, before + 220)
    await fingers.down(start, timestamp=now - 0.06)
    for step in range(1, 6):
        await fingers.move(beside(start, -40 * step), timestamp=now - 0.06 + step / 100)
    await fingers.up(timestamp=now)
    gliding_at = await (await page.wait_for_function("() => window.glidingAt")).json_value()
    await fingers.down(start, timestamp=gliding_at + 0.02)
    await fingers.up(timestamp=gliding_at + 0.07)
    await pane.press("f")
    await expect(figure(page, "Mines")).not_to_have_text("16")
    assert list((await client.view(table.seat.room)).boards["main"].cells) == [(8, 64)]
    assert await page.evaluate("document.documentElement.scrollWidth") == 360

    async def a_tap_plays_again():
        await page.touchscreen.tap(**start)
        return len((await client.view(table.seat.room)).boards["main"].cells) > 1

    await until(a_tap_plays_again)


async def test_a_finger_that_rests_and_then_drags_slowly_pans_and_sets_no_flag(visit, client):
    table = await Table.open(visit, client)
    start = await table.board.point(8, 17)
    await table.fingers.down(start)
    await expect(table.page.locator(".mines-hold")).to_be_visible()
    for moved in range(4, 100, 8):
        await table.fingers.move(beside(start, -moved))
    await table.fingers.up()
    assert (await table.board.point(8, 17))["x"] < start["x"] - 40
    await table.assert_unplayed()


async def test_a_long_press_sets_one_flag_as_the_page_says(visit, client):
    table = await Table.open(visit, client)
    page, board = table.page, table.board
    await expect(page.get_by_text("A long press flags.")).to_be_visible()
    await page.evaluate("addEventListener('contextmenu', (event) => { window.menuShown = !event.defaultPrevented })")
    await table.fingers.down(await board.point(7, 14))
    await expect(page.locator(".mines-hold")).to_be_visible()
    # Android sends this while the finger is still down.
    await board.field.dispatch_event("contextmenu")
    await table.fingers.up()
    await board.flag(8, 16)
    await expect(figure(page, "Mines")).to_have_text("14")
    cells = (await client.view(table.seat.room)).boards["main"].cells
    assert {place: cell["state"] for place, cell in cells.items()} == {(7, 14): "flagged", (8, 16): "flagged"}
    assert await page.evaluate("[window.menuShown, String(getSelection())]") == [False, ""]


async def test_a_tap_whose_end_a_busy_page_hears_of_late_is_no_long_press(visit, client):
    table = await Table.open(visit, client)
    point, now = await table.board.point(7, 14), time.time()
    await table.fingers.down(point, timestamp=now)
    await expect(table.page.locator(".mines-hold")).to_be_visible()
    await table.fingers.up(timestamp=now + 0.05)
    await expect(figure(table.page, "Score")).to_have_text("448")


async def test_a_pinch_zooms_about_the_fingers_and_out_to_the_whole_board_without_playing(visit, client):
    table = await Table.open(visit, client)
    middle, fingers = await table.board.point(8, 15), table.fingers

    async def pinch(*spreads):
        await fingers.down(beside(middle, -spreads[0]))
        await fingers.down(beside(middle, -spreads[0]), beside(middle, spreads[0]))
        for spread in spreads[1:]:
            await fingers.move(beside(middle, -spread), beside(middle, spread))
        await fingers.up()

    await pinch(40)
    await pinch(40, 60, 70)
    assert await table.width() == pytest.approx(30 * 32 * 70 / 40, abs=2)
    assert await table.board.point(8, 15) == pytest.approx(middle, abs=3)
    await pinch(120, 80, 40, 10)
    await in_view(table.board.field)
    assert await table.page.evaluate("visualViewport.scale") == 1
    await table.assert_unplayed()


async def test_a_double_tap_on_the_whole_board_only_zooms_in_there(visit, client):
    table = await Table.open(visit, client)
    await button(table.page, "Whole board").tap()
    await in_view(table.board.field)
    point = await table.board.point(8, 22)
    await table.page.clock.install()
    await table.page.clock.pause_at(2**32)
    for _ in range(2):
        await table.page.touchscreen.tap(**point)
    assert await table.width() == 30 * 32
    assert (await table.board.point(8, 22))["x"] == pytest.approx(point["x"], abs=32)
    await table.assert_unplayed()


async def test_a_phone_that_watches_or_replays_expert_sees_the_whole_board(visit, client, url):
    seat = await client.create("minesweeper", EXPERT_SIZED)
    page = await visit(f"{url}/#/room/{seat.room}", SMALL_PHONE)
    board = Minefield(page, 30)
    async with client.play(seat) as room:
        await room.move({"kind": "reveal", "row": 0, "col": 29})
    await expect(figure(page, "Score")).to_have_text("448")
    await in_view(board.field)
    await button(page, "Zoom in").tap()
    await board.shows(8, 15, "open")
    await page.goto(f"{url}/#/replay/{seat.room}")
    await expect(page.get_by_text("Replay · round 1")).to_be_visible()
    await in_view(board.field)


@pytest.mark.parametrize("device", [SMALL_PHONE, SIDEWAYS_PHONE], ids=["upright", "sideways"])
async def test_on_a_phone_nothing_that_is_needed_is_hidden(visit, client, one_server, device):
    visit.expected.append("WebSocket connection to")
    async with LaggyRelay(one_server.port, lag_ms=0) as relay:
        table = await Table.open(visit, client, device, url=relay.url)
        page = table.page
        pane, switch, notice = page.get_by_role("application"), button(page, "Flag mode"), page.locator(".reconnecting")
        relay.cut()
        for part in (pane, switch, notice):
            await in_view(part)
        cells, flag, line = [await part.bounding_box() for part in (pane, switch, notice)]
        assert flag["y"] >= cells["y"] + cells["height"] or flag["x"] >= cells["x"] + cells["width"]
        assert line["y"] + line["height"] <= cells["y"]
        relay.mend()
        for key in ("Home", "ArrowRight", "Enter"):
            await pane.press(key)
        await expect(heading(page, "Boom.")).to_be_visible()
        await in_view(table.board.field)
        await in_view(page.locator(".mines-toolbar").get_by_text("0.00 s"))
        await in_view(button(page, "Play again"))
        await page.close()


async def test_a_phone_opens_a_large_board_where_the_play_is(visit, client, url):
    flag = {"kind": "flag", "row": 1, "col": 1, "on": True}
    page = await visit("about:blank", SMALL_PHONE)
    for mode in ("solo", "coop"):
        seat = await client.create("minesweeper", EXPERT_SIZED, mode=mode)
        async with client.play(seat) as room:
            await room.move(flag)
            if mode == "coop":
                await room.move({**flag, "row": 15, "col": 29})
                await room.move({**flag, "row": 2})
        await page.goto(seat_link(url, seat))
        await expect(figure(page, "Mines")).to_have_text("15" if mode == "solo" else "13")
        pane, point = await page.get_by_role("application").bounding_box(), await Minefield(page, 30).point(1, 1)
        assert point["x"] > pane["x"] and point["y"] > pane["y"]


async def test_the_mine_that_a_partner_hit_far_away_comes_into_view_with_the_next_step(visit, client, url):
    host = await client.create("minesweeper", EXPERT_SIZED, mode="coop")
    partner = await client.join(host.room, host.invite)
    page = await visit(seat_link(url, host), SMALL_PHONE)
    await button(page, "Flag mode").wait_for()
    async with client.play(partner) as room:
        for col in (0, 1):
            await room.move({"kind": "reveal", "row": 15, "col": col})
    await in_view(button(page, "Play again"))
    board = Minefield(page, 30, PHONE)
    await board.shows(15, 1, "exploded")
    mine, pane = await board.point(15, 1), await page.locator(".mines-pane").bounding_box()
    assert 0 < mine["x"] - pane["x"] < pane["width"] and 0 < mine["y"] - pane["y"] < pane["height"]
