"""Nothing that loses progress happens without a question, and nothing happens twice for one double click."""

from playwright.async_api import expect

from support.pages import IN_BROWSER, WALL, Minefield, button, figure, seat_link
from support.relay import LaggyRelay

pytestmark = IN_BROWSER


async def test_a_coop_host_is_asked_before_a_restart_and_the_guest_is_told(visit, client, one_server):
    seat = await client.create("minesweeper", WALL, mode="coop", name="Ann")
    async with LaggyRelay(one_server.port) as relay:
        host = await visit(seat_link(relay.url, seat))
        guest = await visit(seat_link(relay.url, await client.join(seat.room, seat.invite)))
        await figure(guest, "Score").wait_for()
        await Minefield(guest).open(0, 0)
        await expect(figure(host, "Score")).to_have_text("36")
        await button(host, "Restart").click()
        await expect(host.get_by_role("dialog")).to_contain_text("for everyone in the room")
        await button(host, "Start a new game").click()
        await expect(figure(guest, "Score")).to_have_text("0")
        await host.close()
        await guest.close()
