import re

from playwright.async_api import expect

from kibitz_client.bots import STRATEGIES
from support.browser import PHONE, SMALL_PHONE
from support.pages import DEVICES, IN_BROWSER, button, field, figure, heading, in_view, seat_link

pytestmark = IN_BROWSER


async def play(page, room, action, device):
    """Makes the move on the page, and waits until the server has it."""
    before = room.view.seq
    if action["kind"] == "answer":
        await field(page, "Your answer").fill(str(action["value"]))
        await button(page, "Answer").click()
    else:
        index = [item["action"]["kind"] for item in room.board.fields["actions"]].index(action["kind"])
        choice = page.locator(f".rogue-choices[data-phase={room.board.fields['phase']}] button").nth(index)
        await expect(choice).to_be_enabled()
        await (choice.tap() if device is PHONE else page.keyboard.press(str(index + 1)))
    await room.until(lambda: room.view.seq > before)


@DEVICES
async def test_a_run_goes_through_every_phase_to_its_end_while_another_browser_watches(visit, client, url, device):
    seat = await client.create("roguelike", {"seed": "term-127"})
    player = await visit(seat_link(url, seat), device)
    viewer = await visit(f"{url}/#/room/{seat.room}", device)
    await expect(player.get_by_role("meter", name="Willpower")).to_have_attribute("aria-valuenow", "100")
    phases = set()
    async with client.watch(seat.room) as room:
        while not room.board.finished:
            fields = room.board.fields
            phases.add(fields["phase"])
            await expect(player.get_by_test_id("days")).to_contain_text(f"Day {fields['days_used']} ")
            # Good play until every phase has been seen, and then a quick way to lose.
            wanted = {"reward": "draw", "battle": "review" if len(phases) == 4 else None}.get(fields["phase"])
            action = {"kind": wanted} if wanted else STRATEGIES["roguelike"](room.board)
            await play(player, room, action, device)
        fields, last_line = room.board.fields, room.board.log[-1]["text"]

    assert phases == {"battle", "question", "reward", "offer"}
    for page in (player, viewer):
        await expect(heading(page, "Out of willpower")).to_be_visible()
        await expect(figure(page, "Days")).to_have_text(str(fields["days_used"]))
        await expect(page.get_by_role("log").locator("p").last).to_have_text(last_line)
        await expect(page.get_by_role("region", name="Stationery in hand")).to_contain_text(fields["weapon"]["name"])
        pages_left = page.get_by_role("meter", name="Pages left")
        await expect(pages_left).to_have_attribute("aria-valuenow", str(fields["book"]["pages"]))
    await expect(viewer.locator(".stage button")).to_have_count(0)


async def to_the_last_page(client, seat):
    """Plays until the next attack is sure to finish the book."""
    async with client.play(seat) as room:
        while True:
            book, least = room.board.fields["book"], room.board.fields["player"]["damage"][0]
            if book["intent"] == "attack" and book["pages"] <= least:
                return
            stalls = book["pages"] <= 30 and book["intent"] != "attack" and room.board.fields["phase"] == "battle"
            await room.move({"kind": "guard"} if stalls else STRATEGIES["roguelike"](room.board))


def choice(page, name):
    return page.get_by_role("group", name="Moves").locator("> *").filter(has_text=name).first


