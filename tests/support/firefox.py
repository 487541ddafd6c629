"""Real Firefox, driven by WebDriver BiDi. Playwright drives only its own patched build."""

import asyncio
import itertools
import json
import subprocess
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from support.processes import clean_environment, require
from support.waiting import until

ENTER = "\ue006"
# With no names to resolve, the browser reaches only the test's own server.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}


@asynccontextmanager
async def firefox(profile):
    program = require("firefox-esr", "apt install firefox-esr")
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = await asyncio.create_subprocess_exec(*command, env=clean_environment(HOME=str(profile)), **quiet)
    try:
        address = profile / "WebDriverBiDiServer.json"
        port = json.loads(await until(lambda: address.exists() and address.read_text(), timeout=90))["ws_port"]
        async with connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=60) as socket:
            browser = Firefox(socket)
            await browser.send("session.new", capabilities={})
            await browser.send("session.subscribe", events=["log.entryAdded"])
            yield browser
            assert not browser.errors, f"the console showed: {browser.errors}"
    finally:
        process.kill()
        await process.wait()


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, itertools.count(1), []

    async def send(self, method, **params):
        number = next(self._ids)
        await self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(await self._socket.recv())).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    async def window(self):
        """For a new person, who shares no storage with the others."""
        person = await self.send("browser.createUserContext")
        return Window(self, (await self.send("browsingContext.create", type="window", **person))["context"])


class Window:
    def __init__(self, browser, context):
        self._browser, self._context = browser, context

    async def goto(self, url):
        await self._browser.send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    async def evaluate(self, expression):
        target, script = {"context": self._context}, f"JSON.stringify(({expression}) ?? null)"
        answer = await self._browser.send("script.evaluate", expression=script, target=target, awaitPromise=False)
        return json.loads(answer["result"]["value"])

    async def shows(self, text):
        await until(lambda: self.evaluate(f"document.body.innerText.includes({json.dumps(text)})"), timeout=30)

    async def click(self, selector, across=0.5, down=0.5, button=0):
        """At these fractions of the element's width and height."""
        find = f"document.querySelector({json.dumps(selector)})?.getBoundingClientRect()"
        box = await until(lambda: self.evaluate(find), timeout=30)
        x, y = round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])
        presses = [{"type": kind, "button": button} for kind in ("pointerDown", "pointerUp")]
        await self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    async def type(self, keys):
        await self._perform("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    async def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        await self._browser.send("input.performActions", context=self._context, actions=[source])
