"""A game from `kibitz new`, served with `--reload`, and edited as an author would."""

import os
import re
import signal
import subprocess
from contextlib import asynccontextmanager, suppress

from support.processes import KIBITZ, clean_environment
from support.waiting import until
from support.wire import get


class Reloading:
    def __init__(self, child, log_path):
        self.child, self.log_path, self.url = child, log_path, None

    @property
    def log(self):
        return self.log_path.read_text()

    async def problem(self, room=""):
        return (await get(self.url, f"/reloading/status?room={room}"))["problem"]

    async def restarted_by(self, change):
        before = self.log.count("Restarted")
        change()
        await until(lambda: self.log.count("Restarted") > before, timeout=60)


@asynccontextmanager
async def reloading(folder, *flags, command=KIBITZ, **env):
    """It leads a process group of its own, as in a terminal. Its output goes to a file in the watched folder."""
    with (log_path := folder / "output.txt").open("w") as log:
        child = subprocess.Popen(
            [*command, "serve", "--reload", "--port", "0", *flags],
            cwd=folder,
            env=clean_environment(**{"PYTHONDONTWRITEBYTECODE": "", **env}),
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    server = Reloading(child, log_path)
    try:
        await until(lambda: "Watching" in server.log or child.poll() is not None, timeout=60)
        assert child.poll() is None, server.log
        server.url = re.search(r"serving at (\S+)", server.log)[1]
        yield server
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
        print(server.log)


def edit(path, old, new):
    """Saves by renaming a new file over the old one, as many editors do."""
    text = path.read_text()
    assert old in text
    (draft := path.with_name(f"{path.name}~")).write_text(text.replace(old, new))
    draft.replace(path)


def frame(page, name):
    """One seat of the playground."""
    return page.frame_locator(f'iframe[title="{name}"]')
