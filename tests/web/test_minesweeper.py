import re

from playwright.async_api import expect

from support.pages import (
    DEVICES,
    IN_BROWSER,
    WALL,
    Minefield,
    button,
    field,
    figure,
    heading,
    in_view,
    mines_at,
    seat_link,
)
from support.waiting import until

pytestmark = IN_BROWSER


@DEVICES
async def test_a_game_is_won_and_the_next_begun_while_another_browser_watches(visit, client, url, device):
    seat = await client.create("minesweeper", WALL)
    player = await visit(seat_link(url, seat), device)
    viewer = await visit(await field(player, "Watch link").input_value(), device)
    board, watched = Minefield(player, device=device), Minefield(viewer, device=device)
    await board.open(0, 0)
    await watched.shows(8, 3, "open")
    await expect(figure(player, "Score")).to_have_text("36")  # The chord below needs its number on this page.
    await watched.open(0, 8)
    await board.flag(3, 4)
    await board.flag(5, 4)
    await expect(figure(viewer, "Mines")).to_have_text("6")
    await board.open(4, 3)
    await watched.shows(4, 4, "open")
    await expect(figure(player, "Score")).to_have_text("37")
    await board.open(0, 8)

    for page in (player, viewer):
        await expect(heading(page, "Cleared!")).to_be_visible()
        await expect(figure(page, "3BV")).to_have_text("3")
        await expect(figure(page, "Efficiency")).to_have_text("60%")
        await expect(figure(page, "3BV/s")).to_have_text(re.compile(r"\d\.\d\d"))
    await expect(viewer.locator(".stage button")).to_have_count(0)
    await expect(player.get_by_test_id("viewers")).to_have_text("1 watching")
    await button(player, "Restart").click()
    await watched.shows(0, 0, "hidden")


async def test_on_a_short_laptop_the_ending_is_in_view_with_the_whole_board(visit, client, url):
    seat = await client.create("minesweeper", mines_at((8, 15), (0, 0), rows=16, cols=30))
    page = await visit(seat_link(url, seat), {"viewport": {"width": 1366, "height": 650}})
    board = Minefield(page, cols=30)
    await board.open(8, 15)
    for part in (button(page, "Play again"), board.field):
        await in_view(part)


async def test_a_loss_shows_the_exploded_mine_and_the_wrong_flags(visit, client, url):
    page = await visit(seat_link(url, await client.create("minesweeper", WALL)))
    board = Minefield(page)
    await board.open(0, 0)
    await board.flag(0, 4)
    await board.flag(0, 8)
    await board.open(8, 4)
    await expect(heading(page, "Boom.")).to_be_visible()
    looks = [await board.look(*place) for place in [(8, 4), (7, 4), (0, 4), (0, 8), (8, 8)]]
    assert looks == ["exploded", "mine", "flag", "wrong flag", "hidden"]


async def test_a_click_on_a_flag_and_a_chord_with_no_flags_do_nothing_and_a_double_click_chords(visit, client, url):
    page = await visit(seat_link(url, await client.create("minesweeper", WALL)))
    board = Minefield(page)
    await board.open(0, 0)
    await board.shows(4, 3, "open")
    await board.open(4, 3)
    await board.flag(3, 4)
    await board.open(3, 4)
    await board.flag(5, 4)
    await expect(figure(page, "Mines")).to_have_text("6")
    assert [await board.look(row, 4) for row in (3, 4, 5)] == ["flag", "hidden", "flag"]
    await page.mouse.dblclick(**await board.point(4, 3))
    await expect(figure(page, "Score")).to_have_text("37")


async def test_the_keyboard_alone_wins_and_each_step_is_announced(visit, client, url):
    page = await visit(seat_link(url, await client.create("minesweeper", WALL)))
    await expect(page.get_by_role("application")).to_be_focused()
    for key in ["Enter", "ArrowUp", "f"]:
        await page.keyboard.press(key)
    await expect(page.locator(".announcements")).to_contain_text("Row 4, column 5: flag")
    for key in ["Home", "Space", "End", "Space"]:
        await page.keyboard.press(key)
    await expect(page.locator(".announcements")).to_contain_text("Cleared!")


async def test_the_largest_board_opens_whole_and_is_painted_wherever_it_is_panned(visit, client, url):
    page = await visit(seat_link(url, await client.create("minesweeper", mines_at((0, 0), rows=128, cols=128))))
    board = Minefield(page, cols=128)
    await board.open(64, 64)
    await expect(figure(page, "Score")).to_have_text("16383")
    for scrolled, place, look in [(0, (0, 0), "flag"), (10_000, (127, 127), "open")]:
        await page.get_by_role("application").evaluate("(pane, to) => pane.scrollTo(to, to)", scrolled)
        await board.shows(*place, look)


async def test_a_custom_board_of_nearly_all_mines_is_won_by_its_first_click(visit, url):
    visit.expected.append("status of 400")
    page = await visit(url)
    await page.get_by_role("link", name="Options for Minesweeper").click()
    await page.get_by_role("radio", name="Custom").check()
    for label, number in {"Rows": "20", "Columns": "20", "Mines": "220"}.items():
        await field(page, label).fill(number)
    await field(page, "No guessing").check()
    await button(page, "Play").click()
    await expect(page.get_by_role("alert")).to_have_text(
        "That is too many mines for a board with no guessing. Lower Mines, or turn off No guessing."
    )
    await field(page, "No guessing").uncheck()
    for label, number in {"Rows": "9", "Columns": "9", "Mines": "80"}.items():
        await field(page, label).fill(number)
    await button(page, "Play").click()
    await Minefield(page).open(4, 4)
    await expect(heading(page, "Cleared!")).to_be_visible()


async def test_the_clock_is_right_after_the_tab_slept(visit, client, url):
    seat = await client.create("minesweeper", WALL)
    page = await visit(seat_link(url, seat))
    board = Minefield(page)
    await board.open(0, 0)
    await board.shows(8, 0, "open")
    tab = await page.context.new_cdp_session(page)
    async with client.watch(seat.room) as room:
        await tab.send("Page.setWebLifecycleState", {"state": "frozen"})
        await until(lambda: room.elapsed_ms > 2000)
        await tab.send("Page.setWebLifecycleState", {"state": "active"})

        async def agrees():
            minutes, seconds = (await page.get_by_role("timer").inner_text()).split(":")
            return 60 * int(minutes) + int(seconds) == room.elapsed_ms // 1000

        await until(agrees)
