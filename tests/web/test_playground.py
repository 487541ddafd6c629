from playwright.async_api import expect

from support.authoring import frame, reloading
from support.pages import IN_BROWSER, axe_faults, button, field
from support.processes import ROOT

pytestmark = IN_BROWSER


async def test_one_person_is_a_quizs_host_and_its_class_with_a_bot_and_a_latecomer(visit, tmp_path):
    example = str(ROOT / "examples/class_quiz")
    async with reloading(tmp_path, "--game", "class_quiz:ClassQuiz", PYTHONPATH=example) as server:
        page = await visit(f"{server.url}/playground")
        state = page.get_by_role("region", name="State")
        await expect(state).to_contain_text('scores{"2": 0, "3": 0}')
        await button(page, "Set up…").click()
        await field(page, "Players").fill("1")
        await field(page, "Bots").fill("1")
        await field(page, "Seconds each").fill("600")
        await button(page, "Set up").click()
        await expect(page.get_by_role("region", name="Bot 1")).to_contain_text("A bot plays this seat")

        await button(page, "Add a player").click()
        await button(frame(page, "Cleo"), "56").click()
        await expect(state).to_contain_text('"4": ["56"')
        await button(frame(page, "Ada"), "Show the answer").click()
        await expect(frame(page, "Spectator").get_by_text("✓ 56")).to_be_visible()
        await expect(frame(page, "Spectator").get_by_text("Watching", exact=True)).to_be_visible()
        # The frames' seats are theirs alone, so this browser's own pages know nothing of them.
        assert await page.evaluate("localStorage.getItem('kibitz:/:seats')") is None
        assert await axe_faults(page) == []
        await page.close()
