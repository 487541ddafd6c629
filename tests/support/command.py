"""Runs the `kibitz` command as a user does."""

import asyncio
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE
from typing import NamedTuple

from support.processes import KIBITZ, clean_environment


class Ended(NamedTuple):
    status: int
    out: str
    err: str


@asynccontextmanager
async def started(url, *words, cwd=None, encoding="utf-8", **variables):
    """`url` is the default server, so that no test can reach one that it did not start."""
    env = clean_environment(KIBITZ_URL=url, COLUMNS="120", PYTHONIOENCODING=encoding, **variables)
    child = await asyncio.create_subprocess_exec(
        *KIBITZ, *map(str, words), stdin=PIPE, stdout=PIPE, stderr=PIPE, env=env, cwd=cwd
    )
    try:
        yield child
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()


async def ended(child, typed=""):
    out, err = await child.communicate(typed.encode())
    assert b"Traceback" not in err, err.decode()
    return Ended(child.returncode, out.decode(), err.decode())


async def kibitz(url, *words, typed="", **how):
    async with started(url, *words, **how) as child:
        return await ended(child, typed)


async def read_until(stream, text):
    """Everything up to the end of the first line that has this text."""
    seen = ""
    while text not in seen:
        line = await stream.readline()
        assert line, f"it ended without {text!r}:\n{seen}"
        seen += line.decode()
    return seen
