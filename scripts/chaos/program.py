"""A child process that can be killed and started again."""

import asyncio
import os
import socket
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path

ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("KIBITZ_")}
START_SECONDS = 60


class RigError(Exception):
    pass


class Program:
    def __init__(self, command: list[str], log: Path, answers: Callable[[], Awaitable[bool]]) -> None:
        self._command, self.log, self._answers = command, log, answers
        self.flags: list[str] = []
        """They follow the command, from its next start."""
        self._child: asyncio.subprocess.Process | None = None

    async def start(self) -> None:
        with self.log.open("a") as log:
            self._child = await asyncio.create_subprocess_exec(
                *self._command, *self.flags, cwd=self.log.parent, env=ENVIRONMENT, stdout=log, stderr=log
            )
        await self.ready()

    async def ready(self) -> None:
        give_up = asyncio.get_running_loop().time() + START_SECONDS
        while not await self._answers():
            if not self._child or self._child.returncode is not None or asyncio.get_running_loop().time() > give_up:
                raise RigError(f"{self.log.stem} does not answer. Its log ends:\n{self.log.read_text()[-2_000:]}")
            await asyncio.sleep(0.05)

    def signal(self, number: int) -> None:
        assert self._child is not None
        self._child.send_signal(number)

    async def stop(self) -> None:
        assert self._child is not None
        self._child.terminate()
        await self._child.wait()

    async def kill(self) -> None:
        if self._child is not None:
            with suppress(ProcessLookupError):
                self._child.kill()
            await self._child.wait()


def reserve_port(stack: AsyncExitStack) -> int:
    """Bound and never listening, so that no outgoing connection takes the port while its program is dead."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return int(holder.getsockname()[1])
