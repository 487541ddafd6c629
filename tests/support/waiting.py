import asyncio
import inspect
import time


async def until(condition, timeout=20):
    """Waits for a plain or async function to return something true, and returns that."""
    give_up = time.monotonic() + timeout
    while True:
        result = condition()
        if inspect.isawaitable(result):
            result = await result
        if result:
            return result
        assert time.monotonic() < give_up, f"still false after {timeout} s: {inspect.getsource(condition).strip()}"
        await asyncio.sleep(0.02)
