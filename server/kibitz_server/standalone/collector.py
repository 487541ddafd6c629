"""Runs the garbage collector by the clock, so that its pauses stay short.

Python collects by the count of objects made less those freed. While a crowd joins, that lets the young ones pile up for
a pause of 100 ms, and it walks every socket again each time that their number has grown by a quarter.
"""

import asyncio
import gc
import sys
from collections.abc import Sized
from itertools import count

YOUNG_SECONDS = 0.05
FEW_OBJECTS = 100
YOUNG_PER_CHECK = 1_200
GROWTH, BLOCKS_PER_SOCKET = 1.5, 100
"""Sockets and rooms are freed without the collector. It walks everything only after growth that no crowd explains."""


async def collect_garbage(sockets: Sized) -> None:
    gc.collect()
    gc.freeze()
    gc.disable()
    least = sys.getallocatedblocks()
    for number in count(1):
        await asyncio.sleep(YOUNG_SECONDS)
        # Moves free as many objects as they make. Then little can be garbage, and the young grow old without a walk.
        if gc.get_count()[0] > FEW_OBJECTS:
            gc.collect(1)
        gc.freeze()
        if not number % YOUNG_PER_CHECK:
            blocks = sys.getallocatedblocks()
            least = min(least, blocks)
            if blocks > least * GROWTH + BLOCKS_PER_SOCKET * len(sockets):
                gc.unfreeze()
                gc.collect()
                least = sys.getallocatedblocks()
