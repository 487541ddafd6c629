"""The export file: gzipped JSON lines. A header, the rooms, the tables' rows, and an end that counts them."""

import gzip
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO

import msgspec
from msgspec import Struct

from kibitz_server.stores.backend import FORMAT, ROOM_FORMAT
from kibitz_server.stores.store import Row
from kibitz_server.stores.whole_rooms import WholeRoom

VERSION = 1
AS_GZIP = 16 + zlib.MAX_WBITS
LONGEST_HEADER = 1_000
_LATER = "was written by a later version of Kibitz. Upgrade this one"
_UNREADABLE = (EOFError, zlib.error, gzip.BadGzipFile, msgspec.DecodeError, UnicodeError)


class BadExport(Exception):
    """The text follows the file's name."""


class Header(Struct):
    kibitz_export: int
    store_format: int
    created_at: int


class _Record(Struct, tag_field="record"):
    pass


class RoomRecord(_Record, tag="room"):
    room: WholeRoom


class LaterRoomRecord(RoomRecord, tag="later_room"):
    """A room above format 1. Kibitz 0.1 ignores a room's `format`, but refuses a record that it does not know."""


def record_of(room: WholeRoom) -> RoomRecord:
    return RoomRecord(room) if room.format == 1 else LaterRoomRecord(room)


class RowsRecord(_Record, tag="rows"):
    table: str
    rows: list[Row]


class End(_Record, tag="end"):
    rooms: int = 0
    rows: int = 0

    def count(self, record: RoomRecord | RowsRecord) -> None:
        if isinstance(record, RoomRecord):
            self.rooms += 1
        else:
            self.rows += len(record.rows)


class Writer:
    def __init__(self, file: BinaryIO, now: int) -> None:
        self._file, self._zip = file, zlib.compressobj(wbits=AS_GZIP)
        self._end = End()
        self._write(Header(VERSION, FORMAT, now))

    def add(self, record: RoomRecord | RowsRecord) -> None:
        self._end.count(record)
        self._write(record)

    def finish(self) -> End:
        self._write(self._end)
        self._file.write(self._zip.flush())
        return self._end

    def _write(self, line: Struct) -> None:
        self._file.write(self._zip.compress(msgspec.json.encode(line) + b"\n"))


def is_export(file: BinaryIO) -> bool:
    try:
        _open(file)
    except _UNREADABLE:
        return False
    return True


def records(file: BinaryIO) -> Iterator[RoomRecord | RowsRecord]:
    """From the start of the file. It is known to be whole only once this has run out."""
    try:
        header, lines = _open(file)
    except _UNREADABLE:
        raise BadExport("was not written by `kibitz export`, or is cut short at its very start") from None
    if header.kibitz_export > VERSION or header.store_format > FORMAT:
        raise BadExport(_LATER)
    decoder = msgspec.json.Decoder(RoomRecord | LaterRoomRecord | RowsRecord | End)
    counted, end = End(), None
    try:
        for line in filter(bytes.strip, lines):
            record = decoder.decode(line)
            if end is not None or (isinstance(record, RoomRecord) and not _hangs_together(record.room)):
                raise BadExport("is damaged")
            if isinstance(record, RoomRecord) and record.room.format > ROOM_FORMAT:
                raise BadExport(_LATER)
            if isinstance(record, End):
                end = record
            else:
                counted.count(record)
                yield record
    except _UNREADABLE:
        raise BadExport(f"is cut short or damaged after {counted.rooms:,} rooms") from None
    if end != counted:
        raise BadExport(f"is cut short or damaged after {counted.rooms:,} rooms")


def _open(file: BinaryIO) -> tuple[Header, Iterator[bytes]]:
    file.seek(0)
    zipped = file.read(2) == b"\x1f\x8b"  # A browser or a backup tool may have unpacked it.
    file.seek(0)
    lines = gzip.GzipFile(fileobj=file, mode="rb") if zipped else file
    return msgspec.json.decode(lines.readline(LONGEST_HEADER), type=Header), iter(lines)


def _hangs_together(room: WholeRoom) -> bool:
    return bool(room.entries) and all(
        (later.seq, later.previous_id) == (earlier.seq + 1, earlier.id) for earlier, later in pairwise(room.entries)
    )
