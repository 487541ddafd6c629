"""`kibitz export`: a backup, or the first half of a move to another store. Servers may be running."""

import argparse
import asyncio
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

from kibitz_cli.errors import CommandError
from kibitz_cli.progress_bars import counted, progress_bars
from kibitz_cli.settings_flags import add_store_flag
from kibitz_server.backup.exporting import export_store
from kibitz_server.backup.file import is_export
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.opening import existing_store_at


@dataclass
class _Target:
    path: Path
    """It can be changed until the export is whole."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="such as backup.jsonl.gz, or - for standard output")
    add_store_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    try:
        print(asyncio.run(_export(arguments.store, arguments.file)), file=sys.stderr)
    except StoreError as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(f"Cannot write {arguments.file}: {error.strerror}.") from None


async def _export(address: str, name: str) -> str:
    async with existing_store_at(address) as store:
        await store.check()
        target = _Target(Path(name).expanduser())
        with _standard_output() if name == "-" else _replacing(target) as file, progress_bars() as bars:
            end, damaged = await export_store(store, file, bars)
            if spares_earlier := bool(damaged) and name != "-" and target.path.exists():
                target.path = target.path.with_name(f"{target.path.name}.rest")  # That one may have what is damaged.
    said = f"Exported {counted(end.rooms, 'room')} and {counted(end.rows, 'row')} from {store.backend.description}"
    if damaged:
        where = f" to {target.path}, beside the earlier export" if spares_earlier else ""
        raise CommandError("\n  ".join([f"{said}{where}. These are damaged, and were left out:", *damaged]))
    return f"{said}."


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    if sys.stdout.isatty():
        raise CommandError("An export is binary. Name a file, or redirect the output.")
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        yield output


@contextmanager
def _replacing(target: _Target) -> Iterator[BinaryIO]:
    """An earlier backup stays until the new one is whole and on the disk. Only its owner can read it."""
    path = _replaceable(target.path)
    descriptor, draft = mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".part")
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            _write_through(descriptor)
        os.replace(draft, _replaceable(target.path))
    finally:
        Path(draft).unlink(missing_ok=True)


def _write_through(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # A network drive may not know it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # There, `fsync` stops at the drive's cache.


def _replaceable(path: Path) -> Path:
    if path.exists() and not _can_be_replaced(path):
        raise CommandError(f"{path} exists, and is not an earlier export. Name a new file, and the store with --store.")
    return path.resolve()


def _can_be_replaced(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return not path.stat().st_size or is_export(file)
