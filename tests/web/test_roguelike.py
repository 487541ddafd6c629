from playwright.async_api import expect

from kibitz_client.bots import STRATEGIES
from support.browser import PHONE
from support.pages import DEVICES, IN_BROWSER, button, field, figure, heading, seat_link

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
