"""Reads a Windows console's key events as the text that a POSIX terminal would send.

`msvcrt.getwch` will not do, as it gives the same character for `à` and for the first half of an arrow key.
"""

import codecs
import ctypes
import struct
import sys
from collections.abc import Iterable, Iterator

INPUT_RECORD = struct.Struct("<H2xiHH2x2s4x")
"""The event's type and, for a key: whether it went down, its repeats, its virtual key code and one UTF-16 unit."""
KEY_EVENT, ALT = 1, 0x12
ARROWS = {0x25: "\x1b[D", 0x26: "\x1b[A", 0x27: "\x1b[C", 0x28: "\x1b[B"}


def text_of(records: Iterable[bytes]) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-16-le")("ignore")
    for kind, down, repeats, key, unit in map(INPUT_RECORD.unpack, records):
        # A character that is typed as a number with Alt held comes when Alt is let go.
        if kind == KEY_EVENT and (down or key == ALT):
            yield (decoder.decode(unit) if any(unit) else ARROWS.get(key, "")) * max(repeats, 1)


if sys.platform == "win32":
    import msvcrt

    def input_records() -> Iterator[bytes]:
        console = ctypes.c_void_p(msvcrt.get_osfhandle(0))
        record, count = ctypes.create_string_buffer(INPUT_RECORD.size), ctypes.c_ulong()
        while ctypes.windll.kernel32.ReadConsoleInputW(console, record, 1, ctypes.byref(count)):
            yield record.raw
