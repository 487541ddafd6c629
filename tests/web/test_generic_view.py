import pytest
from playwright.async_api import expect

from support.pages import IN_BROWSER, button, field, heading, seat_link, toast
from support.processes import Server

pytestmark = IN_BROWSER

MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generic")
    games = ["--game", "support.browser_games:Garden", "--game", "support.authored_games:Cards"]
    server = Server(folder, folder / "kibitz.db", *games).start()
    yield server.url
    server.kill()


async def test_a_game_with_no_menu_is_set_up_and_played_from_its_schemas(visit, url):
    page = await visit(f"{url}/#/new/garden")
    await field(page, "Side").fill("3")
    await page.get_by_role("radio", name="Kale").check()
    await button(page, "Play").click()
    await button(page, "Row 3, column 3").click()
    await button(page, "Row 1, column 2").click()
    await page.get_by_role("radio", name="Dig").check()
    await button(page, "Row 1, column 2: kale").click()
    await button(page, "Row 1, column 1").click()
    await expect(toast(page)).to_have_text("Nothing grows there.")
    await expect(page.get_by_role("table", name="Board").get_by_role("cell")).to_have_text([""] * 8 + ["kale"])

    await field(page, "Text").fill(MARKUP)
    await field(page, "Times").fill("2")
    await button(page, "Label").click()
    await expect(page.get_by_role("log")).to_have_text(f"The sign says {MARKUP * 2}")
    await expect(page.get_by_role("definition")).to_have_text([MARKUP * 2, "well put"])
    await button(page, "Harvest").click()
    await expect(heading(page, "Won!")).to_be_visible()


async def test_a_seat_plays_from_its_hand_which_a_spectator_never_sees(visit, client, url):
    host = await client.create("cards", mode="versus", name="Ann")
    for name in ("Bo", "Cy"):
        await client.join(host.room, host.invite, name=name)
    player, viewer = await visit(seat_link(url, host)), await visit(client.link(host.room))
    await button(player, "Start").click()
    hand = player.get_by_role("region", name="Only you see this").get_by_role("button")
    await expect(hand).to_have_count(2)
    played, kept = await hand.all_inner_texts()
    await hand.first.click()
    for page in (player, viewer):
        await expect(heading(page, "Bo to move")).to_be_visible()
        await expect(page.get_by_role("log")).to_have_text(f"Ann plays {played}.")
    await expect(hand).to_have_count(0)
    assert kept in await player.content()
    assert kept not in await viewer.content()