async def test_a_double_click_that_finishes_the_book_takes_no_reward_and_a_watcher_sees_the_choices(visit, client, url):
    seat = await client.create("roguelike", {"seed": "term-127"})
    await to_the_last_page(client, seat)
    player, viewer = await visit(seat_link(url, seat)), await visit(f"{url}/#/room/{seat.room}", SMALL_PHONE)
    await expect(choice(viewer, "Flee")).to_contain_text("10 maximum Willpower, and your")
    await choice(player, "Attack").hover()
    # With the page's timers stopped, the second click comes at once however slow the machine is.
    await player.clock.install()
    await player.clock.pause_at(2**32)
    await player.mouse.down()
    await player.mouse.up()
    await expect(heading(player, "Book finished. Pick a reward.")).to_be_visible()
    await choice(player, "Rest").click(force=True)
    await player.keyboard.press("1")
    await player.clock.run_for(600)

    await expect(viewer.get_by_text("Last choice: Attack")).to_be_visible()
    await expect(choice(viewer, "Enhance")).to_contain_text("Gives +8 Focus and +8 Sleep, with a chance of 80%")
    await expect(choice(viewer, "Enhance")).to_contain_text("Costs 2 Understanding, so Focus falls to")
    await choice(player, "Draw").click()
    await expect(viewer.get_by_text("Last choice: Draw new stationery")).to_be_visible()
    await expect(player.get_by_role("region", name="On offer")).to_contain_text("Grades run E, D, C, B, A, S, H")
    await expect(player.get_by_role("region", name="On offer")).to_contain_text("gains Focus")
    await in_view(choice(viewer, "Keep"))


async def test_the_menu_follows_the_books_next_move(visit, client, url):
    seat = await client.create("roguelike", {"seed": "term-127"})
    page = await visit(f"{url}/#/room/{seat.room}")
    promises = {
        "shield": ("Attack", "Gives Nothing: the book blocks it"),
        "heal": ("Guard", re.compile(r"Costs A day, and [\d–]+ solved pages")),
        "attack": ("Flee", "Gives Another book, and full Willpower"),
    }
    async with client.play(seat) as room:
        while promises:
            phase, book = room.board.fields["phase"], room.board.fields["book"]
            if phase == "battle" and book["pages"] < book["max_pages"] and book["intent"] in promises:
                name, words = promises.pop(book["intent"])
                await expect(choice(page, name)).to_contain_text(words)
            await room.move(STRATEGIES["roguelike"](room.board))


async def test_a_first_run_on_a_small_phone_shows_the_whole_menu_and_offers_how_to_play(visit, client, url):
    page = await visit(seat_link(url, await client.create("roguelike", {"seed": "term-127"})), SMALL_PHONE)
    for part in (choice(page, "Attack"), choice(page, "Guard"), page.get_by_text("Its attack grows faster every day")):
        await in_view(part)
    await expect(button(page, "How to play")).to_have_text("How to play")
    await button(page, "How to play").tap()
    await expect(page.get_by_role("dialog")).to_contain_text("Finish ten workbooks")
    await page.reload()
    await expect(button(page, "How to play")).to_have_text("")


async def test_the_row_of_digits_chooses_on_an_azerty_keyboard(visit, client, url):
    page = await visit(seat_link(url, await client.create("roguelike", {"seed": "term-127"})))
    await choice(page, "Attack").wait_for()
    keyboard = await page.context.new_cdp_session(page)
    await keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "code": "Digit2", "key": "é"})
    await expect(page.locator("[data-event=sleep]")).to_have_count(1)


async def test_an_answer_of_23_digits_is_refused_in_plain_words(visit, client, url):
    seat = await client.create("roguelike", {"seed": "term-127"})
    async with client.play(seat) as room:
        while room.board.fields["phase"] != "question":
            await room.move(STRATEGIES["roguelike"](room.board))
    page = await visit(seat_link(url, seat))
    await field(page, "Your answer").fill("1" * 23)
    await button(page, "Answer").click()
    await expect(page.get_by_role("alert")).to_contain_text("That number is too long")


async def test_a_small_phone_on_its_side_shows_the_book_and_the_whole_menu(visit, client, url):
    sideways = {**SMALL_PHONE, "viewport": {"width": 640, "height": 360}}
    page = await visit(seat_link(url, await client.create("roguelike", {"seed": "1"})), sideways)
    await in_view(page.get_by_role("group", name="Moves"))
    await in_view(page.locator(".rogue-pair"))
