"""Real Chromium, with a window for each person, and a record of every error in its console."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from support.processes import require

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
SMALL_PHONE = {**PHONE, "viewport": {"width": 360, "height": 640}}
TINY_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}
SIDEWAYS_PHONE = {**PHONE, "viewport": {"width": 844, "height": 390}}
# Chromium sends this name to loopback, yet gives it none of the features of a secure context: a LAN address in small.
LAN_HOST = "kibitz.test"
# The first four draw a window's own toolbar, which costs more than loading a page. This list replaces Playwright's.
UNWANTED_FEATURES = [
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI"),
    *("HttpsUpgrades", "MediaRouter", "OptimizationHints", "PaintHolding", "Translate"),
]
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


@asynccontextmanager
async def chromium():
    # The same engine without a browser's own interface, which takes a quarter less CPU. Not every system has it.
    program = shutil.which("chromium-headless-shell") or require("chromium", "apt install chromium")
    flags = [f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    flags.append(f"--disable-features={','.join(UNWANTED_FEATURES)}")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=flags)
        try:
            yield browser
        finally:
            await browser.close()


class Visitors:
    """`async with Visitors(browser) as visit: page = await visit(url)`. Leaving fails if a console showed an error."""

    def __init__(self, browser):
        self.browser, self.contexts, self.errors = browser, [], []
        self.expected = []
        """Texts of the errors that the test causes on purpose, which Chromium logs whatever a page does."""

    async def __call__(self, url, device=DESKTOP, **options):
        """Opens a page for a new person, who shares no storage with the others."""
        context = await self.browser.new_context(**{"reduced_motion": "reduce", **device, **options})
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._hear)
        context.on("weberror", lambda fault: self.errors.append(fault.error.stack or fault.error.message))
        page = await context.new_page()
        await page.goto(url)
        return page

    def _hear(self, message):
        # A room's page asks whether its player has a seat, and Chromium logs the answer "no" as an error.
        has_no_seat = message.location["url"].endswith("/seats") and "status of 403" in message.text
        if message.type == "error" and not has_no_seat:
            self.errors.append(message.text)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *failure):
        errors = [error for error in self.errors if not any(text in error for text in self.expected)]
        for context in self.contexts:
            await context.close()
        assert not errors, f"the console showed: {errors}"
